import assert from 'node:assert/strict';
import { parse } from 'yaml';
import { fixAll } from '../../server/src/engine/fix-all';
import { linterOf, ROOT } from '../support/memory';

const pool = (apiVersion, kind) => `apiVersion: ${apiVersion}
kind: ${kind}
metadata: { name: web }
spec:
  labels: { team: web }
  weight: 5
  requirements: []
  limits: { resources: { cpu: 10 } }
  ttlSecondsUntilExpired: 3600
  providerRef: { name: main }
`;

const fixed = (content, unsafe) =>
  fixAll(linterOf({ 'pool.yaml': content }), [`${ROOT}/pool.yaml`], { unsafe });

describe("fix-all on Karpenter's pools", () => {
  it('never migrates, not even with unsafe fixes', () => {
    assert.deepEqual(fixed(pool('karpenter.sh/v1alpha5', 'Provisioner'), true), []);
  });

  it('moves several fields under one new template', () => {
    const [{ after }] = fixed(pool('karpenter.sh/v1', 'NodePool'), false);
    const nodeClassRef = { group: 'karpenter.k8s.aws', kind: 'EC2NodeClass', name: 'main' };
    assert.deepEqual(parse(after).spec, {
      template: {
        metadata: { labels: { team: 'web' } },
        spec: { requirements: [], expireAfter: '3600s', nodeClassRef },
      },
      weight: 5,
      limits: { cpu: 10 },
    });
  });
});

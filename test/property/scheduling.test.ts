import assert from 'node:assert/strict';
import fc from 'fast-check';
import { lintFiles } from '../support/memory';

const RUNS = { seed: 20260801, numRuns: 600 };

/** One label that any pool may set, under two names, and two that a pool must define. */
const ZONE = 'topology.kubernetes.io/zone';
const ZONE_ALIAS = 'failure-domain.beta.kubernetes.io/zone';
const CUSTOM = ['rack', 'tier'];
const WRITTEN_VALUES = ['1', '2', '3'];
/** They stand for all others: one beyond each end of the numbers, one that is no number, and no label. */
const LABEL_STATES = [...WRITTEN_VALUES, '0', '4', 'other', undefined];

const key = fc.constantFrom(ZONE, ZONE_ALIAS, ...CUSTOM);
const value = fc.constantFrom(...WRITTEN_VALUES);
const expression = fc.oneof(
  fc.record({
    key,
    operator: fc.constantFrom('In', 'NotIn'),
    values: fc.uniqueArray(value, { minLength: 1 }),
  }),
  fc.record({ key, operator: fc.constantFrom('Gt', 'Lt'), values: fc.tuple(value) }),
  fc.record({ key, operator: fc.constantFrom('Exists', 'DoesNotExist') }),
);
const labels = fc.dictionary(key, value, { maxKeys: 1 });
const taintKey = fc.constantFrom('a', 'b');
const taintValue = fc.constantFrom(undefined, 'x');
const effect = fc.constantFrom('NoSchedule', 'NoExecute', 'PreferNoSchedule');
const tolerated = fc.option(effect, { nil: undefined, freq: 2 });
const toleration = fc.oneof(
  fc.record({
    key: fc.option(taintKey, { nil: undefined }),
    operator: fc.constant('Exists'),
    effect: tolerated,
  }),
  fc.record({
    key: taintKey,
    operator: fc.constantFrom(undefined, 'Equal'),
    value: taintValue,
    effect: tolerated,
  }),
);

const pools = fc
  .record({
    requirements: fc.array(expression, { maxLength: 4 }),
    labels,
    taints: fc.array(fc.record({ key: taintKey, value: taintValue, effect }), { maxLength: 1 }),
  })
  .filter((pool) => nodesOf(pool).length > 0);
const pods = fc.record({
  nodeSelector: labels,
  terms: fc.array(fc.array(expression, { minLength: 1, maxLength: 2 }), { maxLength: 2 }),
  tolerations: fc.array(toleration, { maxLength: 3 }),
});

function holds({ key, operator, values = [] as string[] }, node) {
  const label = node[key === ZONE_ALIAS ? ZONE : key];
  return {
    In: values.includes(label),
    NotIn: !values.includes(label),
    Exists: label !== undefined,
    DoesNotExist: label === undefined,
    Gt: Number(label) > Number(values[0]),
    Lt: Number(label) < Number(values[0]),
  }[operator];
}

function asExpressions(map) {
  return Object.entries(map).map(([key, value]) => ({ key, operator: 'In', values: [value] }));
}

/** Every set of labels that a node of the pool can have. */
function nodesOf(pool) {
  const constraints = [...pool.requirements, ...asExpressions(pool.labels)];
  const statesOf = (key) => (constraints.some((other) => other.key === key) ? LABEL_STATES : [undefined]);
  return LABEL_STATES.flatMap((zone) =>
    statesOf('rack').flatMap((rack) => statesOf('tier').map((tier) => ({ [ZONE]: zone, rack, tier }))),
  ).filter((node) => constraints.every((constraint) => holds(constraint, node)));
}

function tolerates(toleration, taint) {
  if (toleration.effect && toleration.effect !== taint.effect) return false;
  if (toleration.key && toleration.key !== taint.key) return false;
  return toleration.operator === 'Exists' || toleration.value === taint.value;
}

function landsByBruteForce(pod, pool) {
  const isTolerated = (taint) =>
    taint.effect === 'PreferNoSchedule' || pod.tolerations.some((toleration) => tolerates(toleration, taint));
  const suits = (node) =>
    asExpressions(pod.nodeSelector).every((wanted) => holds(wanted, node)) &&
    (pod.terms.length === 0 || pod.terms.some((term) => term.every((wanted) => holds(wanted, node))));
  return pool.taints.every(isTolerated) && nodesOf(pool).some(suits);
}

function poolManifest({ requirements, labels, taints }, misplaced = {}) {
  const nodeClassRef = { group: 'karpenter.k8s.aws', kind: 'EC2NodeClass', name: 'default' };
  const template = { metadata: { labels }, spec: { nodeClassRef, requirements, taints } };
  const spec = { template, disruption: { consolidateAfter: '5s' }, ...misplaced };
  return JSON.stringify({
    apiVersion: 'karpenter.sh/v1',
    kind: 'NodePool',
    metadata: { name: 'pool' },
    spec,
  });
}

function podManifest({ nodeSelector, terms, tolerations }) {
  const required = { nodeSelectorTerms: terms.map((matchExpressions) => ({ matchExpressions })) };
  const affinity = terms.length
    ? { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: required } }
    : {};
  const volumes = [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }];
  const spec = { nodeSelector, affinity, tolerations, volumes };
  return JSON.stringify({ apiVersion: 'v1', kind: 'Pod', metadata: { name: 'pod' }, spec });
}

/** The pool's timer is short and the pod has a claim, so the timer is reported just when the pod surely lands. */
function landsByModel(pod: string, pool: string) {
  return lintFiles({ 'pod.yaml': pod, 'pool.yaml': pool }).some(
    ({ rule }) => rule === 'karpenter/short-empty-ttl',
  );
}

describe('scheduling', () => {
  it('agrees with trying every node', () => {
    const seen = { true: 0, false: 0 };
    const property = fc.property(pods, pools, (pod, pool) => {
      const lands = landsByBruteForce(pod, pool);
      seen[`${lands}`]++;
      assert.equal(landsByModel(podManifest(pod), poolManifest(pool)), lands);
    });
    fc.assert(property, RUNS);
    assert.ok(Math.min(seen.true, seen.false) > RUNS.numRuns / 10, JSON.stringify(seen));
  });

  it('says yes to a templated value only if every value would do', () => {
    let landed = 0;
    const property = fc.property(pods, pools, fc.nat(), (pod, pool, choice) => {
      const written = JSON.stringify([pod, pool]);
      const places = [...written.matchAll(/"\d"/g)];
      fc.pre(places.length > 0);
      const { index } = places[choice % places.length];
      const withValue = (text) => JSON.parse(written.slice(0, index + 1) + text + written.slice(index + 2));
      const [templatedPod, templatedPool] = withValue('${VALUE}');
      if (!landsByModel(podManifest(templatedPod), poolManifest(templatedPool))) return;
      landed++;
      for (const [filledPod, filledPool] of WRITTEN_VALUES.map(withValue)) {
        if (nodesOf(filledPool).length > 0) assert.ok(landsByBruteForce(filledPod, filledPool));
      }
    });
    fc.assert(property, RUNS);
    assert.ok(landed > 0);
  });

  it("takes a field in another version's place as unknown", () => {
    const pool = { requirements: [], labels: {}, taints: [] };
    const pod = podManifest({ nodeSelector: { [ZONE]: '1' }, terms: [], tolerations: [] });
    assert.equal(landsByModel(pod, poolManifest(pool)), true);
    for (const misplaced of [{ taints: [] }, { requirements: [] }, { labels: {} }]) {
      assert.equal(landsByModel(pod, poolManifest(pool, misplaced)), false);
    }
  });
});

import { FAMILY_CONTRACTS } from '../../facts/ami-families';
import { machinesOf } from '../../model/files/user-data';
import { contractOf, programOf } from '../../model/karpenter/image-family';
import { nodeClassOf } from '../../model/karpenter/node-class';
import { isBase64 } from '../../model/karpenter/user-data-format';
import { stringAt } from '../../syntax/yaml/read';
import { nodeClassWith } from '../examples/node-class';
import type { Rule } from '../rule';

const example = (lines: string): string =>
  nodeClassWith(`  amiSelectorTerms: [{ alias: al2@latest }]\n${lines}`);

export const bootstrapRunsTwice: Rule = {
  id: 'karpenter/bootstrap-runs-twice',
  severity: 'warning',
  docs: {
    summary: 'User-data calls the EKS bootstrap script, which is also called for it.',
    why:
      'On AL2 Karpenter appends its own call of `/etc/eks/bootstrap.sh`. The first call starts the kubelet ' +
      "without the pool's labels and taints, and the second writes the kubelet's settings again. The rule is " +
      'silent for the Custom family, where the call is needed. EKS does the same for a managed node group ' +
      'whose launch template names no image.',
    sources: ['https://karpenter.sh/docs/concepts/nodeclasses/#al2'],
    bad: example(`  userData: |
    #!/bin/bash
    /etc/eks/bootstrap.sh lab --kubelet-extra-args '--max-pods=58'
`),
    good: example('  kubelet: { maxPods: 58 }\n'),
  },
  check: {
    *anyPlan({ userData, commands }) {
      const resource = userData?.host.resource;
      const nodeClass = resource && nodeClassOf(resource);
      const [machine] = userData ? machinesOf(userData.host) : [];
      const contract = nodeClass ? contractOf(nodeClass) : FAMILY_CONTRACTS.get(machine?.managedFamily ?? '');
      const generated = contract?.generatedCall;
      const call =
        generated &&
        commands.map(({ command }) => programOf(command)).find((word) => word?.value === generated);
      // Karpenter does not decode base64, so that call never runs.
      if (!call || (nodeClass && isBase64(stringAt(nodeClass.spec, 'userData') ?? ''))) return;
      yield {
        at: call.text,
        message: `${nodeClass ? 'Karpenter' : 'EKS'} adds its own call of ${generated}, so it runs twice, and the kubelet first starts without the ${nodeClass ? 'pool' : 'node group'}'s labels and taints.`,
        help: nodeClass
          ? 'Remove the call and put its settings in spec.kubelet, or set amiFamily to Custom.'
          : 'Remove the call, or give the launch template an image_id.',
      };
    },
  },
};

import type { Message, Signature, Template } from '../signature';
import { POD_SCHEDULED } from './shared';

const selects = (selector: string, ...texts: Template[]): Message[] =>
  texts.map((text) => ({ text, values: { selector } }));

export const KARPENTER: readonly Signature[] = [
  {
    id: 'karpenter-no-instance-type',
    role: 'cause',
    title: 'No NodePool offers what the pod asks for',
    messages: [
      'no instance type {satisfied|met|has|had|which}',
      {
        text: 'incompatible requirements, label "<key>" does not have known values',
        note: 'The pod asks for the label `<key>`, which the pool does not set.',
      },
      {
        text: 'incompatible requirements, key <key>,',
        note: 'The pod and the pool allow no common value for `<key>`.',
      },
      {
        text: '{nodepool|provisioner} requirements filtered out all',
        note: "The pool's own requirements leave no instance type.",
      },
    ],
    clearedBy: [POD_SCHEDULED],
    outrankedBy: [
      'karpenter-nodepool-limits',
      'karpenter-selector-no-match',
      'cloud-quota-exceeded',
      'cloud-capacity-unavailable',
      'pvc-selected-node-gone',
    ],
    explanation:
      'Karpenter found no instance type that fits {`<pod>`|the pod} together with the DaemonSets. It gives a reason for each pool; `did not tolerate` is expected for pools that are not meant for this pod.',
    leadsTo: ['pod-unschedulable'],
    checks: ['kubectl get nodepool -o yaml', 'kubectl get pod <pod> -o yaml'],
    remedies: ["Widen the pool's `requirements`, give it the label, or lower the pod's requests."],
    rules: [
      'karpenter/impossible-requirements',
      'storage/zone-not-offered',
      'karpenter/bottlerocket-data-volume',
    ],
  },
  {
    id: 'karpenter-nodepool-limits',
    role: 'cause',
    title: 'The NodePool has reached its limits',
    messages: [
      'all available instance types exceed {limits for nodepool: "<pool>|limits|provisioner limits}',
      'node limits have been exhausted',
      'resource usage {of <_> |}exceeds limit',
      { text: 'were excluded because they would breach', strength: 'supporting' },
    ],
    clearedBy: [POD_SCHEDULED],
    outrankedBy: ['pvc-selected-node-gone'],
    explanation:
      'One more node would take {`<pool>`|the pool} past its `spec.limits`. Some releases of 2024 also say this when the pool allows no instance type at all.',
    leadsTo: ['pod-unschedulable'],
    checks: ["kubectl get nodepool <pool> -o jsonpath='{.spec.limits} {.status.resources}'"],
    remedies: ['Raise `spec.limits`, or free some of what the pool uses.'],
    rules: [],
  },
  {
    id: 'karpenter-selector-no-match',
    role: 'cause',
    title: 'A selector of the EC2NodeClass matches nothing',
    messages: [
      ...selects('subnetSelectorTerms', 'no subnets {matched|found}', 'SubnetSelector did not match'),
      ...selects(
        'securityGroupSelectorTerms',
        'SecurityGroupSelector did not match',
        'no security groups {exist given|found|matched}',
      ),
      ...selects('amiSelectorTerms', 'AMISelector did not match', 'no amis exist given constraints'),
      { text: 'ignoring nodepool, not ready', strength: 'supporting' },
      { text: 'no {dynamic |}nodepools found', strength: 'supporting' },
    ],
    outrankedBy: ['pvc-selected-node-gone'],
    explanation:
      '{`<selector>`|The selector} finds nothing in the account, so the pools that use this class launch no nodes. Usually the `karpenter.sh/discovery` tag is missing or has another value.',
    leadsTo: ['pod-unschedulable'],
    checks: [
      'kubectl describe ec2nodeclass',
      'aws ec2 describe-subnets --filters Name=tag:karpenter.sh/discovery,Values=<cluster>',
    ],
    remedies: ['Tag the resources, or correct {`<selector>`|the selector}.'],
    rules: [],
  },
  {
    id: 'pod-unschedulable',
    role: 'symptom',
    title: 'A pod cannot be scheduled',
    messages: [
      'FailedScheduling',
      { text: '0/<_#> nodes are available', unless: ['FailedScheduling'] },
      'could not schedule pod',
      'Failed to schedule pod',
      { text: 'Name: <pod> Namespace: <namespace> Priority:', strength: 'supporting' },
    ],
    clearedBy: [POD_SCHEDULED],
    explanation:
      'Each clause counts nodes that were ruled out. Those about CPU, ports and taints are usually about nodes that the pod was never meant for.',
    leadsTo: [],
    nextLog: {
      name: "the autoscaler's log, which says why no node was added",
      command: 'kubectl logs -n kube-system -l app.kubernetes.io/name=karpenter --tail=200',
    },
    checks: ['kubectl describe pod <pod>'],
    remedies: ["Compare the pod's requests, selectors and tolerations with the nodes."],
    rules: ['karpenter/startup-taint'],
  },
];

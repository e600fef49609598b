/** Karpenter's pools. Source: the CRDs of Karpenter 0.32.0 (v1alpha5), 0.37.0 (v1beta1) and August 2026 (v1). */
import { commonKubeletKeys, duration, quantity, taints, templateMetadata, textMap } from '../kubernetes';
import type { Keys, Shape } from '../shape';
import {
  absent,
  anything,
  choice,
  each,
  flag,
  integer,
  list,
  mapOf,
  object,
  revise,
  text,
  textLike,
  texts,
} from '../shape';

const OPERATORS = ['In', 'NotIn', 'Exists', 'DoesNotExist', 'Gt', 'Lt'];
const LABELS = [
  'karpenter.sh/capacity-type',
  'kubernetes.io/arch',
  'kubernetes.io/os',
  'topology.kubernetes.io/zone',
  'node.kubernetes.io/instance-type',
  'karpenter.k8s.aws/instance-category',
  'karpenter.k8s.aws/instance-family',
  'karpenter.k8s.aws/instance-generation',
  'karpenter.k8s.aws/instance-size',
  'karpenter.k8s.aws/instance-cpu',
  'karpenter.k8s.aws/instance-memory',
];
const POOL = 'Which nodes Karpenter may launch for pending pods, and when it removes them.';

export function provisionerV1alpha5(): Shape {
  const kubeletConfiguration = object(
    {
      ...commonKubeletKeys(),
      ...each(
        ['systemReserved', 'kubeReserved'],
        mapOf(quantity(), 'CPU, memory and disk held back from pods.'),
      ),
      containerRuntime: textLike(['containerd', 'dockerd'], 'The container runtime.'),
    },
    'Kubelet settings for each node.',
  );
  return object(
    {
      ...schedulingKeys(),
      labels: textMap('Labels for each node.'),
      annotations: textMap('Annotations for each node.'),
      providerRef: nodeClassReference(
        ['AWSNodeTemplate'],
        'The AWSNodeTemplate that decides the image, network and disks.',
      ),
      provider: mapOf(anything(), "The cloud's settings, written here in place of a `providerRef`."),
      kubeletConfiguration,
      consolidation: object(
        { enabled: flag() },
        'Removes or replaces nodes to save cost. It cannot be combined with `ttlSecondsAfterEmpty`.',
      ),
      ttlSecondsAfterEmpty: integer(
        'Seconds until a node without workload pods is removed. A short time can remove it while a pod waits for its volume.',
      ),
      ttlSecondsUntilExpired: integer('The age in seconds at which a node is replaced. Unset, it never is.'),
      limits: object({ resources: limits() }, 'Caps on what all the nodes add up to.'),
      weight: weight(),
    },
    POOL,
  );
}

export function nodePoolV1beta1(): Shape {
  const node = object(
    {
      ...schedulingKeys(),
      nodeClassRef: nodeClassReference(
        ['EC2NodeClass', 'AKSNodeClass', 'NodeClass'],
        'The node class that decides the image, network and disks.',
      ),
      kubelet: object(commonKubeletKeys(), 'Kubelet settings for each node.'),
      resources: object(
        { requests: mapOf(quantity()) },
        'Filled in by Karpenter on each NodeClaim; leave it out here.',
      ),
    },
    'What each node must be like.',
  );
  const template = object(
    { metadata: templateMetadata('Labels and annotations for each node.'), spec: node },
    'The nodes of this pool. Changing it marks the existing ones as drifted, so they are replaced.',
  );
  return revise(object({ template, disruption: disruption(), limits: limits(), weight: weight() }, POOL), {
    'template.spec.requirements.minValues': integer(
      'How many different values must remain to choose from at launch.',
    ),
  });
}

export function nodePoolV1(): Shape {
  return revise(nodePoolV1beta1(), {
    'template.spec.nodeClassRef.apiVersion': absent('Set `group`, without the version.'),
    'template.spec.nodeClassRef.group': textLike(
      ['karpenter.k8s.aws', 'karpenter.azure.com', 'eks.amazonaws.com'],
      "The node class's API group, without a version.",
    ),
    'template.spec.requirements.operator': operator([...OPERATORS, 'Gte', 'Lte']),
    'template.spec.kubelet': absent('Set `spec.kubelet` of the node class.'),
    'template.spec.resources': absent('Remove it.'),
    'template.spec.expireAfter': expireAfter(),
    'template.spec.terminationGracePeriod': duration(
      'How long a node may take to drain. After that its pods are deleted, despite budgets and `do-not-disrupt`.',
    ),
    'disruption.expireAfter': absent('Set `template.spec.expireAfter`.'),
    'disruption.consolidationPolicy': consolidationPolicy([
      'WhenEmpty',
      'WhenEmptyOrUnderutilized',
      'Balanced',
    ]),
    'disruption.budgets.reasons': list(
      choice(['Underutilized', 'Empty', 'Drifted']),
      'The kinds of disruption that this budget limits; by default all.',
    ),
    replicas: integer('Keeps this many nodes, whatever pods are pending.'),
  });
}

function schedulingKeys(): Keys {
  const requirement = object({
    key: textLike(LABELS, 'The node label to constrain.'),
    operator: operator(OPERATORS),
    values: texts('The values to compare with. Quote numbers.'),
  });
  return {
    requirements: list(
      requirement,
      'Constraints on the nodes, such as zone, instance type and capacity type. All must hold.',
    ),
    taints: taints('Taints that stay on each node. Only pods that tolerate them cause a launch.'),
    startupTaints: taints(
      'Taints that each node starts with. Pods need not tolerate them, but something must remove them.',
    ),
  };
}

function disruption(): Shape {
  const budget = object({
    nodes: text(
      "How many nodes may be disrupted at once: a quoted number or a percentage. `'0'` allows none.",
    ),
    schedule: text('When the budget begins to apply, as a cron line in UTC. It needs `duration`.'),
    duration: duration('How long the budget applies from each start, in hours and minutes.'),
  });
  return object(
    {
      consolidationPolicy: consolidationPolicy(['WhenEmpty', 'WhenUnderutilized']),
      consolidateAfter: durationOrNever(
        '5m',
        'How long a node is left alone before it may be consolidated. A short time can remove it while a pod waits for its volume.',
      ),
      expireAfter: expireAfter(),
      budgets: list(
        budget,
        'Limits on voluntary disruption. The strictest one applies; by default 10% of the nodes.',
      ),
    },
    'When Karpenter removes or replaces running nodes.',
  );
}

function nodeClassReference(kinds: readonly string[], doc: string): Shape {
  return object(
    {
      name: text('Its name. Nothing is launched unless it exists.'),
      kind: textLike(kinds, 'Its kind.'),
      apiVersion: text(),
    },
    doc,
  );
}

const operator = (values: readonly string[]): Shape =>
  choice(values, 'How the label is compared with `values`.');
const weight = (): Shape =>
  integer('Among the pools that suit a pod, the one with the highest weight is tried first.');

function consolidationPolicy(values: readonly string[]): Shape {
  return choice(
    values,
    'Which nodes may be removed to save cost: only empty ones, or also those whose pods fit elsewhere.',
  );
}

function durationOrNever(usual: string, doc: string): Shape {
  return { ...duration(doc), values: [usual, 'Never'] };
}

function expireAfter(): Shape {
  return durationOrNever('720h', 'The age at which a node is replaced; by default `720h`.');
}

function limits(): Shape {
  return mapOf(
    quantity(),
    'The most CPU, memory or other resource in the whole pool. Once it is reached, pods stay pending.',
  );
}

/** Which labels a kubelet may give its own node. Source: kubernetes/kubelet `pkg/apis/well_known_labels.go`. */
export const RESERVED_DOMAINS = ['kubernetes.io', 'k8s.io'];

export const KUBELET_DOMAINS = ['node.kubernetes.io', 'kubelet.kubernetes.io'];

export const KUBELET_LABELS: ReadonlyMap<string, readonly string[]> = new Map([
  ['kubernetes.io', ['hostname', 'os', 'arch']],
  ['topology.kubernetes.io', ['zone', 'region']],
  ['failure-domain.beta.kubernetes.io', ['zone', 'region']],
  ['beta.kubernetes.io', ['os', 'arch', 'instance-type']],
]);

/** Cluster API copies a Machine's labels in these domains to its Node. */
export const COPIED_FROM_MACHINES = /^(?:node-role|(?:[^/]+\.)?node-restriction)\.kubernetes\.io\//;

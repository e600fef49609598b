/** The flags that kubeadm is known to refuse beside `--config`. Source: `isAllowedFlag` in its validation. */
export const REFUSED_WITH_CONFIG =
  /^--(?:pod-network-cidr|service-cidr|service-dns-domain|kubernetes-version|control-plane(?:-endpoint)?|apiserver-.+|image-repository|feature-gates|cert-dir|certificate-key|token.*|discovery-.+|cri-socket)$/;

/** Where a flag's value goes in ClusterConfiguration. */
export const CLUSTER_FIELDS = new Map([
  ['--kubernetes-version', 'kubernetesVersion'],
  ['--control-plane-endpoint', 'controlPlaneEndpoint'],
  ['--image-repository', 'imageRepository'],
  ['--cert-dir', 'certificatesDir'],
]);

export const NETWORKING_FIELDS = new Map([
  ['--pod-network-cidr', 'podSubnet'],
  ['--service-cidr', 'serviceSubnet'],
  ['--service-dns-domain', 'dnsDomain'],
]);

/** The oldest minor that is known to refuse `--cri-socket`. */
export const REFUSES_SOCKET = 34;

/** Where Cluster API's bootstrap provider writes kubeadm's configuration. Source: its templates. */
export const GENERATED_CONFIGS = {
  init: '/run/kubeadm/kubeadm.yaml',
  join: '/run/kubeadm/kubeadm-join-config.yaml',
  ignition: '/etc/kubeadm.yml',
};

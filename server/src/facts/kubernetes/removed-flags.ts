import type { Component } from './components';

export interface RemovedFlags {
  readonly components: readonly Component[];
  readonly names: readonly string[];
  /** The first minor version of Kubernetes that rejects them. */
  readonly removedIn: number;
  /** What takes over their job, where deleting them is not enough. */
  readonly instead?: string;
  readonly source: string;
}

const PULL = 'https://github.com/kubernetes/kubernetes/pull';

/** kubeadm installs etcd 3.6 from this minor version on. Source: Kubernetes' changelog. */
const FIRST_WITH_ETCD_3_6 = 34;

export const REMOVED_FLAGS: readonly RemovedFlags[] = [
  {
    components: ['kubelet'],
    names: [
      ...['network-plugin', 'network-plugin-mtu', 'cni-bin-dir', 'cni-conf-dir', 'cni-cache-dir'],
      ...['docker-endpoint', 'image-pull-progress-deadline', 'experimental-dockershim-root-directory'],
    ],
    removedIn: 24,
    source: `${PULL}/106907`,
  },
  { components: ['kubelet'], names: ['dynamic-config-dir'], removedIn: 24, source: `${PULL}/106932` },
  { components: ['kubelet'], names: ['non-masquerade-cidr'], removedIn: 24, source: `${PULL}/107096` },
  { components: ['kubelet'], names: ['container-runtime'], removedIn: 27, source: `${PULL}/114017` },
  { components: ['kubelet'], names: ['master-service-namespace'], removedIn: 27, source: `${PULL}/116015` },
  {
    components: ['kubelet'],
    names: ['azure-container-registry-config'],
    removedIn: 30,
    instead: 'set up an image credential provider for the registry',
    source: 'https://github.com/Azure/karpenter-provider-azure/pull/338',
  },
  {
    components: ['kubelet'],
    names: ['keep-terminated-pod-volumes'],
    removedIn: 31,
    source: 'https://github.com/Azure/AKS/issues/4604',
  },
  {
    components: ['kubelet'],
    names: ['cloud-config'],
    removedIn: 34,
    source: 'https://github.com/Azure/karpenter-provider-azure/pull/1543',
  },
  { components: ['kubelet'], names: ['register-schedulable'], removedIn: 34, source: `${PULL}/122384` },
  {
    components: ['kubelet'],
    names: ['pod-infra-container-image'],
    removedIn: 35,
    instead: "set the sandbox image in containerd's configuration",
    source: `${PULL}/133779`,
  },
  {
    components: ['apiServer'],
    names: ['insecure-port', 'insecure-bind-address', 'port', 'address'],
    removedIn: 24,
    source: 'https://github.com/cybozu-go/cke/issues/574',
  },
  {
    components: ['apiServer'],
    names: ['cloud-provider', 'cloud-config'],
    removedIn: 33,
    source: 'https://github.com/kubernetes/kops/issues/17267',
  },
  {
    components: ['controllerManager'],
    names: ['port', 'address'],
    removedIn: 24,
    source: 'https://github.com/cybozu-go/cke/issues/574',
  },
  { components: ['scheduler'], names: ['port', 'address'], removedIn: 24, source: `${PULL}/106865` },
  {
    components: ['controllerManager'],
    names: ['enable-taint-manager'],
    removedIn: 27,
    source: `${PULL}/115840`,
  },
  {
    components: ['controllerManager'],
    names: ['pod-eviction-timeout'],
    removedIn: 27,
    instead: 'give pods tolerationSeconds for the not-ready and unreachable taints',
    source: `${PULL}/115840`,
  },
  {
    components: ['kubelet', 'apiServer', 'controllerManager', 'scheduler'],
    names: ['logtostderr', 'alsologtostderr', 'log-dir', 'log-file', 'log-file-max-size', 'stderrthreshold'],
    removedIn: 26,
    source: `${PULL}/112120`,
  },
  {
    components: ['etcd'],
    names: ['enable-v2', 'experimental-enable-v2v3', 'proxy'],
    removedIn: FIRST_WITH_ETCD_3_6,
    source: "etcd's guide to upgrading from 3.5 to 3.6",
  },
];

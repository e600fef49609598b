/** The minor versions of kubeadm that read one version of `kubeadm.k8s.io`. */
export interface KubeadmApiLife {
  readonly addedIn?: number;
  readonly deprecatedIn?: number;
  readonly removedIn?: number;
}

/**
 * Sources: https://github.com/kubernetes/kubeadm/issues/2459 and
 * https://github.com/kubernetes/kubernetes/pull/136016
 */
export const KUBEADM_APIS: ReadonlyMap<string, KubeadmApiLife> = new Map([
  ['v1beta1', { removedIn: 22 }],
  ['v1beta2', { removedIn: 27 }],
  ['v1beta3', { addedIn: 22, deprecatedIn: 31, removedIn: 37 }],
  ['v1beta4', { addedIn: 31 }],
]);

import type { KubernetesVersion } from '../../model/kubeadm/version';
import type { Finding } from '../rule';

/** Shows where a finding's Kubernetes version comes from, which is often another object or file. */
export function versionSource(version: KubernetesVersion | undefined): Finding['related'] {
  return version?.at ? [{ at: version.at, message: `Kubernetes 1.${version.minor} is chosen here.` }] : [];
}

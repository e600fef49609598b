import type { CauseSignature, Signature } from '../signature';
import { API_SERVER } from './api-server';
import { BOOT_MISTAKES } from './boot-mistakes';
import { CLOUD } from './cloud';
import { CLOUD_INIT } from './cloud-init';
import { CNI } from './cni';
import { CONTAINERD } from './containerd';
import { ETCD } from './etcd';
import { IMAGE } from './image';
import { INSTALLERS } from './installers';
import { KARPENTER } from './karpenter';
import { KUBEADM } from './kubeadm';
import { KUBEADM_MISTAKES } from './kubeadm-mistakes';
import { KUBEADM_PREFLIGHT } from './kubeadm-preflight';
import { KUBELET } from './kubelet';
import { MANIFEST_MISTAKES } from './manifest-mistakes';
import { PACKAGES } from './packages';
import { SHELL } from './shell';
import { STORAGE } from './storage';

/** These rest on fewer reports than the other causes, so they never displace one. */
const MISTAKES = [...BOOT_MISTAKES, ...KUBEADM_MISTAKES, ...MANIFEST_MISTAKES].map(
  (cause): CauseSignature => ({ ...cause, weakness: 3 }),
);

/** Every cause and symptom, roughly in the order in which a node meets them. */
export const SIGNATURES: readonly Signature[] = [
  ...CLOUD_INIT,
  ...SHELL,
  ...PACKAGES,
  ...IMAGE,
  ...CONTAINERD,
  ...KUBEADM_PREFLIGHT,
  ...KUBEADM,
  ...KUBELET,
  ...API_SERVER,
  ...ETCD,
  ...CNI,
  ...INSTALLERS,
  ...CLOUD,
  ...KARPENTER,
  ...STORAGE,
  ...MISTAKES,
];

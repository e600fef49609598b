/** Volume drivers. Source: the names in each driver's CSIDriver object and in Kubernetes' in-tree plugins. */

/** The standard EBS driver, and the in-tree name that Kubernetes maps to it. */
export const EBS_DRIVERS: readonly string[] = ['ebs.csi.aws.com', 'kubernetes.io/aws-ebs'];
export const AUTO_MODE_EBS_DRIVER = 'ebs.csi.eks.amazonaws.com';
export const LOCAL_PATH_DRIVER = 'rancher.io/local-path';
export const NO_PROVISIONER = 'kubernetes.io/no-provisioner';
/** By the custom of Kubernetes' documentation, this class name only pairs claims with volumes made by hand. */
export const MANUAL_CLASS = 'manual';

/** The classes of disks that clouds and k3s bring, with what a message calls those. Source: the drivers' issue trackers. */
export const USUAL_DISK_CLASSES: ReadonlyMap<string, string> = new Map([
  ['gp2', 'EBS disks'],
  ['gp3', 'EBS disks'],
  ['managed-csi', 'Azure disks'],
  ['hcloud-volumes', 'Hetzner volumes'],
  ['do-block-storage', 'DigitalOcean volumes'],
  ['linode-block-storage', 'Linode volumes'],
  ['exoscale-sbs', 'Exoscale volumes'],
  ['local-path', 'directories on one node'],
]);

/** Their disks live in one zone and attach to one node. */
const BLOCK_DRIVERS = [
  ...EBS_DRIVERS,
  AUTO_MODE_EBS_DRIVER,
  'disk.csi.azure.com',
  'kubernetes.io/azure-disk',
  'pd.csi.storage.gke.io',
  'kubernetes.io/gce-pd',
];
/** Their disks attach to one node too, but a cluster's nodes mostly share one location. Source: their issue trackers. */
export const HOSTED_DISK_DRIVERS: readonly string[] = ['csi.hetzner.cloud', 'dobs.csi.digitalocean.com'];
const NODE_LOCAL = /local|hostpath|lvm/i;
const SHARED_FILESYSTEM =
  /\b(?:efs|fsx|s3|blob|file)\b|nfs|cephfs|filestore|smb|cifs|gluster|lustre|manila|juicefs|seaweedfs|gcsfuse/i;

export type DriverKind = 'block' | 'node-local' | 'shared-filesystem' | 'other';

export function driverKind(driver: string): DriverKind {
  if (BLOCK_DRIVERS.includes(driver)) return 'block';
  // NFS provisioners are often named `cluster.local/…`.
  if (SHARED_FILESYSTEM.test(driver)) return 'shared-filesystem';
  return NODE_LOCAL.test(driver) ? 'node-local' : 'other';
}

/** The driver behind each field of a PersistentVolume that names none. */
export const IN_TREE_SOURCES: ReadonlyMap<string, string> = new Map([
  ['awsElasticBlockStore', 'kubernetes.io/aws-ebs'],
  ['azureFile', 'kubernetes.io/azure-file'],
  ['cephfs', 'kubernetes.io/cephfs'],
  ['glusterfs', 'kubernetes.io/glusterfs'],
  ['nfs', 'kubernetes.io/nfs'],
  ['local', 'kubernetes.io/local-volume'],
  ['hostPath', 'kubernetes.io/hostpath'],
]);

/**
 * What an image's name tells. Sources: image-builder's `images/capi/packer/` for the names that it makes, and the
 * `templates/` of each Cluster API provider.
 */

export interface Distribution {
  readonly name: string;
  /** On `debian`, `/bin/sh` is dash and packages come from apt. On `rpm` it is bash. */
  readonly family: 'debian' | 'rpm' | 'other';
  /** Absent where the root file system is read-only. */
  readonly packageManager?: 'apt-get' | 'dnf' | 'yum' | 'tdnf' | 'zypper' | 'apk';
  /** The stock image has containerd, though not kubeadm. */
  readonly hasRuntime?: true;
}

/** The first match counts. */
export const DISTRIBUTIONS: readonly (Distribution & { readonly pattern: RegExp })[] = [
  { name: 'Flatcar', family: 'other', hasRuntime: true, pattern: /flatcar/ },
  { name: 'Fedora CoreOS', family: 'other', hasRuntime: true, pattern: /coreos|\bfcos/ },
  {
    name: 'Ubuntu',
    family: 'debian',
    packageManager: 'apt-get',
    pattern: /ubuntu|\bubun2|\b(?:bionic|focal|jammy|noble)\b/,
  },
  {
    name: 'Debian',
    family: 'debian',
    packageManager: 'apt-get',
    pattern: /debian|\b(?:buster|bullseye|bookworm|trixie)\b/,
  },
  {
    name: 'Amazon Linux',
    family: 'rpm',
    packageManager: 'yum',
    pattern: /\b(?:al2|amzn|amazon-?linux|amazon-2)/,
  },
  { name: 'Rocky Linux', family: 'rpm', packageManager: 'dnf', pattern: /rocky|\bresf\b/ },
  { name: 'AlmaLinux', family: 'rpm', packageManager: 'dnf', pattern: /\balma/ },
  { name: 'CentOS', family: 'rpm', packageManager: 'dnf', pattern: /centos/ },
  { name: 'RHEL', family: 'rpm', packageManager: 'dnf', pattern: /\brhel|redhat/ },
  { name: 'Oracle Linux', family: 'rpm', packageManager: 'dnf', pattern: /oracle-?linux/ },
  { name: 'Fedora', family: 'rpm', packageManager: 'dnf', pattern: /fedora/ },
  { name: 'Azure Linux', family: 'rpm', packageManager: 'tdnf', pattern: /azure-?linux|mariner/ },
  { name: 'SUSE', family: 'rpm', packageManager: 'zypper', pattern: /suse|\bsles/ },
  { name: 'Alpine', family: 'other', packageManager: 'apk', pattern: /alpine/ },
];

/** A word, or a Kubernetes version. `capo` is no such mark: sites give it to plain images too. */
export const PREBUILT_NAME =
  /kube|k8s|capi|capa-ami|cluster-api|kindest\/node|amazon-eks|(?<![\d.])1\.(?:1[5-9]|[2-4]\d)(?!\d)|v1-\d\d\b|\b1-[2-4]\d-\d/;

/** Where distributions publish their own images, and how they name them. */
export const STOCK_NAME =
  /cloud-images\.ubuntu\.com|cloud\.debian\.org|-server-cloudimg-|genericcloud|^ubuntu\/images\/|(?:^|\/)(?:ubuntu-os|debian|rocky-linux)-cloud\//;

export const RELEASE_IN_NAME =
  /\d|\b(?:bionic|focal|jammy|noble|buster|bullseye|bookworm|trixie)\b|flatcar.*(?:stable|lts)/;

/** The names of the images that Hetzner Cloud itself offers. */
export const HETZNER_STOCK_NAME = /^(?:ubuntu|debian|rocky|alma|centos(?:-stream)?|fedora|opensuse)-[\d.]+$/;

export const AZURE_STOCK_PUBLISHER = /^(?:canonical|debian|redhat|openlogic|suse|resf|almalinux)$/i;
export const AZURE_PREBUILT_PUBLISHER = 'cncf-upstream';

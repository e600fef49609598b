/**
 * What an image's name tells. Sources: image-builder's `images/capi/packer/` for the names that it makes, and the
 * `templates/` of each Cluster API provider.
 */

/** On `debian`, `/bin/sh` is dash and packages come from apt. On `rpm` it is bash. */
export type Family = 'debian' | 'rpm' | 'other';

export interface Distribution {
  readonly name: string;
  readonly family: Family;
  /** Absent where the root file system is read-only. */
  readonly packageManager?: 'apt-get' | 'dnf' | 'yum' | 'tdnf' | 'zypper' | 'apk';
  /** The stock image has containerd, though not kubeadm. */
  readonly hasRuntime?: true;
  /** Each release, and what shows it in a name. */
  readonly releases?: Readonly<Record<string, RegExp>>;
  /** The releases that boot with cgroup v1. Source: Kubernetes' page "About cgroup v2". */
  readonly withCgroupV1?: readonly string[];
}

function ubuntuRelease(year: number, codeName: string): RegExp {
  return new RegExp(
    String.raw`\b${codeName}\b|(?<![\d.])${year}[.-]?04(?!\d)|ubuntu-?${year}\b(?![.-]\d\d\b)`,
  );
}

function debianRelease(number: number, codeName: string): RegExp {
  return new RegExp(String.raw`\b${codeName}\b|debian[-:/]?${number}(?!\d)`);
}

const ENTERPRISE_RELEASES = Object.fromEntries(
  ['7', '8', '9', '10'].map((major) => [
    major,
    new RegExp(
      String.raw`(?:rocky|alma|centos|rhel|linux|stream|genericcloud|\bos|\bel)[-:/]?${major}(?!\d)`,
    ),
  ]),
);

const ENTERPRISE_LINUX: Omit<Distribution, 'name'> = {
  family: 'rpm',
  packageManager: 'dnf',
  releases: ENTERPRISE_RELEASES,
  withCgroupV1: ['7', '8'],
};

/** The first match counts. */
export const DISTRIBUTIONS: readonly (Distribution & { readonly pattern: RegExp })[] = [
  { name: 'Flatcar', family: 'other', hasRuntime: true, pattern: /flatcar/ },
  { name: 'Fedora CoreOS', family: 'other', hasRuntime: true, pattern: /coreos|\bfcos/ },
  {
    name: 'Ubuntu',
    family: 'debian',
    packageManager: 'apt-get',
    pattern: /ubuntu|\bubun2|\b(?:bionic|focal|jammy|noble|resolute)\b/,
    releases: {
      '18.04': ubuntuRelease(18, 'bionic'),
      '20.04': ubuntuRelease(20, 'focal'),
      '22.04': ubuntuRelease(22, 'jammy'),
      '24.04': ubuntuRelease(24, 'noble'),
      '26.04': ubuntuRelease(26, 'resolute'),
    },
    withCgroupV1: ['18.04', '20.04'],
  },
  {
    name: 'Debian',
    family: 'debian',
    packageManager: 'apt-get',
    pattern: /debian|\b(?:buster|bullseye|bookworm|trixie)\b/,
    releases: {
      '10': debianRelease(10, 'buster'),
      '11': debianRelease(11, 'bullseye'),
      '12': debianRelease(12, 'bookworm'),
      '13': debianRelease(13, 'trixie'),
    },
    withCgroupV1: ['10'],
  },
  {
    name: 'Amazon Linux',
    family: 'rpm',
    packageManager: 'yum',
    pattern: /\b(?:al2|amzn|amazon-?linux|amazon-2|amazon-eks)/,
    releases: {
      '2023': /\b(?:al|amzn|amazon-?linux|amazon)[-:]?2023\b/,
      // EKS names the system only in the images of 2023 and later.
      '2': /\b(?:al|amzn|amazon-?linux|amazon)[-:]?2\b|amazon-eks-(?:\w+-)?node-1\./,
    },
    withCgroupV1: ['2'],
  },
  { ...ENTERPRISE_LINUX, name: 'Rocky Linux', pattern: /rocky|\bresf\b/ },
  { ...ENTERPRISE_LINUX, name: 'AlmaLinux', pattern: /\balma/ },
  { ...ENTERPRISE_LINUX, name: 'CentOS', pattern: /centos/ },
  { ...ENTERPRISE_LINUX, name: 'RHEL', pattern: /\brhel|redhat/ },
  { name: 'Oracle Linux', family: 'rpm', packageManager: 'dnf', pattern: /oracle-?linux/ },
  { name: 'Fedora', family: 'rpm', packageManager: 'dnf', pattern: /fedora/ },
  { name: 'Azure Linux', family: 'rpm', packageManager: 'tdnf', pattern: /azure-?linux|mariner/ },
  { name: 'SUSE', family: 'rpm', packageManager: 'zypper', pattern: /suse|\bsles/ },
  { name: 'Alpine', family: 'other', packageManager: 'apk', pattern: /alpine/ },
];

/** A word, or a Kubernetes version. `capo` is no such mark: sites give it to plain images too. */
export const PREBUILT_NAME =
  /kube|k8s|capi|capa-ami|cluster-api|kindest\/node|amazon-eks|(?<![\d.])1\.(?:1[5-9]|[2-4]\d)(?!\d)|v1-\d\d\b|\b1-[2-4]\d-\d/;

/** The images that Amazon builds for EKS, by their names and their SSM parameters. */
export const EKS_NAME = /^amazon-eks-(?:\w+-)?node-|\/aws\/service\/eks\/optimized-ami\/.*\/amazon-linux/;

/** Images that carry a distribution's name and more software than its own. */
export const EXTENDED_NAME =
  /\b(?:ecs|docker|deep.?learning|dlami|dsvm|hpc|nvidia|cuda|desktop|golden|custom)\b/;

/** Where distributions publish their own images, and how they name them. */
export const STOCK_NAME =
  /cloud-images\.ubuntu\.com|cloud\.debian\.org|-server-cloudimg-|genericcloud|^ubuntu\/images\/|(?:^|\/)(?:ubuntu-os|debian|rocky-linux)-cloud\/|^ubuntu-minimal\/images\/|\/aws\/service\/(?:ami-amazon-linux-latest|canonical\/ubuntu\/server|debian\/release)/;

export const RELEASE_IN_NAME =
  /\d|\b(?:bionic|focal|jammy|noble|resolute|buster|bullseye|bookworm|trixie)\b|flatcar.*(?:stable|lts)/;

/** The names of the images that Hetzner Cloud itself offers. */
export const HETZNER_STOCK_NAME = /^(?:ubuntu|debian|rocky|alma|centos(?:-stream)?|fedora|opensuse)-[\d.]+$/;

export const AZURE_STOCK_PUBLISHER = /^(?:canonical|debian|redhat|openlogic|suse|resf|almalinux)$/i;
export const AZURE_PREBUILT_PUBLISHER = 'cncf-upstream';

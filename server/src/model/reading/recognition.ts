/** Which files and objects are ours. */
import { posix } from 'node:path';
import { childShape, cloudConfigShape } from '../../facts/keys/index';
import { QUORUM_IMAGES } from '../../facts/quorum-images';
import type { Node } from '../../syntax/yaml/nodes';
import { entriesOf, itemsOf, stringAt } from '../../syntax/yaml/read';
import type { UserDataHost } from '../files/user-data';
import type { Text } from '../../text/text';
import type { Resource } from '../objects/resource';
import {
  CLOUD_CONFIG_KEYS,
  KUBEADM_SPEC_KEYS,
  mentionsFormat,
  STORAGE_KINDS,
  WORKLOAD_KINDS,
} from './formats';
import { maySetUpNode } from './provisioning';
import { mayBeKeptFile } from '../written/kept-files';
import { isNetworkConfigName } from '../written/standalone';

/** Code, prose and logs quote our formats without being in them. */
const FOREIGN_FILE = new RegExp(
  String.raw`\.(?:md|mdx|markdown|rst|adoc|html?|xml|svg|css|csv|log|diff|patch|lock|sum|snap|map|ipynb|tfstate(?:\.[\d.]*backup)?|` +
    String.raw`go|py|rb|rs|[cm]?[jt]sx?|java|kt|cs|c|h|cpp|php|pl|ps1|nix|cue|jsonnet|libsonnet|bicep|proto|toml|` +
    String.raw`png|jpe?g|gif|ico|pdf|zip|t?gz|xz|zst|tar|jar|iso|img|qcow2|so|exe|wasm|vsix|woff2?)$`,
  'i',
);

/** cloud-init has them, but so has any record of a person or a program. */
const EVERYDAY_KEYS = ['user', 'password', 'groups', 'version', 'output'];
const OWN_GROUP =
  /(?:^|\.)cluster\.x-k8s\.io$|^karpenter\.|^(?:kubeadm|kubelet\.config|kubeproxy\.config)\.k8s\.io$|^kubeone\.|^node\.eks\.aws$/;

/** A line that is meant as the header, though it may be misspelt or misplaced. */
export const NEAR_HEADER = /^#+[ !]*cloud[-_ ]?(?:config|init)[ \t]*$/im;

export function hasNearHeader(text: string): boolean {
  return NEAR_HEADER.test(text.slice(0, 2048));
}

const COMMAND_AFTER_COMMENTS = new RegExp(
  String.raw`^(?:[ \t]*(?:[#!].*)?\n)*[ \t]*(?:sudo|set|export|echo|cat|cd|mkdir|touch|curl|wget|apt|apt-get|yum|dnf|` +
    String.raw`zypper|apk|systemctl|hostnamectl|swapoff|modprobe|useradd|sed|exec|sleep) +[^\s=:]`,
);

/** Its first statement is a usual command of a boot. */
export function startsAsScript(text: string): boolean {
  // On Windows, `#ps1` asks for PowerShell.
  if (text.startsWith('#ps1')) return false;
  return /^\s*#!\s*\//.test(text) || COMMAND_AFTER_COMMENTS.test(text.slice(0, 8192));
}

/** A machine is given it whole. A module, or a file with a longer name, often has only a piece of a script. */
export function isWholeUserData(
  { kind, named, consumer, terraform = [] }: UserDataHost,
  path: string,
): boolean {
  // A resource's type starts with its provider, as in `aws_instance`; `module`, `output` and `locals` have none.
  if (consumer) return consumer.type.includes('_');
  return (
    kind === 'file' &&
    named &&
    terraform.length === 0 &&
    /(?:^|\/)user[-_]?data(?:\.(?:sh|txt))?$/i.test(path)
  );
}

const FOREIGN_NAMES = ['.bringup.yaml', 'Vagrantfile', 'Jenkinsfile', 'Tiltfile'];

/** Decided by name alone, so that such a file need not be read. */
export function isForeignFile(path: string): boolean {
  return FOREIGN_FILE.test(path) || FOREIGN_NAMES.includes(posix.basename(path));
}

const CONFIGURATION_NAME = /\.(?:ya?ml|json|cfg|conf(?:ig)?|\w*te?m?pl|template|j2|jinja2?|in|tf)\b[^/]*$/i;
const STARTS_AS_OBJECT = /^(?:[ \t]*(?:#.*|---.*)?\n)*[ \t]*(?:apiVersion|kind):/;

/** For broken YAML: notes and saved output quote manifests among prose. User-data may be a `.txt` too, so the name does not tell. */
export function isNotes({ file, value }: Text): boolean {
  return !CONFIGURATION_NAME.test(file) && !STARTS_AS_OBJECT.test(value);
}

/** SOPS leaves the keys readable, and encrypts the values and comments. */
export function isEncrypted(content: string): boolean {
  return content.includes('ENC[AES256_GCM,') && /^(?:sops|[ \t]*"sops"):/m.test(content);
}

export function isBinary(content: string): boolean {
  return content.slice(0, 1024).includes('\0');
}

/** A cloud-config that cannot hold an object, nor the first server of k3s. */
export function isPlainCloudConfig(content: string): boolean {
  return (
    /^(?:## template: ?jinja\r?\n)?#cloud-config\r?\n/.test(content) && !/kind|--cluster-init/.test(content)
  );
}

const TERRAFORM_TOPIC = /cloud[-_]?init|custom_data|(?:eks|cluster|kubernetes|k8s)_version|"aws_eks_cluster"/;

/** A cheap test that lets nearly all other files go unparsed. */
export function mayBeRelevant(path: string, content: string): boolean {
  if (isForeignFile(path)) return false;
  if (isTerraformCode(path) && TERRAFORM_TOPIC.test(content)) return true;
  return (
    isKustomization(path) ||
    isUserDataName(path) ||
    isNetworkConfigName(posix.basename(path)) ||
    mayBeKeptFile(path, content) ||
    mentionsFormat(content) ||
    maySetUpNode(path, content)
  );
}

export function isKustomization(path: string): boolean {
  return /(?:^|\/)(?:kustomization\.ya?ml|Kustomization)$/.test(path);
}

/** Terraform passes over hidden files. */
export function isTerraformCode(path: string): boolean {
  return /\.(?:tf|tofu|tfvars)$/i.test(path) && !/(?:^|\/)\.[^/]*\.(?:tf|tofu)$/.test(path);
}

/** Also as a template: `setup.sh.tpl`. */
export function isShellScriptName(path: string): boolean {
  return /\.(?:ba|z)?sh(?:\.\w+)?$/i.test(path);
}

export function isUserDataName(path: string): boolean {
  return /user[-_]?data|cloud[-_]?(?:init|config)/i.test(posix.basename(path)) && !path.endsWith('.json');
}

const TOOL_NAME =
  /^(?:gen|generate|make|mk|create|build|render|update|get|fetch|validate|check|encode|decode)[-_]?user[-_]?data|data[-_]generator/i;

/** A script that only mentions cloud-init, or does something to user-data, is more often a tool than user-data. */
export function isUserDataScriptName(path: string): boolean {
  const name = posix.basename(path);
  return /user[-_]?data/i.test(name) && !TOOL_NAME.test(name);
}

/** A chart's templates decide what its values mean, even those named as cloud-init's keys. */
export function isChartValuesName(path: string): boolean {
  return /(?:^|\/)values(?:[.-][^/]*)?\.ya?ml$/.test(path);
}

export function isUserDataKey(key: string): boolean {
  return /^(?:user|custom)[-_]?data(?:[-_]?base64)?$/i.test(key);
}

/** Of Compute Engine. */
export function isStartupScriptKey(path: string): boolean {
  return /(?:^|\.)(?:metadata_startup_script|startup-script)$/.test(path);
}

/** With no header, only keys that nothing else uses tell; in a file named as user-data, a majority of any do. */
export function hasCloudConfigKeys(node: Node | undefined, isNamed: boolean): boolean {
  const entries = entriesOf(node);
  if (entries.some(({ name }) => CLOUD_CONFIG_KEYS.includes(name))) return true;
  const known = isNamed ? entries.filter(({ name }) => childShape(cloudConfigShape(), name)) : [];
  return (
    known.length * 2 >= entries.length &&
    known.some(({ name, value }) => (name === 'users' ? listsAccounts(value) : !EVERYDAY_KEYS.includes(name)))
  );
}

/** An application's "user data" has `users` too. */
function listsAccounts(users: Node): boolean {
  const isAccountKey = (name: string): boolean =>
    /^(?:sudo|shell|groups|gecos|ssh[-_].*|.*passwd)$/.test(name);
  return itemsOf(users).some(
    (user) => stringAt(user) === 'default' || entriesOf(user).some(({ name }) => isAccountKey(name)),
  );
}

export function hasKubeadmSpecKeys(node: Node): boolean {
  return entriesOf(node).some(({ name }) => KUBEADM_SPEC_KEYS.includes(name));
}

/** A workload is ours only if it has volumes that are claimed, has settings for Karpenter, or keeps a quorum. */
export function isOwnResource({ group, kind, root }: Resource): boolean {
  if (group === undefined) {
    return /^Kubeadm|^(?:EC2|AKS)NodeClass$/.test(kind) || STORAGE_KINDS.includes(kind);
  }
  if (OWN_GROUP.test(group) || (group === 'eks.amazonaws.com' && kind === 'NodeClass')) return true;
  if (!['', 'apps', 'batch', 'storage.k8s.io'].includes(group)) return false;
  if (!WORKLOAD_KINDS.includes(kind)) return STORAGE_KINDS.includes(kind);
  const text = root.source.value.slice(root.start, root.end);
  return /[vV]olumeClaim|karpenter\.sh/.test(text) || QUORUM_IMAGES.some((image) => text.includes(image));
}

/** Whether Terraform code names an argument or a resource that takes user-data. */
export function mentionsUserData(code: string): boolean {
  return /user_data|custom_data|cloudinit_config/.test(code);
}

import type { Fix } from '../fix/change';
import type { BootPlan } from '../model/boot/plan';
import type { CommandStep } from '../model/boot/step';
import type { KubeadmConfig } from '../model/capi/kubeadm-config';
import type { ObjectScope } from '../model/objects/scope';
import type { Declarable } from '../model/files/declarations';
import type { BootFile } from '../model/files/file';
import type { NodeClass } from '../model/karpenter/node-class';
import type { Pool } from '../model/karpenter/pool';
import type { Workload } from '../model/karpenter/workload';
import type { KubeadmSettings } from '../model/kubeadm/settings';
import type { Resource } from '../model/objects/resource';
import type { UserData, UserDataPart } from '../model/files/user-data';
import type { ConfigFile } from '../model/written/config-file';
import type { Mapping } from '../syntax/yaml/nodes';
import type { Text } from '../text/text';
import type { Related } from '../wording/related';

export type Severity = 'error' | 'warning' | 'info';

export const SEVERITY_RANK: Readonly<Record<Severity, number>> = { info: 0, warning: 1, error: 2 };

export interface Finding {
  /** The word to mark. It must be in one of the files that the subject is made of. */
  readonly at: Text;
  /** What is wrong and what happens to the node, in the user's own values. */
  readonly message: string;
  /** What to do. */
  readonly help: string;
  /** If it is not the rule's. */
  readonly severity?: Severity;
  readonly related?: readonly Related[];
  /** The text that this mistake makes its reader misread. Other findings in it would only follow from this one. */
  readonly garbles?: Text | undefined;
  /** Best first. They are only worked out when someone asks. */
  readonly fixes?: () => readonly Fix[];
}

export interface Context {
  /** The file being linted. */
  readonly file: BootFile;
  /** The objects that can be deployed together with the subject. */
  readonly cluster: ObjectScope;
  /** What a `# bringup:` comment around `at` says, or else the configuration. `--kubernetes` counts as a comment. */
  declared(name: Declarable, at: Text, only?: 'comment'): string | undefined;
}

export interface CloudConfig {
  readonly root: Mapping;
  readonly part: UserDataPart;
  readonly userData: UserData;
  readonly plan: BootPlan;
}

/** What a rule can ask to see. */
export interface Subjects {
  file: BootFile;
  /** Also when it holds no cloud-config. */
  userData: UserData;
  cloudConfig: CloudConfig;
  /** Any Kubernetes object, and the kubeadm and kubelet documents that a plan writes. */
  resource: Resource;
  /** Karpenter's Provisioners and NodePools, its node classes for AWS, and the built-in kinds that make pods. */
  pool: Pool;
  nodeClass: NodeClass;
  workload: Workload;
  /** Partial ones too. */
  kubeadmConfig: KubeadmConfig;
  /** The settings of every plan, partial ones too, of a file of kubeadm's documents, and of a KubeOneCluster. */
  kubeadm: KubeadmSettings;
  /** Only plans that are not partial. */
  plan: BootPlan;
  /** Partial ones too. */
  anyPlan: BootPlan;
  /** What any plan writes for a program that we know, and such configuration that stands by itself. */
  writtenFile: ConfigFile;
  /** The commands of every plan, partial ones too. */
  command: { readonly step: CommandStep; readonly plan: BootPlan };
}

export type Checks = {
  readonly [K in keyof Subjects]?: (subject: Subjects[K], context: Context) => Iterable<Finding>;
};

/** One file named `example.yaml`, or several by name. */
export type Example = string | Readonly<Record<string, string>>;

export interface Rule {
  readonly id: string;
  /** The usual one; a finding may carry its own. */
  readonly severity: Severity;
  readonly docs: {
    /** One sentence. */
    readonly summary: string;
    /** Markdown: what happens on the node, and when the rule stays silent. */
    readonly why: string;
    readonly sources: readonly string[];
    /** Both run as tests. */
    readonly bad: Example;
    readonly good: Example;
  };
  /** One mistake gives one finding: this rule's are dropped where they overlap one of these rules', or `any`. */
  readonly yieldsTo?: readonly string[] | 'any';
  /** It is about how a first boot runs its commands, so it does not see provisioning scripts and Ansible tasks. */
  readonly bootOnly?: true;
  /** Only a file's first finding is shown, and its fixes apply to the others too. */
  readonly oncePerFile?: true;
  /** The same, among its infos that have one message. */
  readonly foldsInfos?: true;
  /** Its `command` check sees only these programs, since a file can have thousands of commands. */
  readonly programs?: readonly string[];
  /** The same, as a cheap test, where the name does not tell. */
  readonly commands?: (step: CommandStep) => boolean;
  /** Pure functions of the model. */
  readonly check: Checks;
}

export function exampleFiles(example: Example): Readonly<Record<string, string>> {
  return typeof example === 'string' ? { 'example.yaml': example } : example;
}

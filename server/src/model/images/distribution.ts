/** What a boot runs on: by its image, or else by what its own commands and keys show. */
import { DISTRIBUTIONS, type Family } from '../../facts/images';
import {
  FAMILY_OF_KEY,
  FAMILY_OF_PACKAGE,
  FAMILY_OF_PATH,
  familyOfProgram,
} from '../../facts/package-managers';
import { entryOf } from '../../syntax/yaml/read';
import { groupBy } from '../../util/collections';
import { memoize } from '../../util/lazy';
import type { BootPlan } from '../boot/plan';
import type { CommandStep } from '../boot/step';
import { fullerEvaluations } from '../files/evaluation';
import type { BootFile } from '../files/file';
import { imageOfHost } from './hosts';
import { imageOf, type ImageEvidence } from './image';
import type { System } from './names';

interface Mark {
  readonly distribution: string;
  readonly release?: string;
  /** By program, the arguments with which it works on no other distribution. */
  readonly commands: Readonly<Record<string, RegExp>>;
  /** cloud-init runs the modules of these keys on no other. */
  readonly keys?: readonly string[];
}

const UBUNTU_SOURCE = /\b(?:ppa:|universe|multiverse)/;
const UBUNTU_PRO_VERB = /^(?:attach|enable)\b/;

const MARKS: readonly Mark[] = [
  {
    distribution: 'Ubuntu',
    commands: {
      'add-apt-repository': UBUNTU_SOURCE,
      'apt-add-repository': UBUNTU_SOURCE,
      pro: UBUNTU_PRO_VERB,
      ua: UBUNTU_PRO_VERB,
    },
    keys: ['ubuntu_pro', 'ubuntu_advantage', 'drivers', 'fan', 'landscape'],
  },
  { distribution: 'Amazon Linux', release: '2', commands: { 'amazon-linux-extras': /./ } },
  {
    distribution: 'RHEL',
    commands: { 'subscription-manager': /^repos .*\brhel-/ },
    keys: ['rh_subscription'],
  },
];

export function familyOf(plan: BootPlan, evidence: ImageEvidence): Family | undefined {
  return systemOf(plan, evidence).distribution?.family ?? familyByTools(plan);
}

/** The family that Terraform's defaults choose, where this reading leaves the image open and they agree on one. */
export function defaultFamilyOf(file: BootFile): Family | undefined {
  const families = fullerEvaluations(file)
    .filter(({ usesDefaults }) => usesDefaults)
    .flatMap(({ contents }) => contents.userData.map(({ host }) => imageOfHost(host).distribution?.family));
  return new Set(families).size === 1 ? families[0] : undefined;
}

/** The distribution and its release, as far as they are known. Whether the image is stock is `imageOf`'s to say. */
export function systemOf(plan: BootPlan, evidence: ImageEvidence): System {
  const image = imageOf(plan, evidence);
  return image.distribution ? image : systemByMarks(plan);
}

const callsByProgram = memoize(({ commands }: BootPlan) =>
  groupBy(commands, ({ command }) => command.name ?? ''),
);

/** A plan that uses the tools of several families is written for any of them. */
const familiesByTools = memoize((plan: BootPlan): Family[] => {
  const byCommands = [...callsByProgram(plan).keys()].flatMap((program) => familyOfProgram(program) ?? []);
  const byKeys = [...FAMILY_OF_KEY].filter(([key]) => hasKey(plan, key)).map(([, family]) => family);
  const packages = plan.effects('install').map(({ effect }) => effect.name);
  const byPackages = FAMILY_OF_PACKAGE.filter(([names]) => packages.some((name) => names.test(name))).map(
    ([, family]) => family,
  );
  const paths = plan.effects('write').map(({ effect }) => effect.path);
  const byFiles = FAMILY_OF_PATH.filter(([pattern]) => paths.some((path) => pattern.test(path))).map(
    ([, family]) => family,
  );
  return [...new Set([...byCommands, ...byKeys, ...byPackages, ...byFiles])];
});

function familyByTools(plan: BootPlan): Family | undefined {
  const families = familiesByTools(plan);
  return families.length === 1 ? families[0] : undefined;
}

const systemByMarks = memoize((plan: BootPlan): System => {
  const calls = ([program, args]: [string, RegExp]): boolean =>
    callsByProgram(plan)
      .get(program)
      ?.some((step) => mustSucceed(step) && args.test(argumentsOf(step))) ?? false;
  const [mark, ...others] = MARKS.filter(
    ({ commands, keys = [] }) =>
      Object.entries(commands).some(calls) || keys.some((key) => hasKey(plan, key)),
  );
  const distribution = DISTRIBUTIONS.find(({ name }) => name === mark?.distribution);
  const isSole =
    others.length === 0 && familiesByTools(plan).every((family) => family === distribution?.family);
  return isSole ? { distribution, release: mark?.release } : {};
});

/** A command that is only tried, or only runs after a test, may be meant for another machine. */
function mustSucceed({ branch, command: { syntax } }: CommandStep): boolean {
  return !branch && !syntax.isCondition && syntax.followedBy?.operator !== '||';
}

function argumentsOf({ command }: CommandStep): string {
  return command.args.map(({ value }) => value).join(' ');
}

function hasKey(plan: BootPlan, key: string): boolean {
  return plan.userData?.parts.some(({ root }) => entryOf(root, key)) ?? false;
}

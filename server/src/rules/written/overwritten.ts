import { SHARED_FILES } from '../../facts/linux';
import type { EffectOf } from '../../model/boot/effects';
import type { BootPlan } from '../../model/boot/plan';
import { isBeforePhase, type Step } from '../../model/boot/step';
import { contentOf, mayBeHandledUnseen, versionsInForce, versionsOf } from '../../model/written/versions';
import type { Mapping } from '../../syntax/yaml/nodes';
import { booleanAt, get, isAbsent, isUnknown, stringAt } from '../../syntax/yaml/read';
import { hasHole, isHole, reveal } from '../../text/holes';
import type { Finding, Rule } from '../rule';

const WRITERS = ['echo', 'printf', 'cat', 'tee', 'mkdir', 'chmod', 'chown', 'modprobe'];
const APPEND = 'Append with >> or tee -a.';

const example = (second: string): string =>
  `#cloud-config\nwrite_files:\n  - path: /etc/app/a.env\n    content: A=1\n  - path: /etc/app/${second}\n    content: B=2\n`;

export const overwritten: Rule = {
  id: 'written/overwritten',
  severity: 'warning',
  docs: {
    summary: 'A write replaces content that is still needed.',
    why:
      'cloud-init writes the entries in order, and runs nothing between them. The rule is silent if the second ' +
      'appends or has the same content, if only one is deferred, and if they are in different lists or template branches. ' +
      'It also reports `>` or `tee` over what the commands just before wrote, and over a file such as `/etc/fstab`, whose ' +
      'own lines must stay, unless `manage_etc_hosts` writes them again.',
    sources: [],
    bad: example('a.env'),
    good: example('b.env'),
  },
  check: {
    *plan(plan) {
      yield* replacedSharedFiles(plan);
      yield* replacedByCommands(plan);
      // Cluster API refuses a repeated path, which schema/conflicting-keys reports.
      if (plan.userData) yield* replacedByEntries(plan);
    },
  },
};

function writtenTwice({ files }: BootPlan): string[] {
  const isWrittenTwice = (path: string): boolean =>
    files.changesTo(path).some(({ effect }, index) => index > 0 && effect.type === 'write');
  return files.paths().filter((path) => isWrittenTwice(path) && !hasHole(path));
}

function* replacedSharedFiles(plan: BootPlan): Generator<Finding> {
  for (const { path, kept, what } of SHARED_FILES) {
    for (const version of versionsInForce(plan, path)) {
      const { append, at, entry } = version.first.effect;
      if (append || (entry && mayAppendOrWait(entry))) continue;
      if (path === '/etc/hosts' && mayRenderHostsAfter(plan, version.first.step)) continue;
      const content = contentOf(plan, version)?.value;
      // Whoever empties the file means to lose its lines.
      if (!content?.trim() || kept.test(content) || mayBeHandledUnseen(plan, version)) continue;
      // A hole may stand for whole lines, or for the file's old content.
      if (content.split('\n').some((line) => isHole(line.trim()) || reveal(line).includes(path))) continue;
      yield {
        at,
        message: `This replaces all of ${path}, so the image's lines for ${what} are lost.`,
        help: entry ? 'Add append: true.' : APPEND,
      };
    }
  }
}

/** `manage_etc_hosts` renders the whole file once the disks are mounted. With `localhost` it only adds the host's own name. */
function mayRenderHostsAfter({ userData }: BootPlan, { phase }: Step): boolean {
  const renders = (root: Mapping | undefined): boolean =>
    !isAbsent(root, 'manage_etc_hosts') &&
    booleanAt(root, 'manage_etc_hosts') !== false &&
    stringAt(root, 'manage_etc_hosts') !== 'localhost';
  return isBeforePhase(phase, 'mounts') && (userData?.parts.some(({ root }) => renders(root)) ?? false);
}

function* replacedByEntries(plan: BootPlan): Generator<Finding> {
  for (const path of writtenTwice(plan)) {
    for (const { first, end } of versionsOf(plan, path)) {
      if (end?.effect.type !== 'write' || end.step.phase !== first.step.phase) continue;
      const [lost, kept] = [first.effect, end.effect];
      if (mayAppendOrWait(lost.entry) || mayAppendOrWait(kept.entry) || !standTogether(lost, kept)) continue;
      if (!lost.content?.value.trim() || lost.content.value === kept.content?.value) continue;
      yield {
        at: kept.at,
        message: `An earlier entry writes ${path} too, and this one replaces its content before anything reads it.`,
        help: 'Remove one, correct the path, or add append: true.',
        related: [{ at: lost.at, message: 'The earlier entry' }],
      };
    }
  }
}

/** They are two entries of one list, in one file and one template branch. */
function standTogether(one: EffectOf<'write'>, other: EffectOf<'write'>): boolean {
  // A template's loop may repeat an entry only because its items are unknown.
  const isRepeat = one.at.span().start === other.at.span().start;
  return (
    !isRepeat &&
    one.entry?.parent === other.entry?.parent &&
    one.at.file === other.at.file &&
    one.at.branch() === other.at.branch()
  );
}

function* replacedByCommands(plan: BootPlan): Generator<Finding> {
  for (const path of writtenTwice(plan)) {
    if (!path.startsWith('/etc/')) continue;
    for (const { first, changes, end } of versionsOf(plan, path)) {
      if (end?.effect.type !== 'write' || !end.step.command || end.effect.copyOf !== undefined) continue;
      const [lost, kept] = [first.effect.content?.value.trim(), end.effect.content?.value];
      if (!lost || kept === undefined || kept.includes(lost) || first.step.branch !== end.step.branch) {
        continue;
      }
      if (isNewVersion(lost, kept)) continue;
      const between = plan.steps.slice((changes.at(-1) ?? first).step.index + 1, end.step.index + 1);
      if (first.step.phase !== end.step.phase || !between.every(onlyWrites)) continue;
      yield {
        at: end.effect.at,
        message: `An earlier command writes ${path} too, and this one replaces its content before anything reads it.`,
        help: APPEND,
        related: [{ at: first.effect.at, message: 'The earlier command' }],
      };
    }
  }
}

/** Both start with one section, so the second is meant to replace the first. */
function isNewVersion(lost: string, kept: string): boolean {
  const [section] = /^\[.+\]\n/.exec(lost) ?? [];
  return section !== undefined && kept.trimStart().startsWith(section);
}

function onlyWrites({ command, effects }: Step): boolean {
  return WRITERS.includes(command?.name ?? '') && effects.every(({ type }) => type !== 'read');
}

function mayAppendOrWait(entry: Mapping | undefined): boolean {
  return !entry || entry.open || ['append', 'defer'].some((key) => isUnknown(get(entry, key)));
}

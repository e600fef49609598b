import { isTaskList } from '../../model/ansible/tasks';
import { sedCall } from '../../model/boot/commands/files';
import type { BootPlan } from '../../model/boot/plan';
import { variablesSetBy } from '../../model/boot/query/unset-variables';
import { listFormOf, type CommandStep } from '../../model/boot/step';
import type { Word } from '../../syntax/shell/types';
import type { Text } from '../../text/text';
import { memoize } from '../../util/lazy';
import type { Finding, Rule } from '../rule';

// prettier-ignore
const TAKES_PATHS = ['cp', 'mv', 'rm', 'chmod', 'chown', 'mkdir', 'cd', 'cat', 'ln', 'install', 'tee', 'source'];
/** Nothing that reads these knows the shell's variables. */
const PLAIN_DATA =
  /\.(?:ya?ml|toml|json|list|repo)$|^\/etc\/(?:hosts|hostname|fstab|resolv\.conf|default\/kubelet)$/;
/** Compose fills in variables, whoever starts it. */
const COMPOSE_FILE = /compose[^/]*$/;
/** Whoever reads the file expands these: a shell, or dnf. */
const READERS_VARIABLES = ['PATH', 'basearch', 'releasever'];
const FILLS_IN = /^(?:envsubst|eval|clusterctl|flux|(?:docker-)?compose)$/;
const VARIABLE = /(?<![\\$])\$(?:[A-Za-z_]\w+|\{\w+\})/g;

const example = (path: string): string => `#cloud-config\nruncmd:\n  - chmod 600 ${path}\n`;

export const quotedExpansion: Rule = {
  id: 'shell/quoted-expansion',
  severity: 'warning',
  docs: {
    summary: 'Quotes keep the shell from expanding a `*`, a `~` or a variable.',
    why:
      'In any quotes, `*` and `~` are plain characters of a path. In single quotes, and in a here-document with a quoted ' +
      "delimiter, so is `$NAME`. The rule reports the script's own variables where they end up in sed's replacement, or " +
      'in a file of plain data. It is silent if something may fill them in later.',
    sources: [],
    bad: example('"/etc/ssh/*_key"'),
    good: example('/etc/ssh/*_key'),
  },
  yieldsTo: 'any',
  commands: ({ command: { args, stdin } }) =>
    stdin !== undefined || args.some(({ value }) => /[*~$]/.test(value)),
  check: {
    *command({ step, plan }) {
      const { command } = step;
      if (listFormOf(command) || command.script.syntax.error) return;
      // Ansible's command module expands ~ by itself.
      if (!isTaskList(plan) && TAKES_PATHS.includes(command.name ?? '')) {
        yield* command.args.flatMap(quotedPath);
      }
      for (const text of outputsOf(step, plan)) yield* literalVariable(text, step, plan);
    },
  },
};

function quotedPath({ source: at, value }: Word): Finding[] {
  const hasGlob =
    /^(["'])[^"'`({]*\*[^"']*\1$/.test(at.value.replace(/\$\{\w+\}/g, '')) && value.includes('*');
  const character = /^["']~\//.test(at.value) ? '~' : hasGlob && '*';
  const message = `In quotes ${character} is not expanded, so ${value} is taken as it is written.`;
  return character ? [{ at, message, help: 'Move it out of the quotes.' }] : [];
}

/** The texts that it puts into a file for good. */
function outputsOf({ command, effects }: CommandStep, plan: BootPlan): Text[] {
  if (command.name === 'sed') {
    const { scripts, paths } = sedCall(command);
    if (paths.some(({ value }) => /\.(?:sh|service)\b|rc$|profile|grub|\/s?bin\//.test(value))) return [];
    return scripts.flatMap((script) => {
      const upToReplacement = /^s([/|#@])(?:\\.|(?!\1)[^\\])*\1/.exec(script.value)?.[0];
      // A file in which the pattern finds a variable has variables of its own.
      return upToReplacement && !upToReplacement.includes('\\$') ? script.slice(upToReplacement.length) : [];
    });
  }
  return effects.flatMap((effect) => {
    if (effect.type !== 'write' || effect.copyOf !== undefined || !PLAIN_DATA.test(effect.path)) return [];
    if (COMPOSE_FILE.test(effect.path)) return [];
    const isFinal = plan.files.changesTo(effect.path).at(-1)?.effect.type === 'write';
    return isFinal && effect.content ? effect.content : [];
  });
}

function literalVariable(text: Text, { command }: CommandStep, plan: BootPlan): Finding[] {
  const at = text.findAll(VARIABLE).find(({ value }) => {
    const name = value.replace(/\W/g, '');
    // A text that also has the bare name defines the variable itself, unless sed sets a key of that name.
    const rest = command.name === 'sed' ? text.value.replace(`${name}=$`, () => '$') : text.value;
    const isOwn = new RegExp(String.raw`(?<![$\w]|\$\{)${name}\b`).test(rest);
    const isEscaped = command.script.syntax.text.value.includes(`\\${value}`);
    return (
      variablesSetBy(command.script.syntax).has(name) &&
      !READERS_VARIABLES.includes(name) &&
      !isOwn &&
      !isEscaped
    );
  });
  if (!at || fillsInLater(plan)) return [];
  const message = `The quotes keep ${at.value} from being expanded, so its name is written in place of its value.`;
  return [{ at, message, help: 'Use double quotes, or for a here-document a delimiter without quotes.' }];
}

const fillsInLater = memoize(({ commands }: BootPlan) =>
  commands.some(
    ({ command: { name = '', args } }) =>
      FILLS_IN.test(name) ||
      args[0]?.value === 'compose' ||
      (name === 'sed' && args.some(({ value }) => /^s.(?:\$\{|\[\$\])/.test(value))),
  ),
);

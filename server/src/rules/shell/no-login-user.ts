import type { BootPlan } from '../../model/boot/plan';
import { mayExpand, switchesUser } from '../../model/boot/query/environment';
import { guardsOf } from '../../model/boot/query/flow';
import { callChain, type CommandStep } from '../../model/boot/step';
import type { Guard, Word } from '../../syntax/shell/types';
import type { Text } from '../../text/text';
import type { Rule } from '../rule';

const LOGIN_VARIABLES = ['USER', 'LOGNAME', 'SUDO_USER'];
const OWN_ACCOUNT = /(?:\$\(|`)(?:whoami|id -un?)[)`]/;
const LOOKS_AT_NODE = /^(?:command -v|which|(?:\[\[?|test)(?: !)? -[defx]) [\w/.-]+(?: \]\]?)?$/;
const JOINS_GROUP = ['usermod', 'gpasswd', 'adduser'];

const example = (user: string): string => `#cloud-config\nruncmd:\n  - usermod -aG adm ${user}\n`;

export const noLoginUser: Rule = {
  id: 'shell/no-login-user',
  severity: 'warning',
  docs: {
    summary: 'A boot command takes `$USER` or `whoami` for the person who will log in.',
    why:
      'Boot commands run as root with no login, so `$USER` is empty or `root`. A line from a guide then adds nobody ' +
      "to a group, or gives a user's kubeconfig to root. The rule reports group changes, and paths under `/home`.",
    sources: [],
    bad: example('$USER'),
    good: example('ubuntu'),
  },
  bootOnly: true,
  commands: ({ command: { name = '', args } }) =>
    JOINS_GROUP.includes(name) || args.some(({ value }) => value.startsWith('/home/')),
  check: {
    *command({ step, plan }) {
      const { name = '', args, functionCall, script } = step.command;
      const caller = functionCall ?? script.caller;
      if (
        step.branch &&
        !callChain(step).every(({ command }) => guardsOf(command.syntax).every(looksAtNode))
      ) {
        return;
      }
      if (caller && switchesUser(caller)) return;
      const inHome = args.filter(({ value }) => value.startsWith('/home/'));
      const namesAccount = JOINS_GROUP.includes(name) || (name === 'chown' && inHome.length > 0);
      const at = (namesAccount ? args : inHome).map((word) => loginUserIn(word, step, plan)).find(Boolean);
      if (!at) return;
      yield {
        at,
        message: `Nobody is logged in at boot, so ${at.value} is ${OWN_ACCOUNT.test(at.value) ? 'root' : 'empty or root'}, and not the user that ${name} is meant for.`,
        help: "Write the user's name.",
      };
    },
  },
};

/** Any other test may tell a run by hand from the boot. */
function looksAtNode({ commands }: Guard): boolean {
  return commands.every(({ words }) => LOOKS_AT_NODE.test(words.map(({ source }) => source.value).join(' ')));
}

function loginUserIn({ expansions, source }: Word, step: CommandStep, plan: BootPlan): Text | undefined {
  const variable = expansions.find(
    ({ name, hasDefault }) => LOGIN_VARIABLES.includes(name) && !hasDefault && !mayExpand(plan, step, name),
  );
  return variable?.at ?? source.find(OWN_ACCOUNT);
}

import { insertAfter, insertBefore, type Change } from '../../fix/change';
import { listFormOf, type Command } from '../../model/boot/step';
import type { Word } from '../../syntax/shell/types';
import { hasHole } from '../../text/holes';
import type { Text } from '../../text/text';
import type { Finding, Rule } from '../rule';

const GLUED_OPERATOR = /(?<=^(?:"[^"]+"|\$\w+|\$\{\w+\}|\$\([^()]+\)))[!=]?=(?=.)/;

export const brokenTest: Rule = {
  id: 'shell/broken-test',
  severity: 'error',
  docs: {
    summary: 'A test in brackets gives the same answer whatever it asks.',
    why:
      '`[` is a command, and `]` and each operator are its arguments. Without a space at a bracket the test fails ' +
      'whatever it asks. Without spaces around `=` it sees one word, and is always true. So is `-n` with an empty variable ' +
      'that has no quotes. `>` is a redirection there, and `-eq` takes only whole numbers.',
    sources: ['SC1020', 'SC1035', 'SC2077'].map((code) => `https://www.shellcheck.net/wiki/${code}`),
    bad: '#cloud-config\nruncmd:\n  - if [ -e /dev/vdb]; then echo found; fi\n',
    good: '#cloud-config\nruncmd:\n  - if [ -e /dev/vdb ]; then echo found; fi\n',
  },
  commands: ({ command }) => command.name === '[[' || command.nameWord?.value.startsWith('[') === true,
  check: {
    *command({ step: { command } }) {
      const { nameWord, args, syntax, script } = command;
      if (syntax.keyword === '[[') yield* gluedOperator(args);
      if (!nameWord || listFormOf(command) || script.syntax.error) return;
      const last = args.at(-1) ?? nameWord;
      const opener = nameWord.source.find(/^\[\[?(?=[-!"$])/);
      if (opener && (syntax.isCondition || syntax.followedBy)) {
        const message = `With no space after "${opener.value}" the shell finds no such command, so the test is always false.`;
        yield spacing(nameWord.source, message, [insertAfter(opener, ' ')]);
      } else if (nameWord.value !== '[') {
        return;
      } else if (last.value !== ']' && last.value.endsWith(']')) {
        const message = 'With no space before "]" the test fails, so it is always false.';
        yield spacing(last.source, message, [insertAfter(last.source, ' ', last.source.length - 1)]);
      } else if (last.value !== ']' && !hasHole(last.value.slice(-1))) {
        yield {
          at: nameWord.source,
          message: 'This "[" has no "]" in the same command, so the test is always false.',
          help: 'Close each test before && or ||, as in [ a ] && [ b ].',
        };
      } else {
        yield* gluedOperator(args.slice(0, -1));
        yield* wrongOperands(command, args.slice(0, -1));
      }
    },
  },
};

function* gluedOperator([word, ...others]: readonly Word[]): Generator<Finding> {
  const operator = others.length === 0 ? word?.source.find(GLUED_OPERATOR) : undefined;
  if (!operator) return;
  const message = `With no spaces around "${operator.value}" the test sees one word, so it is always true.`;
  yield spacing(operator, message, [insertBefore(operator, ' '), insertAfter(operator, ' ')]);
}

function* wrongOperands({ syntax, script }: Command, words: readonly Word[]): Generator<Finding> {
  const [first, second, third] = words;
  const written = script.syntax.text.slice(syntax.start, syntax.end);
  const redirection = written.find(/(?<= )[<>]=?(?= [^\]]+ \]$)/);
  if (redirection && syntax.redirects.some(({ inherited }) => !inherited)) {
    const message = `In single brackets ${redirection.value} is a redirection, so the test compares nothing.`;
    yield { at: redirection, message, help: 'Use -lt, -le, -gt or -ge.' };
  } else if (first?.value === '-n' && second && !third && /^\$(?:\w+|\{\w+\})$/.test(second.source.value)) {
    const at = second.source;
    yield {
      at,
      severity: 'warning',
      message: `Without quotes an empty ${at.value} leaves only -n, so the test is true then too.`,
      help: 'Put it into double quotes.',
      fixes: () => [
        { title: 'Add quotes', safe: false, changes: [insertBefore(at, '"'), insertAfter(at, '"')] },
      ],
    };
  } else if (second && /^-(?:eq|ne|[lg][te])$/.test(second.value)) {
    // A word in capitals may be a placeholder.
    const text = [first, third].find((word) =>
      /^["']?(?:[A-Z]?[a-z][\w.-]*|\d+\.[\d.]+)["']?$/.test(word?.source.value ?? ''),
    );
    if (!text) return;
    const message = `${second.value} compares whole numbers and ${text.value} is none, so the test is always false.`;
    yield { at: second.source, message, help: 'Compare strings with = or !=.' };
  }
}

function spacing(at: Text, message: string, changes: Change[]): Finding {
  return {
    at,
    message,
    help: 'Put spaces between the brackets, the operands and the operator.',
    fixes: () => [{ title: 'Add the missing space', safe: false, changes }],
  };
}

import { setValue } from '../../fix/yaml';
import { itemAt } from '../../model/boot/command-list';
import { itemsOf, placeOf, scalarAt } from '../../syntax/yaml/read';
import type { Rule } from '../rule';

export const listCommandShellSyntax: Rule = {
  id: 'cloud-init/list-command-shell-syntax',
  severity: 'error',
  docs: {
    summary: 'A list-form command holds shell syntax.',
    why: 'cloud-init quotes every element, so an operator is a plain argument and a whole line is one program name.',
    sources: ['https://github.com/canonical/cloud-init/pull/1498'],
    bad: '#cloud-config\nruncmd:\n  - [date, ">", /run/booted]\n',
    good: '#cloud-config\nruncmd:\n  - date > /run/booted\n',
  },
  check: {
    *command({ step: { command }, plan }) {
      const item = command.script.list && itemAt(command.script.list, command.syntax.start)?.node;
      if (!item || plan.config) return;
      const elements = itemsOf(item);
      const words = elements.map((element) => scalarAt(element)?.value ?? '');
      const takesOperators = /^(?:sed|awk|[ef]?grep|find|cut|tr|sort|test|expr|eval|ssh)$/.test(
        command.name ?? '',
      );
      const isSyntax = (word: string, index: number): boolean =>
        index === 0 ? /^\w+=|^[\w-]+ /.test(word) : !takesOperators && OPERATOR.test(word);
      const culprit = elements[words.findIndex(isSyntax)];
      if (!culprit) return;
      const line = words.map((word, index) => (isSyntax(word, index) ? word : shellWord(word))).join(' ');
      yield {
        at: placeOf(culprit),
        message: `cloud-init quotes each element of a list, so the shell takes ${placeOf(culprit).value} for one plain word.`,
        help: 'Write the command as one string.',
        fixes: () =>
          words.includes('') || words[0]?.startsWith('-')
            ? []
            : [{ title: 'Rewrite as a string', safe: false, changes: [setValue(item, line)] }],
      };
    },
  },
};

const OPERATOR = /^(?:\|\|?|>>?|<|&&|2>&1)$/;

function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

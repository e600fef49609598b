import type { BootFile } from '../../model/file';
import type { Node } from '../../syntax/yaml/nodes';
import { placeOf } from '../../syntax/yaml/read';
import { scalarType } from '../../syntax/yaml/scalar-types';
import { isHole } from '../../text/holes';
import { memoize } from '../../text/lazy';
import { lineEnd } from '../../text/lines';
import type { Text } from '../../text/text';
import type { Rule } from '../rule';
import { commandLineAt, quoteCommand } from '../shared/command-lines';

const KEY_COLON = /:(?: |$)/;

export const commandNotString: Rule = {
  id: 'cloud-init/command-not-string',
  severity: 'error',
  docs: {
    summary: 'YAML reads a command as a mapping, a boolean or a number.',
    why:
      'A colon and a space make an unquoted item a mapping, even inside shell quotes. cloud-init then writes no ' +
      'script, so none of the commands in that list run; Cluster API rejects the object. The rule is silent on ' +
      'quoted items, block scalars, and a colon with no space after it.',
    sources: ['https://github.com/canonical/cloud-init/issues/3117'],
    bad: '#cloud-config\nruncmd:\n  - echo "role: worker" > /etc/node.yaml\n',
    good: `#cloud-config\nruncmd:\n  - 'echo "role: worker" > /etc/node.yaml'\n`,
  },
  check: {
    *anyPlan({ scripts, config }, { file }) {
      for (const { key, node } of scripts.flatMap(({ list }) => list ?? [])) {
        for (const item of node.items) {
          const unparsable = unparsableLine(item, file);
          const type = unparsable ? 'mapping' : wrongTypeOf(item);
          if (!type) continue;
          const line = unparsable ?? writtenLine(item);
          const whenParsed = config ? 'the API server rejects this object' : `nothing in ${key} runs`;
          yield {
            at: line ?? placeOf(item),
            message: unparsable
              ? 'YAML takes ": " in this command for the end of a key, so the whole document cannot be loaded.'
              : `YAML reads this command as a ${type}, so ${whenParsed}.`,
            help: 'Put YAML quotes around the whole command, or make it a block scalar.',
            fixes: () =>
              line ? [{ title: 'Quote the command', safe: true, changes: [quoteCommand(line)] }] : [],
          };
        }
      }
    },
  },
};

function wrongTypeOf(item: Node): string | undefined {
  if (item.kind === 'sequence') return undefined;
  if (item.kind === 'mapping') {
    const outsideTemplates = placeOf(item).value.replace(/\{\{.*?\}\}|\$\{[^}]*\?[^}]*\}/g, '');
    return KEY_COLON.test(outsideTemplates) || /^\{(?!\{)/.test(outsideTemplates) ? 'mapping' : undefined;
  }
  const type = scalarType(item);
  if (type === 'integer' || type === 'float') return 'number';
  return type === 'boolean' || type === 'timestamp' ? type : undefined;
}

/** Nothing for an item of several lines. */
function writtenLine({ source, start, end, parent }: Node): Text | undefined {
  if (end > lineEnd(source.value, start)) return undefined;
  return parent?.flow ? source.slice(start, end) : commandLineAt(source, start);
}

const brokenTexts = memoize(({ documents }: BootFile): Text[] =>
  documents.filter(({ document }) => document.error).map(({ document }) => document.text),
);

/** The parser reads past a line that breaks the document by making it a hole. */
function unparsableLine(item: Node, file: BootFile): Text | undefined {
  if (item.kind !== 'scalar' || item.style !== 'plain' || !isHole(item.value)) return undefined;
  for (const text of brokenTexts(file)) {
    const start = placeOf(item).offsetIn(text);
    const line = start === undefined ? undefined : commandLineAt(text, start);
    if (line && !/^["'[{]/.test(line.value) && KEY_COLON.test(line.value)) return line;
  }
  return undefined;
}

import type { Fix } from '../../fix/change';
import { itemAsWritten } from '../../fix/values';
import { insertItems, removeEntries } from '../../fix/yaml';
import type { Entry, Node } from '../../syntax/yaml/nodes';
import { itemsOf, placeOf, walk } from '../../syntax/yaml/read';
import { hasHole } from '../../text/holes';
import type { Rule } from '../rule';

export const duplicateKey: Rule = {
  id: 'cloud-init/duplicate-key',
  severity: 'error',
  docs: {
    summary: 'A mapping has the same key twice.',
    why: 'The earlier value is dropped without a word. The rule is silent on keys in separate template branches and on merged keys.',
    sources: ['https://github.com/coreos/docs/issues/410'],
    bad: '#cloud-config\nruncmd:\n  - sync\nruncmd:\n  - date\n',
    good: '#cloud-config\nruncmd:\n  - sync\n  - date\n',
  },
  check: {
    *cloudConfig({ root }) {
      for (const [earlier, later] of repeatsIn(root)) {
        const isSame = contentOf(earlier.value) === contentOf(later.value);
        yield {
          at: placeOf(later.key),
          severity: isSame ? 'info' : 'error',
          message: `"${later.name}" is set twice${isSame ? ' to the same value' : ', so cloud-init drops the earlier value'}.`,
          help: 'Keep one key, with all that it should hold.',
          related: [{ at: placeOf(earlier.key), message: 'The earlier one' }],
          fixes: () =>
            isSame
              ? [{ title: 'Remove the repeat', safe: false, changes: [removeEntries([later])] }]
              : joining(earlier, later),
        };
      }
    },
  },
};

function repeatsIn(root: Node): [Entry, Entry][] {
  const repeats: [Entry, Entry][] = [];
  walk(root, (node) => {
    if (node.kind !== 'mapping') return;
    const seen = new Map<string, Entry>();
    for (const entry of node.written) {
      if (entry.key.kind !== 'scalar' || entry.name === '<<' || hasHole(entry.name)) continue;
      const earlier = seen.get(entry.name);
      if (
        earlier &&
        (branchOf(entry).startsWith(branchOf(earlier)) || branchOf(earlier).startsWith(branchOf(entry)))
      )
        repeats.push([earlier, entry]);
      seen.set(entry.name, entry);
    }
  });
  return repeats;
}

function branchOf({ key }: Entry): string {
  return key.source.branch(key.start);
}

function contentOf(node: Node): string {
  if (node.kind === 'scalar') return JSON.stringify(node.value);
  if (node.kind === 'sequence') return `[${node.items.map(contentOf).join()}]`;
  return `{${node.entries
    .map(({ name, value }) => `${name}:${contentOf(value)}`)
    .sort()
    .join()}}`;
}

/** Comment lines between the items would be lost, and an alias could move above its anchor. */
function joining(earlier: Entry, later: Entry): Fix[] {
  const last = itemsOf(earlier.value).at(-1);
  const items = itemsOf(later.value);
  const written = later.key.source.value.slice(later.key.end, later.value.end);
  const isMovable = !/^:\s*[#&]|^ {0,4}#|\s\*\w/m.test(written) && !earlier.value.alias && !later.value.alias;
  if (!last || items.length === 0 || !isMovable || branchOf(earlier) !== branchOf(later)) return [];
  return [
    {
      title: 'Join the lists',
      safe: false,
      changes: [insertItems(last, 'after', items.map(itemAsWritten)), removeEntries([later])],
    },
  ];
}

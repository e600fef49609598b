import { addEntries } from '../../fix/yaml';
import type { Entry } from '../../syntax/yaml/nodes';
import { entriesOf, isAbsent, itemsOf, placeOf } from '../../syntax/yaml/read';
import type { Rule } from '../rule';

export const mimePartOverrides: Rule = {
  id: 'cloud-init/mime-part-overrides',
  severity: 'warning',
  docs: {
    summary: 'A later MIME part replaces a list of an earlier one.',
    why: 'Lists are joined only if the later part asks for it, with `merge_how` or a `Merge-Type` header.',
    sources: ['https://github.com/canonical/cloud-init/issues/5533'],
    bad: 'MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/cloud-config\n\nruncmd: [sync]\n--b\nContent-Type: text/cloud-config\n\nruncmd: [date]\n--b--\n',
    good: 'MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/cloud-config\n\nruncmd: [sync]\n--b\nContent-Type: text/cloud-config\n\nmerge_how: list(append)+dict(no_replace,recurse_list)+str()\nruncmd: [date]\n--b--\n',
  },
  check: {
    *userData({ parts }) {
      const lists = new Map<string, Entry>();
      for (const { root, mime } of parts) {
        const hasHeader = ['merge-type', 'x-merge-type'].some((name) => mime?.headers.has(name));
        const replaces = !hasHeader && isAbsent(root, 'merge_how') && isAbsent(root, 'merge_type');
        for (const entry of entriesOf(root).filter(({ value }) => itemsOf(value).length > 0)) {
          const earlier = lists.get(entry.name);
          lists.set(entry.name, entry);
          if (!root || !earlier || !replaces) continue;
          yield {
            at: placeOf(entry.key),
            message: `This ${entry.name} replaces that of an earlier part, whose items are dropped.`,
            help: 'Add merge_how to this part.',
            related: [{ at: placeOf(earlier.key), message: 'The list that is dropped' }],
            fixes: () => [
              {
                title: 'Append to earlier lists',
                safe: false,
                changes: [
                  addEntries(root, { merge_how: 'list(append)+dict(no_replace,recurse_list)+str()' }),
                ],
              },
            ],
          };
        }
      }
    },
  },
};

import { replaceText } from '../../fix/change';
import type { Scalar } from '../../syntax/yaml/nodes';
import { scalarAt } from '../../syntax/yaml/read';
import type { Text } from '../../text/text';
import { writing } from '../examples/written-files';
import type { Rule } from '../rule';

/** Lines that mean something else with text after them, and what the next line must start with to show that. */
const WHOLE_LINES = [
  { line: /^#! ?\/.*$/, next: /^[^-]/, outcome: 'the #! line holds the commands, and they do not run' },
  { line: /^-----BEGIN [A-Z ]+-----$/, next: /./, outcome: 'the key or certificate cannot be read' },
  { line: /^\[[A-Za-z][^\]]*\]$/, next: /^[\w.-]+ *=/, outcome: 'the section has no settings' },
  { line: /^\w+(?:\.[\w-]+)+ *=/, next: /^\w+(?:\.[\w-]+)+ *=/, outcome: 'two settings become one' },
  { line: /^[\w-]+: \S+$/, next: /^[\w-]+:(?: |$)/, outcome: 'two settings become one' },
] as const;

/** Kernel parameters must be on one line, and prose may be. */
const MAY_BE_ONE_LINE = /cmdline|\/(?:motd|issue)[^/]*$|\.(?:txt|md)$/;

const example = writing(
  '/etc/sysctl.d/k8s.conf',
  'net.ipv4.ip_forward = 1\nvm.swappiness = 0',
  'sysctl --system',
);

export const foldedLines: Rule = {
  id: 'yaml/folded-lines',
  severity: 'error',
  docs: {
    summary: 'YAML joins lines of a written file that must stay apart.',
    why:
      'Only `|` keeps the lines of a text. After `>`, or with no sign, each line break between two lines becomes a ' +
      'space. The rule reports that where the lines show that they stand alone: a `#!` line, the start of a PEM ' +
      "block, a section header, or two settings. It is silent on the kernel's command line, and on prose.",
    sources: [],
    bad: example.replace('|', '>'),
    good: example,
  },
  check: {
    *anyPlan(plan) {
      for (const { effect } of plan.effects('write')) {
        const content = scalarAt(effect.entry, 'content');
        if (!content || content.style === 'literal' || MAY_BE_ONE_LINE.test(effect.path)) continue;
        const written = content.source.slice(content.start, content.end);
        const joined = firstJoined(written, content);
        if (!joined) continue;
        const sign = content.style === 'folded' ? written.find(/^>/) : undefined;
        yield {
          at: joined.at,
          message: `YAML joins this line to the one above, so in ${effect.path} ${joined.outcome}.`,
          help: 'Start the content with "|", which keeps its lines.',
          garbles: written,
          fixes: () =>
            sign
              ? [{ title: 'Keep the lines with "|"', safe: false, changes: [replaceText(sign, '|')] }]
              : [],
        };
      }
    },
  },
};

function firstJoined(written: Text, { value }: Scalar): { at: Text; outcome: string } | undefined {
  const lines = written.split('\n').map((line) => line.trim());
  for (const [index, at] of lines.entries()) {
    const above = lines[index - 1]?.value ?? '';
    const kind = WHOLE_LINES.find(({ line, next }) => line.test(above) && next.test(at.value));
    if (kind && value.includes(`${above} ${at.value}`)) return { at, outcome: kind.outcome };
  }
  return undefined;
}

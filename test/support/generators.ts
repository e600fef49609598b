import fc from 'fast-check';
import { readFixtures } from './fixtures';

/** Seeded, so that a failure repeats. `BRINGUP_FUZZ=50` makes a run fifty times as long. */
export function seeded(numRuns: number) {
  return { seed: 20261225, numRuns: numRuns * Number(process.env.BRINGUP_FUZZ ?? 1) };
}

export const fixtureCases = readFixtures().flatMap(({ topic, cases }) =>
  cases.map((fixture) => ({ ...fixture, topic })),
);

const AWKWARD_TEXT = [
  ...[
    '${',
    '}',
    '$${',
    '%{ if a }',
    '%{ else }',
    '%{ endif }',
    '{{',
    '}}',
    '{{- end }}',
    '{{ else }}',
    '{% if a %}',
  ],
  ...[
    '{% raw %}',
    '{% endif %}',
    '{#',
    '"',
    "'",
    '`',
    '\\',
    '\n',
    '\r',
    '\t',
    '\n---\n',
    ': ',
    '- ',
    '[',
    '{',
    ' #',
  ],
  ...[
    '&a ',
    '*a',
    '<<: ',
    '|',
    '>-',
    '<<EOF\n',
    '$(',
    '&&',
    '--//\n',
    'Content-Type: ',
    '\0',
    '\u00a0',
    '🚀',
    '\uf7a1',
  ],
];

const mutation = fc.record({
  at: fc.double({ min: 0, max: 1, noNaN: true }),
  remove: fc.constantFrom(0, 0, 1, 3, 20, 10_000),
  insert: fc.constantFrom('', ...AWKWARD_TEXT),
});

/** A fixture's files after a few random edits to one of them. */
export const mutatedFiles = fc
  .tuple(fc.constantFrom(...fixtureCases), fc.nat(), fc.array(mutation, { minLength: 1, maxLength: 4 }))
  .map(([{ files }, pick, mutations]) => {
    const names = Object.keys(files);
    const name = names[pick % names.length];
    let content = files[name];
    for (const { at, remove, insert } of mutations) {
      const offset = Math.floor(at * content.length);
      content = content.slice(0, offset) + insert + content.slice(offset + remove);
    }
    return { ...files, [name]: content };
  });

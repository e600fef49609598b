import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { explain } from '../../server/src/engine/explain';

/** A fixture file has `## name` sections, each with small logs that blank lines separate. */
function read(file: string) {
  const sections = readFileSync(join(__dirname, 'fixtures', file), 'utf8')
    .split(/^## /m)
    .slice(1);
  return new Map(
    sections.map((section) => {
      const endOfName = section.indexOf('\n');
      return [
        section.slice(0, endOfName),
        section
          .slice(endOfName + 1)
          .trimEnd()
          .split('\n\n'),
      ];
    }),
  );
}

export const CAUSE_LOGS = read('causes.txt');
export const SYMPTOM_LOGS = read('symptoms.txt');
export const HARMLESS_LOGS = read('harmless.txt');

export const explainLines = (...lines: string[]) => explain([{ name: 'node.log', text: lines.join('\n') }]);

/** The first fixture of a cause or symptom. */
export const logOf = (id: string) => (CAUSE_LOGS.get(id) ?? SYMPTOM_LOGS.get(id))![0];

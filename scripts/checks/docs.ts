// The generated pages are up to date, and every rule that a log cause names exists.
import { readFileSync } from 'node:fs';
import { relative } from 'node:path';
import { logCatalogue } from '../../server/src/engine/explain';
import { rulesMatching } from '../../server/src/engine/rule-list';
import { referencePages } from '../lib/reference';

const pages = Object.entries(referencePages());
const faults = [
  ...pages
    .filter(([path, content]) => readFileSync(path, 'utf8').replaceAll('\r\n', '\n') !== content)
    .map(([path]) => `${relative('.', path)} is stale: run npm run docs.`),
  ...logCatalogue().flatMap(({ id, rules }) =>
    rules
      .filter((rule) => rulesMatching(rule).length === 0)
      .map((rule) => `${id} names ${rule}, which is no rule.`),
  ),
];

for (const fault of faults) console.error(fault);
console.log(`${pages.length} generated pages checked, ${faults.length} faults.`);
process.exitCode = faults.length > 0 ? 1 : 0;

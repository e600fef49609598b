import { writeFileSync } from 'node:fs';
import { referencePages } from './lib/reference';

for (const [path, content] of Object.entries(referencePages())) writeFileSync(path, content);

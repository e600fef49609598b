import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ROOT } from './run.mjs';

/** A folder outside the checkout with a copy of examples/ in it. It is removed when the script ends. */
export function scratchWithExamples() {
  const folder = mkdtempSync(join(tmpdir(), 'bringup-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  cpSync(join(ROOT, 'examples'), join(folder, 'examples'), { recursive: true });
  return folder;
}

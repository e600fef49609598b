// Installs the dependencies if any is missing, so that `npm start` and `npm test` work on a fresh clone.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, run } from './lib/run.mjs';

const readManifest = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));

function isInstalled([name, version]) {
  const folder = join(ROOT, 'node_modules', name);
  return existsSync(join(folder, 'package.json')) && readManifest(folder).version === version;
}

if (!Object.entries(readManifest(ROOT).devDependencies).every(isInstalled)) {
  console.log('Installing the build tools…');
  run('npm', [
    'install',
    // A global install from git hands its own setting down, and then skips the build tools.
    '--global=false',
    '--no-save',
    '--include=dev',
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
    '--loglevel=error',
  ]);
}

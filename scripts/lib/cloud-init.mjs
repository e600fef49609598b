import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { run } from './run.mjs';
import { installDebianPackages, toolFolder } from './tools.mjs';

const LIBRARIES = ['yaml', 'jsonschema', 'requests', 'configobj', 'jsonpatch'].map(
  (name) => `python3-${name}`,
);

/** Debian's package is unpacked and never installed, since installing it would enable cloud-init on this machine. */
export function cloudInitFolder() {
  const folder = toolFolder('cloud-init');
  installDebianPackages(LIBRARIES);
  if (existsSync(join(folder, 'usr'))) return folder;
  mkdirSync(folder, { recursive: true });
  run('apt-get', ['update', '-qq'], { allowedStatuses: [0, 100] });
  run('apt-get', ['download', '-qq', 'cloud-init'], { cwd: folder });
  const archive = readdirSync(folder).find((name) => name.endsWith('.deb'));
  run('dpkg', ['--extract', archive, '.'], { cwd: folder });
  return folder;
}

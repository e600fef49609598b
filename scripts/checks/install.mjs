// The tarball from `npm pack` and a git URL each install outside the checkout, and the command works there.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT, run } from '../lib/run.mjs';
import { scratchWithExamples } from '../lib/scratch.mjs';

function packTarball(destination) {
  const { stdout } = run('npm', ['pack', '--silent', '--pack-destination', destination], { stdio: 'pipe' });
  return join(destination, stdout.trim().split('\n').at(-1));
}

function checkInstall(name, sourceIn) {
  const cwd = scratchWithExamples();
  writeFileSync(join(cwd, 'package.json'), '{ "private": true }');
  run('npm', ['install', '--no-audit', '--no-fund', sourceIn(cwd)], { cwd, stdio: 'pipe' });

  const bringup = join(cwd, 'node_modules/.bin/bringup');
  const lint = ['lint', 'examples/control-plane.yaml', '--format', 'json'];
  const { findings } = JSON.parse(run(bringup, lint, { cwd, stdio: 'pipe', allowedStatuses: [1] }).stdout);
  assert.ok(findings.some(({ rule }) => rule === 'etcd/data-dir-not-empty'));
  console.log(`${name} installs, and lints a file.`);
}

checkInstall('The tarball', packTarball);
checkInstall('The git URL', () => `git+${pathToFileURL(ROOT).href.replace(/\/$/, '')}`);

// Installs the peers that are missing, then runs the comparison with no network.
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { cloudInitFolder } from '../lib/cloud-init.mjs';
import { run } from '../lib/run.mjs';
import { debianProgram, installDebianPackages, offline, toolFolder } from '../lib/tools.mjs';

function yamlLanguageServer() {
  const folder = toolFolder('yaml-language-server');
  const server = join(folder, 'node_modules/yaml-language-server/out/server/src/server.js');
  if (existsSync(server)) return server;
  mkdirSync(folder, { recursive: true });
  run('npm', ['install', '--prefix', folder, '--ignore-scripts', 'yaml-language-server@1.25.0']);
  return server;
}

installDebianPackages(['time']);
const peers = [yamlLanguageServer(), cloudInitFolder(), debianProgram('yamllint')];
// With this set, Node reads the certificates at every start, which would hide the differences.
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
run(...offline(process.execPath, ['scripts/bench/compare.mjs', ...peers]), { env });

// No fix of any rule may add an error to a plain cloud-config: not under the real `cloud-init schema`, and not to
// its commands under `dash -n` or `bash -n`.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { cloudInitFolder } from '../lib/cloud-init.mjs';
import { run } from '../lib/run.mjs';
import { offline } from '../lib/tools.mjs';
import { fixedWorkspaces } from '../lib/workspaces';

const TEMPLATE_NAME = /\.(?:tftpl|tpl|tmpl|j2)\b|templates\//;

interface Rewrite {
  title: string;
  before: string;
  after: string;
}

interface ReportedError {
  name: string;
  message: string;
}

/** One Python process judges them all. */
function errorsOf(texts: string[]): Map<string, ReportedError[]> {
  const distinct = [...new Set(texts)];
  const { stdout } = run(...offline('/usr/bin/python3', ['scripts/lib/cloud_config_errors.py']), {
    env: { ...process.env, PYTHONPATH: join(cloudInitFolder(), 'usr/lib/python3/dist-packages') },
    input: JSON.stringify(distinct),
    stdio: 'pipe',
    maxBuffer: 2 ** 28,
  });
  return new Map(JSON.parse(stdout).map((errors, index) => [distinct[index], errors]));
}

function addedErrors(before: ReportedError[], after: ReportedError[]) {
  const count = (errors: ReportedError[], name: string) =>
    errors.filter((error) => error.name === name).length;
  return after.filter(({ name }) => count(after, name) > count(before, name));
}

function* rewrites(): Iterable<Rewrite> {
  for (const { title, before: files, after: fixed } of fixedWorkspaces()) {
    for (const [name, after] of Object.entries(fixed)) {
      if (after === files[name] || !after.startsWith('#cloud-config') || TEMPLATE_NAME.test(name)) continue;
      // Without its header the validator would not look at the rest of the original.
      yield { title, before: `#cloud-config\n${files[name].replace(/^\ufeff/, '')}`, after };
    }
  }
}

const PROBES = {
  '#cloud-config\npackages: [jq]\nruncmd: [echo]\n': [],
  // Without its jsonschema library, cloud-init calls every file valid.
  '#cloud-config\npackages: true\n': ['packages'],
  '#cloud-config\nruncmd: [cat <<< text]\n': ['runcmd under dash'],
};

const all = [...rewrites()];
const errors = errorsOf([...Object.keys(PROBES), ...all.flatMap(({ before, after }) => [before, after])]);
for (const [probe, expected] of Object.entries(PROBES)) {
  const names = errors.get(probe).map(({ name }) => name);
  assert.deepEqual(names, expected, `The validators misjudge:\n${probe}`);
}

// A file that was not YAML has no errors to compare with.
const comparable = all.filter(({ before }) => !errors.get(before).some(({ name }) => name === 'format'));
assert.ok(comparable.length > 0, 'No fix was checked.');
let harmful = 0;
for (const { title, before, after } of comparable) {
  const added = addedErrors(errors.get(before), errors.get(after));
  if (added.length === 0) continue;
  harmful++;
  console.error([title, ...added.map(({ name, message }) => `  ${name}: ${message.trim()}`)].join('\n'));
}
console.log(
  `${comparable.length} fixes to cloud-configs checked, of which ${harmful} add an error. ` +
    `${all.length - comparable.length} more are to files that the validator could not read before.`,
);
process.exitCode = harmful === 0 ? 0 : 1;

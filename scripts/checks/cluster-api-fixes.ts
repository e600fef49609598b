// Every Cluster API object that a fix changes must be valid under its CRD, with kustomize's and its ClusterClass's
// patches applied. Only a required key that the input never had is excused, since fixtures leave those out.
import assert from 'node:assert/strict';
import { posix } from 'node:path';
import { linterOf, ROOT, type Files } from '../../test/support/memory';
import { errorsByObject, upstreamValidatorOrSkip } from '../lib/object-errors';
import { fixedWorkspaces, withoutErrors } from '../lib/workspaces';

const validate = upstreamValidatorOrSkip(/\.cluster\.x-k8s\.io_/);

function errorsIn(files: Files) {
  const linter = linterOf(files);
  const configs = Object.keys(files).flatMap((name) =>
    linter.workspace.catalog.configsIn(posix.join(ROOT, name)),
  );
  const roots = configs.flatMap(({ resource, partial }) => (resource && !partial ? [resource.root] : []));
  return errorsByObject(roots, validate);
}

const probe = (spec: string) => {
  const head = 'apiVersion: bootstrap.cluster.x-k8s.io/v1beta2\nkind: KubeadmConfig\nmetadata: {name: a}';
  return [...errorsIn({ 'probe.yaml': `${head}\nspec: ${spec}\n` }).values()];
};
assert.deepEqual(probe('{preKubeadmCommands: [date]}'), [[]]);
assert.match(probe('{preKubeadmCommands: []}').join(), /fewer than 1 items/);
assert.match(probe('{noSuchKey: 1}').join(), /additional properties noSuchKey/);

let [checked, invalid] = [0, 0];
for (const { title, before, after } of fixedWorkspaces()) {
  if (!Object.values(after).some((content) => content.includes('Kubeadm'))) continue;
  const old = errorsIn(before);
  const changedIn = (files: Files) => [...errorsIn(files)].filter(([object]) => !old.has(object));
  if (changedIn(after).length === 0) continue;
  // Where an error with no fix stays, the fix must still add none.
  const finished = withoutErrors(after);
  const excused = [...old.values()]
    .flat()
    .filter((error) => !finished || error.includes('required property'));
  for (const [, errors] of changedIn(finished ?? after)) {
    checked++;
    const remaining = errors.filter((error) => !excused.includes(error));
    if (remaining.length === 0) continue;
    invalid++;
    console.error([title, ...remaining].join('\n  '));
  }
}
assert.ok(checked > 0, 'No fix was checked.');
console.log(`${checked} fixed Cluster API objects checked, of which ${invalid} are invalid.`);
process.exitCode = invalid === 0 ? 0 : 1;

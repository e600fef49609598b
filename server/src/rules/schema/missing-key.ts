import { readingOf } from '../../facts/keys/readers';
import { keyText, pathOf, type Place } from '../../model/keys/places';
import { strayKeysOf, type StrayKey } from '../../model/keys/stray-keys';
import type { KeyedTree } from '../../model/keys/trees';
import type { Violation } from '../../model/keys/violations';
import { namesakesOf } from '../../model/objects/alternatives';
import type { ObjectScope } from '../../model/objects/scope';
import type { Node } from '../../syntax/yaml/nodes';
import { entriesOf, entryOf, nameAt, walk } from '../../syntax/yaml/read';
import { certainViolations, findingOf, onKeyedTrees } from '../key-checks';
import type { Finding, Rule } from '../rule';

const example = (modes: string): string => `apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
spec:
${modes}  resources:
    requests:
      storage: 20Gi
`;

export const missingKey: Rule = {
  id: 'schema/missing-key',
  severity: 'error',
  docs: {
    summary: 'A key that is required, by itself or because of another, is not set.',
    why:
      'The API server rejects such an object, and kubeadm and the kubelet refuse such a file. The rule is silent ' +
      'where the key has a default, where a template or a patch may supply it, and in a file that looks like a ' +
      'patch by its name. An object that lacks several keys may be a patch too: it is an info, or nothing if ' +
      'another file has an object of that kind and name. Where a flag or ' +
      "a provider's webhook may supply the key, it is a warning. Nothing is said of a boolean or a struct that a " +
      'webhook writes out, nor of a sample that kubebuilder scaffolded.',
    sources: [],
    bad: example(''),
    good: example('  accessModes: [ReadWriteOnce]\n'),
  },
  yieldsTo: 'any',
  check: onKeyedTrees((tree, { cluster }) => {
    // A misspelt or misplaced key is most likely the missing one, and has a finding of its own.
    const slips = strayKeysOf(tree).filter(({ reason }) => reason.is !== 'unknown');
    const holders = new Set(slips.map(({ holder }) => holder.node));
    const missing = certainViolations(tree, 'missing').filter(
      ({ place }) => !holders.has(place.node) && !slips.some((slip) => isRequiredAt(place, slip)),
    );
    const mayBePatch = missing.length > 1 && missing.some(({ place }) => pathOf(place).join() === 'spec');
    if (missing.length > 0 && hasBase(tree, mayBePatch, cluster)) return [];
    return missing.map((violation) => explain(violation, tree, mayBePatch));
  }),
};

/** The misplaced key, or the lost one that it belongs under. */
function isRequiredAt(place: Place, { entry, reason }: StrayKey): boolean {
  if (reason.is !== 'misplaced') return false;
  const [path, meant] = [pathOf(place), [...reason.home, entry.name]];
  const isOnTheWay = path.every((key, depth) => meant[depth] === key);
  const key = meant[path.length] ?? '';
  return isOnTheWay && !entryOf(place.node, key) && (place.shape?.required?.includes(key) ?? false);
}

/** A patch has the kind and name of its base. If it lacks only one key, it must also be much shorter. */
function hasBase({ root, kind }: KeyedTree, lacksSeveral: boolean, scope: ObjectScope): boolean {
  return namesakesOf(kind, nameAt(root, 'metadata', 'name'), scope).some(
    ({ file, root: base }) => file !== root.source.file && (lacksSeveral || sizeOf(base) >= 2 * sizeOf(root)),
  );
}

function sizeOf(root: Node): number {
  let count = 0;
  walk(root, () => {
    count++;
  });
  return count;
}

function explain(violation: Violation, tree: KeyedTree, mayBePatch: boolean): Finding {
  const { node, entry } = violation.place;
  const { mayFillIn, onBadValue } = readingOf(tree.reader);
  // A finding on a whole line would give way to any other on that line.
  const key = entry ?? entryOf(node, 'kind') ?? entriesOf(node)[0];
  const finding = { ...findingOf(violation, tree), ...(key && { at: keyText(key) }) };
  if (!mayBePatch && tree.reader === 'provider') {
    const message = `${violation.problem}; unless a webhook fills that in, ${onBadValue}.`;
    return { ...finding, severity: 'warning', message };
  }
  if (!mayBePatch) return mayFillIn ? { ...finding, severity: 'warning' } : finding;
  return {
    ...finding,
    severity: 'info',
    message: `${violation.problem}; unless this is a patch, ${onBadValue}.`,
  };
}

/** What a ClusterClass operation on a whole list takes away. */
import type { Node } from '../../syntax/yaml/nodes';
import { entriesOf, get, isNull, isUnknown, itemsOf } from '../../syntax/yaml/read';
import type { AppliedPatch } from './class-patches';

/** The items, of a list or of the lists in `diskSetup`, that stood at the path and are not in the new value. */
export function erasedItems({ replaced, operation }: AppliedPatch): Node[] {
  return missingFrom(operation.value, replaced);
}

function missingFrom(value: Node | undefined, old: Node | undefined): Node[] {
  if (old?.kind === 'mapping')
    return entriesOf(old).flatMap((entry) => missingFrom(get(value, entry.name), entry.value));
  const kept = new Set(itemsOf(value).map(fingerprint));
  // An item without a parent stands for what a template that is out of sight may hold.
  const isReal = (item: Node): boolean => !isNull(item) && !(isUnknown(item) && item.parent === undefined);
  return itemsOf(old).filter((item) => isReal(item) && !kept.has(fingerprint(item)));
}

/** Equal for nodes that hold the same data, whatever their style and the order of their keys. */
export function fingerprint(node: Node): string {
  if (node.kind === 'scalar') return JSON.stringify(node.value.trim());
  if (node.kind === 'sequence') return `[${node.items.map(fingerprint).join()}]`;
  const entries = node.entries.map(({ name, value }) => `${name}:${fingerprint(value)}`);
  return `{${entries.sort().join()}}`;
}

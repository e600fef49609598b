// From our YAML tree to the plain data that a validator takes.
import type { Node } from '../../server/src/syntax/yaml/nodes';
import { booleanAt, isNull, isUnknown, numberAt } from '../../server/src/syntax/yaml/read';

/** Adds to `unknown` the paths of the values that a template decides. */
export function dataOf(node: Node, path: string, unknown: Set<string>) {
  if (node.kind === 'sequence')
    return node.items.map((item, index) => dataOf(item, `${path}/${index}`, unknown));
  if (node.kind === 'mapping') {
    // kustomize consumes its directive.
    const entries = node.entries.filter(({ name }) => name !== '$patch');
    return Object.fromEntries(
      entries.map(({ name, value }) => [name, dataOf(value, `${path}/${name}`, unknown)]),
    );
  }
  if (isUnknown(node)) unknown.add(path);
  return isNull(node) ? null : (numberAt(node) ?? booleanAt(node) ?? node.value);
}

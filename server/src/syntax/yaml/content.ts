import type { Node } from './nodes';
import { pythonText } from './scalar-types';

/** The same text for nodes that hold the same, whatever their quotes, layout and order of keys. */
export function contentOf(node: Node): string {
  if (node.kind === 'scalar') return JSON.stringify(pythonText(node));
  if (node.kind === 'sequence') return `[${node.items.map(contentOf).join()}]`;
  const entries = node.entries.map(({ name, value }) => `${JSON.stringify(name)}:${contentOf(value)}`);
  return `{${entries.sort().join()}}`;
}

/** Trees that patches make. Their leaves are the written nodes, so a finding lands where a value came from. */
import { conceal } from '../../text/holes';
import type { Entry, Mapping, Node, Scalar, Sequence } from './nodes';
import { entryOf, isNull, isUnknown, mappingAt, nameAt, stringAt } from './read';

/** Stands for a value that `at` computes. */
export function unknownValue({ source, start, end }: Node): Scalar {
  return { kind: 'scalar', source, start, end, parent: undefined, style: 'plain', value: conceal('unknown') };
}

/** A mapping that is implied at `at` but written nowhere. It takes no edits. */
export function impliedMapping({ source, start, end }: Node, open: boolean): Mapping {
  return {
    kind: 'mapping',
    source,
    start,
    end,
    parent: undefined,
    flow: false,
    entries: [],
    written: [],
    open,
  };
}

function impliedSequence({ source, start, end }: Node, items: readonly Node[]): Sequence {
  return { kind: 'sequence', source, start, end, parent: undefined, flow: false, items, written: [] };
}

/** The same tree as part of something larger, where any mapping may have more keys. */
export function openUp<T extends Node>(node: T): T {
  if (node.kind === 'scalar') return node;
  if (node.kind === 'sequence') return { ...node, items: node.items.map(openUp) };
  return {
    ...node,
    open: true,
    entries: node.entries.map((entry) => ({ ...entry, value: openUp(entry.value) })),
  };
}

export interface PatchOperation {
  readonly op: string;
  readonly path: readonly string[];
  readonly value: Node;
  /** Where the path is written; it stands in for the keys that the operation creates. */
  readonly at: Scalar;
}

export function splitPointer(pointer: string): string[] {
  return pointer
    .split('/')
    .slice(1)
    .map((segment) => segment.replaceAll('~1', '/').replaceAll('~0', '~'));
}

export function nodeAtPointer(root: Node, path: readonly string[]): Node | undefined {
  let node: Node | undefined = root;
  for (const segment of path) {
    node = node?.kind === 'sequence' ? node.items[Number(segment)] : entryOf(node, segment)?.value;
  }
  return node;
}

/** Applies one JSON patch operation. Missing parents are made, since they may be in what we cannot see. */
export function applyOperation(root: Mapping, operation: PatchOperation): Mapping {
  const applies = ['add', 'replace', 'remove'].includes(operation.op) && operation.path.length > 0;
  const result = applies ? patched(root, operation.path, operation, false) : root;
  return result?.kind === 'mapping' ? result : root;
}

function patched(
  node: Node | undefined,
  [segment, ...rest]: readonly string[],
  operation: PatchOperation,
  insideOpen: boolean,
): Node | undefined {
  if (segment === undefined) return operation.op === 'remove' ? undefined : operation.value;
  const mayHoldMore = node ? isUnknown(node) : insideOpen;
  if (node?.kind === 'sequence' || (node?.kind !== 'mapping' && /^(?:-|\d+)$/.test(segment))) {
    const unseen = mayHoldMore ? [unknownValue(operation.at)] : [];
    const list = node?.kind === 'sequence' ? node : impliedSequence(operation.at, unseen);
    const index = segment === '-' ? list.items.length : Number(segment);
    const item = patched(list.items[index], rest, operation, true);
    const replaced = operation.op === 'add' && rest.length === 0 ? 0 : 1;
    return { ...list, items: list.items.toSpliced(index, replaced, ...(item ? [item] : [])) };
  }
  const mapping = node?.kind === 'mapping' ? node : impliedMapping(operation.at, mayHoldMore);
  const existing = entryOf(mapping, segment);
  const value = patched(existing?.value, rest, operation, mapping.open);
  const others = mapping.entries.filter((entry) => entry !== existing);
  const key = existing?.key ?? { ...operation.at, parent: undefined };
  return { ...mapping, entries: value ? [...others, { key, name: segment, value }] : others };
}

/** A merge patch: mappings merge, null deletes, and lists are replaced unless `mergesLists` joins them by name. */
export function mergePatch(base: Mapping | undefined, patch: Mapping, mergesLists: boolean): Mapping {
  const kept = stringAt(patch, '$patch') === 'replace' ? undefined : base;
  const entries = new Map<string, Entry>(kept?.entries.map((entry) => [entry.name, entry]));
  for (const entry of patch.entries) {
    if (entry.name === '$patch') continue;
    const value = mergeValue(entries.get(entry.name)?.value, entry.value, mergesLists);
    if (isNull(value) || isDeletion(value)) entries.delete(entry.name);
    else entries.set(entry.name, { ...entry, value });
  }
  return { ...patch, entries: [...entries.values()], open: kept?.open === true || patch.open };
}

export function isDeletion(node: Node): boolean {
  return stringAt(node, '$patch') === 'delete';
}

function mergeValue(base: Node | undefined, patch: Node, mergesLists: boolean): Node {
  if (patch.kind === 'mapping') {
    return isDeletion(patch) ? patch : mergePatch(mappingAt(base), patch, mergesLists);
  }
  if (!mergesLists || base?.kind !== 'sequence' || patch.kind !== 'sequence') return patch;
  const nameOf = (item: Node): string | undefined => nameAt(item, 'mountPath') ?? nameAt(item, 'name');
  if (!patch.items.every((item) => nameOf(item) !== undefined)) return patch;
  const items = new Map(base.items.map((item) => [nameOf(item), item]));
  for (const item of patch.items) items.set(nameOf(item), mergeValue(items.get(nameOf(item)), item, true));
  return { ...patch, items: [...items.values()].filter((item) => !isDeletion(item)) };
}

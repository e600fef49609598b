/** What a Go template computes with. Each string and key keeps its map to the place where it is written. */
import { LIMITS } from '../../facts/limits';
import { asksToBeSet } from '../../syntax/template/stand-ins';
import type { Node } from '../../syntax/yaml/nodes';
import { isUnknown, placeOf } from '../../syntax/yaml/read';
import { textOf } from '../../syntax/yaml/scalar-text';
import { isTrue, numericValue, scalarType } from '../../syntax/yaml/scalar-types';
import { TextBuilder } from '../../text/builder';
import { readOnly } from '../../text/encoders';
import { conceal, hasHole, isHole } from '../../text/holes';
import type { Text } from '../../text/text';
import { compareStrings } from '../../util/collections';

export interface Simple {
  readonly kind: 'string' | 'number' | 'boolean';
  /** As Go prints it. */
  readonly text: Text;
  /** An empty or placeholder default. Tests see it as it is, but it prints as a hole, since users will replace it. */
  readonly isBlank?: boolean;
}

export interface List {
  readonly kind: 'list';
  readonly items: readonly Value[];
}

export interface Member {
  readonly key: Text;
  readonly value: Value;
}

/** Templates change these in place, with `set` and `merge`. */
export interface Dict {
  readonly kind: 'dict';
  readonly members: Map<string, Member>;
  /** Any key may have been added or changed by something unknown. */
  isOpen: boolean;
  /** It is read from a values file, and no other chart adds to it. */
  isWritten?: boolean;
  /** It holds Helm's built-in objects. */
  readonly isRoot?: boolean;
}

export type Value = Simple | List | Dict | { readonly kind: 'nil' | 'unknown' };

export const NIL: Value = { kind: 'nil' };
export const UNKNOWN: Value = { kind: 'unknown' };

const CHARACTERS_PER_STEP = 64;

export function valueOfNode(node: Node | undefined): Value {
  if (!node) return NIL;
  if (node.kind === 'sequence') return list(node.items.map(valueOfNode));
  if (node.kind === 'mapping') {
    const members = node.entries.map(({ key, value }) => ({
      key: key.kind === 'scalar' ? textOf(key) : placeOf(key),
      value: valueOfNode(value),
    }));
    return { ...dict(members), isOpen: node.open, isWritten: true };
  }
  const text = textOf(node);
  const type = scalarType(node);
  if (type === 'null') return NIL;
  if (node.style === 'plain' && isUnknown(node)) return UNKNOWN;
  if (type === 'boolean') return boolean(isTrue(node.value), text);
  // Helm reads every number as a float, and does not know YAML's base 60.
  if ((type === 'integer' || type === 'float') && !node.value.includes(':')) {
    return { kind: 'number', text: computed(floatText(numericValue(node.value)), text) };
  }
  return { kind: 'string', text, isBlank: node.value === '' || asksToBeSet(node.value) };
}

function floatText(number: number): string {
  return Math.abs(number) < 1e6 ? String(number) : number.toExponential().replace(/e\+(\d)$/, 'e+0$1');
}

/** A text that is made from `source`. It takes edits only if it is the same. */
export function computed(value: string, source: Text): Text {
  return value === source.value
    ? source
    : new TextBuilder(source).substitute(value, source).build({ encoder: readOnly });
}

/** Plain strings count as written at the edge of the text next to them, so that a quoted value stays in one file. */
export function joined(parts: readonly (Text | string)[], at: Text): Text {
  const builder = new TextBuilder(at);
  let last: Text | undefined;
  parts.forEach((part, index) => {
    const next = parts[index + 1];
    if (typeof part !== 'string') builder.copy((last = part));
    else if (typeof next === 'object' && next.length > 0) builder.substitute(part, next, 0, 0);
    else builder.substitute(part, last ?? at, (last ?? at).length);
  });
  return builder.build();
}

export function separated(
  groups: readonly (readonly (Text | string)[])[],
  separator: Text | string,
): (Text | string)[] {
  return groups.flatMap((group, index) => (index === 0 ? group : [separator, ...group]));
}

/** `[a,b]` and the like. */
export function enclosed(
  opener: string,
  groups: readonly (readonly (Text | string)[])[],
  separator: string,
  closer: string,
): (Text | string)[] {
  return [opener, ...separated(groups, separator), closer];
}

export function string(text: Text): Value {
  return { kind: 'string', text };
}

export function boolean(truth: boolean | undefined, at: Text): Value {
  return truth === undefined ? UNKNOWN : { kind: 'boolean', text: computed(String(truth), at) };
}

export function integer(number: number, at: Text): Value {
  return Number.isFinite(number)
    ? { kind: 'number', text: computed(String(Math.trunc(number)), at) }
    : UNKNOWN;
}

export function list(items: readonly Value[]): List {
  return { kind: 'list', items };
}

export function dict(members: Iterable<Member>): Dict {
  return {
    kind: 'dict',
    members: new Map([...members].map((member) => [member.key.value, member])),
    isOpen: false,
  };
}

export function isSimple(value: Value): value is Simple {
  return 'text' in value;
}

export function isKnown(value: Value): boolean {
  if (isSimple(value)) return !hasHole(value.text.value);
  return value.kind === 'dict' ? !value.isOpen : value.kind !== 'unknown';
}

/** Go goes through a map in this order. */
export function sortedMembers({ members }: Dict): Member[] {
  return [...members.values()].sort((a, b) => compareStrings(a.key.value, b.key.value));
}

/** Nothing where it is unknown. */
export function truthOf(value: Value): boolean | undefined {
  if (value.kind === 'list') return value.items.length > 0;
  if (value.kind === 'dict') return value.isOpen ? undefined : value.members.size > 0;
  if (!isSimple(value)) return value.kind === 'nil' ? false : undefined;
  const { value: text } = value.text;
  if (value.kind === 'string') return isHole(text) ? undefined : text !== '';
  return value.kind === 'number' ? Number(text) !== 0 : text === 'true';
}

export function holeAt(at: Text): Text {
  return computed(conceal(at.value), at);
}

/** Whether users are expected to supply it. */
export function isUnset(value: Value): boolean {
  return isSimple(value) ? value.isBlank === true : truthOf(value) !== true;
}

/** What Go's `%v` prints. `at` is the expression, which stands as the hole for what is unknown or unset. */
export function printed(value: Value, at: Text): Text {
  if (isUnset(value)) return holeAt(at);
  if (value.kind === 'list') {
    const items = value.items.map((item) => [printed(item, at)]);
    return joined(enclosed('[', items, ' ', ']'), at);
  }
  if (value.kind !== 'dict') return isSimple(value) ? value.text : holeAt(at);
  const members = sortedMembers(value).map((member) => [member.key, ':', printed(member.value, at)]);
  return joined(enclosed('map[', members, ' ', ']'), at);
}

export function deepCopy<T extends Value>(value: T): T {
  if (value.kind === 'list') return { ...value, items: value.items.map(deepCopy) };
  if (value.kind !== 'dict') return value;
  const members = [...value.members.values()].map((member) => ({ ...member, value: deepCopy(member.value) }));
  return { ...value, members: dict(members).members };
}

/** Merges mappings at every depth. For other values `wins` says whether the source's replaces the target's. */
export function mergeInto(target: Dict, source: Dict, wins: (old: Value, next: Value) => boolean): void {
  target.isOpen ||= source.isOpen;
  for (const [name, member] of source.members) {
    const old = target.members.get(name)?.value;
    if (old?.kind === 'dict' && member.value.kind === 'dict') mergeInto(old, member.value, wins);
    else if (old?.kind === 'unknown' || !old || wins(old, member.value)) {
      target.members.set(name, old?.kind === 'unknown' ? { ...member, value: UNKNOWN } : member);
    }
  }
}

/** What copying a text costs, in the steps of the budget. */
export function weightOfText({ length }: Text): number {
  return length / CHARACTERS_PER_STEP;
}

/** How much work it is to go through a value, counted no further than the budget. A value can hold itself. */
export function weightOf(value: Value): number {
  let weight = 0;
  const pending = [value];
  for (let next; weight <= LIMITS.evaluationSteps && (next = pending.pop());) {
    if (isSimple(next)) weight += weightOfText(next.text);
    if (next.kind !== 'list' && next.kind !== 'dict') continue;
    const inner =
      next.kind === 'list' ? next.items : [...next.members.values()].map((member) => member.value);
    for (const item of inner) pending.push(item);
    weight += inner.length;
  }
  return weight;
}

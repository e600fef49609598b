/** Holds any tree against its shape. What a template, a placeholder or a patch may decide gives no violation. */
import { needs, type Constraint } from '../../facts/keys/constraints';
import { readingOf, type Reader } from '../../facts/keys/readers';
import type { Bounds, Format, Shape } from '../../facts/keys/shape';
import { alternatives, boundsInWords, TYPE_NAMES, typeNames } from '../../facts/keys/wording';
import { mayHoldPlaceholder } from '../../syntax/template/stand-ins';
import type { Node, Scalar, Sequence } from '../../syntax/yaml/nodes';
import { branchOf, get, isNull, numberAt } from '../../syntax/yaml/read';
import { scalarType } from '../../syntax/yaml/scalar-types';
import { isDefined } from '../../util/collections';
import { memoize } from '../../util/lazy';
import { breachOf } from './fields';
import { fits, isUndecided, mayBeReplaced, typeOf } from './fit';
import { mayHideKeys, nameOfPlace, placesOf, type Place } from './places';
import { isDroppedAsEmpty, isWrittenOutAsZero } from './rewriting';

export interface Violation {
  /** A `word` is not among the allowed ones. A string in the wrong `notation` cannot be parsed. */
  readonly kind: 'unknown-key' | 'type' | 'word' | 'notation' | 'missing' | 'value' | 'conflict';
  readonly place: Place;
  /** A sentence with no full stop, which the consequence follows. */
  readonly problem: string;
  readonly help: string;
  /** Completes "…, so", if it is not what the reader does about a bad value. */
  readonly consequence?: string | undefined;
  /** The string that was most likely meant. */
  readonly repaired?: string | undefined;
  /** It is about the number of characters, items or keys. */
  readonly isOfSize?: true;
}

export interface ShapedTree {
  readonly root: Node;
  readonly shape: Shape;
  readonly reader: Reader;
  /** More keys and items may be added to it, so none is missing. */
  readonly partial?: boolean;
  /** A webhook may drop its empty values, or also write out the zero values of what it lacks. */
  readonly webhook?: 'drops' | 'drops-and-fills' | undefined;
}

type Fault = Omit<Violation, 'place'>;

export function validate(tree: ShapedTree): Violation[] {
  const violations: Violation[] = [];
  for (const place of placesOf(tree)) {
    if (isFreeText(place)) continue;
    for (const violation of violationsAt(place, tree)) violations.push(violation);
  }
  return violations;
}

function violationsAt(place: Place, tree: ShapedTree): Violation[] {
  const { node, shape, entry, parent } = place;
  if (!shape || shape.absent !== undefined) {
    const problem = `"${entry?.name ?? ''}" is not a key of ${nameOfPlace(parent ?? place)}`;
    return [{ kind: 'unknown-key', place, problem, help: shape?.absent ?? 'Remove it.' }];
  }
  const fault = faultInKey(place) ?? faultInValue(place, shape, tree);
  const isDropped = tree.webhook !== undefined && isDroppedAsEmpty(place, tree.reader === 'provider');
  if (isDropped && fault?.kind !== 'type' && (node.kind !== 'mapping' || !shape.required?.length)) return [];
  if (fault) return [{ ...fault, place }];
  return node.kind === 'scalar' || !limitsMembers(shape) ? [] : violationsAmong(place, shape, tree);
}

function limitsMembers({ required, constraints, size, uniqueBy }: Shape): boolean {
  return (required ?? constraints ?? size ?? uniqueBy) !== undefined;
}

function violationsAmong(place: Place, shape: Shape, tree: ShapedTree): Violation[] {
  const { node } = place;
  // Where a required key is missing, a lack of keys as such is no news.
  const breaches = constraintsOf(node, shape, tree)
    .map((constraint) => breachOf(constraint, place, tree.reader, tree.partial === true))
    .filter(isDefined);
  const inSize = breaches.length === 0 ? faultInSize(place, shape, tree) : undefined;
  const repeats = node.kind === 'sequence' && shape.uniqueBy ? repeatsIn(place, node, shape.uniqueBy) : [];
  return [...(inSize ? [{ ...inSize, place }] : []), ...breaches, ...repeats];
}

function constraintsOf(
  node: Node,
  { required = [], constraints = [], keys }: Shape,
  tree: ShapedTree,
): Constraint[] {
  const isFilledIn = (key: string): boolean =>
    tree.webhook === 'drops-and-fills' && isWrittenOutAsZero(keys?.[key], tree.reader === 'provider');
  const mayLack = (key: string): boolean => !isPlainlySet(get(node, key)) && !isFilledIn(key);
  return [...required.filter(mayLack).map((key) => needs(key)), ...constraints];
}

function isPlainlySet(node: Node | undefined): boolean {
  return node !== undefined && (node.kind !== 'scalar' || (node.value !== '' && !isNull(node)));
}

function faultInKey({ entry, parent }: Place): Fault | undefined {
  if (!entry || !parent?.shape?.keyFormats || mayHoldPlaceholder(entry.name)) return undefined;
  const format = parent.shape.keyFormats.find(({ test }) => !test(entry.name));
  if (!format) return undefined;
  const problem = `The key "${entry.name}" of ${nameOfPlace(parent)} must be ${format.name}`;
  return { kind: 'value', problem, help: 'Rename or remove it.', consequence: format.consequence };
}

/** As most values are: a string where any will do. */
function isFreeText({ node, shape, parent }: Place): boolean {
  if (node.kind !== 'scalar' || !shape || parent?.shape?.keyFormats) return false;
  return takesAnyText(shape) && scalarType(node) === 'string';
}

const takesAnyText = memoize(
  ({ types, absent, exhaustive, notation, formats, length }: Shape): boolean =>
    types.includes('string') &&
    absent === undefined &&
    !exhaustive &&
    !notation &&
    !formats?.length &&
    !length,
);

function faultInValue(place: Place, shape: Shape, { reader }: ShapedTree): Fault | undefined {
  const { node } = place;
  const type = isRespelt(node, shape) ? 'string' : typeOf(node, reader);
  if (type === undefined) return undefined;
  if (!fits(node, shape, reader)) {
    const problem = `${subjectOf(place)} must be ${typeNames(shape)}, not ${TYPE_NAMES[type]}`;
    return { kind: 'type', problem, help: `Write it as ${shape.notation?.name ?? typeNames(shape)}.` };
  }
  if (node.kind !== 'scalar') return undefined;
  if (type === 'string') return faultInString(place, node, shape, reader);
  const number = numberAt(node);
  if (number === undefined || !shape.range || isWithin(number, shape.range)) return undefined;
  const allowed = boundsInWords(shape.range);
  const problem = `${subjectOf(place)} must be ${allowed}, not ${node.value}`;
  return { kind: 'value', problem, help: `Use a number that is ${allowed}.` };
}

/** `NO_SCHEDULE` looks like a placeholder, but is how the clouds' own APIs spell an allowed word. */
function isRespelt(node: Node, { exhaustive, values = [] }: Shape): boolean {
  if (!exhaustive || node.kind !== 'scalar' || !node.value.includes('_')) return false;
  const letters = node.value.replaceAll('_', '').toLowerCase();
  return values.some((value) => value.toLowerCase() === letters);
}

function faultInString(place: Place, scalar: Scalar, shape: Shape, reader: Reader): Fault | undefined {
  const { value } = scalar;
  const { values = [], exhaustive, notation, formats = [], length } = shape;
  const { ignoresEmpty, isLenient } = readingOf(reader);
  // cloud-init's modules mostly lower the case of such words.
  const isListed =
    values.includes(value) || (reader === 'cloud-init' && values.includes(value.toLowerCase()));
  const isUnset = value === '' && ignoresEmpty && place.entry && (isLenient ?? !notation);
  if (isListed || isUnset) return undefined;
  if (exhaustive) {
    const problem = `"${value}" is not a known value of ${nameOfPlace(place)}`;
    return { kind: 'word', problem, help: `Use ${alternatives(values.filter(Boolean))}.` };
  }
  const all = notation ? [notation, ...formats] : formats;
  const broken = all.find(({ test }) => !test(value));
  // It has at most as many characters as code units, and at least half as many.
  const isOfSureSize =
    !length || (isWithin(value.length, length) && isWithin(Math.ceil(value.length / 2), length));
  if (!broken && isOfSureSize) return undefined;
  const repaired = broken && repairedBy(broken, value, all);
  // A known word in capitals, such as IPVS, is no placeholder.
  if (mayBeReplaced(scalar) && repaired !== value.toLowerCase()) return undefined;
  if (broken) {
    const problem = `${subjectOf(place)} must be ${broken.name}`;
    const kind = broken === notation ? 'notation' : 'value';
    return {
      kind,
      problem,
      help: `Write it as ${broken.name}.`,
      consequence: broken.consequence,
      repaired,
    };
  }
  if (!length || isWithin(Array.from(value).length, length)) return undefined;
  return sizeFault(place, value.length, length, 'character');
}

function repairedBy({ repair }: Format, value: string, all: readonly Format[]): string | undefined {
  const repaired = repair?.(value);
  return repaired !== undefined && all.every(({ test }) => test(repaired)) ? repaired : undefined;
}

function faultInSize(place: Place, { size }: Shape, { partial }: ShapedTree): Fault | undefined {
  const { node } = place;
  if (!size || node.kind === 'scalar') return undefined;
  const members = node.kind === 'mapping' ? node.entries.map(({ key }) => key) : node.items;
  if (isWithin(members.length, size)) return undefined;
  const certain = members.filter((member) => !isUndecided(member) && branchOf(member) === branchOf(node));
  const mayGrow = partial === true || certain.length < members.length || mayHideKeys(node);
  if (isWithin(certain.length, mayGrow ? { max: size.max } : size)) return undefined;
  return sizeFault(place, certain.length, size, node.kind === 'mapping' ? 'key' : 'item');
}

function sizeFault(place: Place, count: number, { min = 0, max }: Bounds, unit: string): Fault {
  if (count === 0) {
    return {
      kind: 'value',
      problem: `${subjectOf(place)} must not be empty`,
      help: 'Fill it in, or leave it out.',
      isOfSize: true,
    };
  }
  const limit = count < min ? min : max;
  const allowed = `${count < min ? 'at least' : 'at most'} ${limit ?? 0} ${unit}${limit === 1 ? '' : 's'}`;
  return {
    kind: 'value',
    problem: `${subjectOf(place)} must have ${allowed}, not ${count}`,
    help: `Give it ${allowed}.`,
    isOfSize: true,
  };
}

function repeatsIn(list: Place, { items }: Sequence, keys: readonly string[]): Violation[] {
  const seen = new Set<string>();
  return items.flatMap((node): Violation[] => {
    const parts = (keys.length === 0 ? [node] : keys.map((key) => get(node, key))).map(contentOf);
    if (parts.includes(undefined)) return [];
    const identity = JSON.stringify([branchOf(node), ...parts]);
    const isRepeat = seen.has(identity);
    seen.add(identity);
    if (!isRepeat) return [];
    const problem = `${nameOfPlace(list)} has two items with the same ${keys.join(' and ') || 'value'}`;
    return [
      {
        kind: 'conflict',
        place: { node, shape: undefined, parent: list },
        problem,
        help: 'Keep one of them.',
      },
    ];
  });
}

/** Nothing unless all of it is known. */
function contentOf(node: Node | undefined): string | undefined {
  if (!node || node.alias || isNull(node) || isUndecided(node)) return undefined;
  if (node.kind === 'scalar') return JSON.stringify(node.value);
  if (node.kind === 'mapping' && node.open) return undefined;
  const members =
    node.kind === 'sequence' ? node.items : node.entries.flatMap(({ key, value }) => [key, value]);
  const parts = members.map(contentOf);
  return parts.includes(undefined) ? undefined : `[${parts.join()}]`;
}

function isWithin(number: number, { min = -Infinity, max = Infinity }: Bounds): boolean {
  return min <= number && number <= max;
}

function subjectOf(place: Place): string {
  const name = nameOfPlace(place);
  if (place.entry || !place.parent) return name;
  return place.parent.entry ? `Each item of ${name}` : `Each part of an item of ${name}`;
}

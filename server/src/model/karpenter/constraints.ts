/** Requirements, selectors and labels, all read as constraints on one node label each. */
import { LABEL_ALIASES } from '../../facts/node-labels';
import type { Node } from '../../syntax/yaml/nodes';
import { get, stringAt } from '../../syntax/yaml/read';
import { listAt, mapAt, readEach, stringsAt, type Listing } from '../objects/listing';
import { ABSENT, ANYTHING, intersect, NOTHING, PRESENT, valueSetOf, type ValueSet } from './value-set';

/** The two sets are the same unless a template decides part of the constraint. */
export interface Bounds {
  /** What is allowed whatever the templates print. */
  readonly surely: ValueSet;
  /** What may be allowed. */
  readonly possibly: ValueSet;
}

export interface Constraint extends Bounds {
  /** With aliases renamed. */
  readonly key: string;
  readonly operator: string | undefined;
  readonly values: Listing<string>;
  /** The key as written; absent for a default. */
  readonly at?: Node | undefined;
  /** The list item, if it is written as an expression. */
  readonly item?: Node;
}

export const UNKNOWN_BOUNDS: Bounds = { surely: NOTHING, possibly: ANYTHING };

export function canonicalLabel(key: string): string {
  return LABEL_ALIASES.get(key) ?? key;
}

export function constraintOf(
  key: string,
  operator: string | undefined,
  values: Listing<string>,
  at?: Node,
): Constraint {
  return { key: canonicalLabel(key), operator, values, at, ...boundsOf(operator, values) };
}

function boundsOf(operator: string | undefined, values: Listing<string>): Bounds {
  const set = valueSetOf(operator, values.known);
  // The API server refuses `In` with no values, so nothing is ever scheduled by it.
  if (!set || (operator === 'In' && values.complete && values.known.length === 0)) return UNKNOWN_BOUNDS;
  if (values.complete || operator === 'Exists' || operator === 'DoesNotExist') return exactly(set);
  if (operator === 'In') return { surely: set, possibly: PRESENT };
  return operator === 'NotIn' ? { surely: ABSENT, possibly: set } : UNKNOWN_BOUNDS;
}

export function exactly(set: ValueSet): Bounds {
  return { surely: set, possibly: set };
}

/** A label with one value, which may be unknown. */
export function labelConstraint(key: string, value: string | undefined, at?: Node): Constraint {
  const values = value === undefined ? { known: [], complete: false } : { known: [value], complete: true };
  return constraintOf(key, 'In', values, at);
}

/** Reads a list of `{key, operator, values}`. */
export function expressionsAt(node: Node | undefined, ...path: readonly string[]): Listing<Constraint> {
  return readEach(listAt(node, ...path), (item) => {
    const key = stringAt(item, 'key');
    if (key === undefined) return undefined;
    return {
      ...constraintOf(key, stringAt(item, 'operator'), stringsAt(item, 'values'), get(item, 'key')),
      item,
    };
  });
}

/** Reads a map of labels. */
export function labelsAt(node: Node | undefined, ...path: readonly string[]): Listing<Constraint> {
  return readEach(mapAt(node, ...path), ({ key, name, value }) =>
    labelConstraint(name, stringAt(value), key),
  );
}

/** The constraints on one key all hold together. */
export function boundsByKey(constraints: readonly Constraint[]): Map<string, Bounds> {
  const byKey = new Map<string, Bounds>();
  for (const constraint of constraints) {
    const { surely, possibly } = byKey.get(constraint.key) ?? exactly(ANYTHING);
    byKey.set(constraint.key, {
      surely: intersect(surely, constraint.surely),
      possibly: intersect(possibly, constraint.possibly),
    });
  }
  return byKey;
}

import { elementsOf } from '../loops';
import { index } from '../operators';
import { distinct, setOf, sorted } from '../sets';
import { isUsableDefault } from '../variables';
import type { Budget, Run } from '../scope';
import {
  areEqual,
  isEmpty,
  isNull,
  list,
  numberOf,
  object,
  primitive,
  sortedMembers,
  string,
  stringOf,
  type ListValue,
  type Value,
} from '../values';
import type { Functions } from './index';

const isError = (value: Value): boolean => value.kind === 'unknown' && value.isError === true;
const isUnknown = ({ kind }: Value): boolean => kind === 'unknown';
const same: Functions[string] = ([value]) => value;

function ofList(compute: (value: ListValue) => Value | undefined): Functions[string] {
  return ([value]) => (value?.kind === 'list' ? compute(value) : undefined);
}

/** In an open list, an unknown list stands for its items, which need be no lists. */
function asItems(value: Value): Value {
  return value.kind === 'unknown' ? { ...value, isCollection: false } : value;
}

function flattened(value: Value, budget: Budget): Value[] {
  budget.spend();
  return value.kind === 'list' ? value.items.flatMap((item) => flattened(item, budget)) : [asItems(value)];
}

function hasOpenList(value: Value): boolean {
  return isUnknown(value) || (value.kind === 'list' && (value.open || value.items.some(hasOpenList)));
}

/** What stands in for an unknown value is a default, like that of a variable. */
function firstOf(candidates: readonly Value[], run: Run): Value | undefined {
  const [first] = candidates;
  const fallback = candidates.find((value) => !isUnknown(value));
  if (fallback === first || !fallback || !isUsableDefault(fallback)) return first;
  if (first && run.guesses.mayBeSet(first)) return first;
  run.hasReadDefault = true;
  return run.usesDefaults ? fallback : first;
}

export const COLLECTION_FUNCTIONS: Functions = {
  concat(lists, { at }) {
    const items = lists.flatMap((value) => (value.kind === 'list' ? value.items : asItems(value)));
    return list(
      items,
      at,
      lists.some((value) => value.kind !== 'list' || value.open),
    );
  },
  merge(objects, { at }) {
    const given = objects.filter((value) => !isNull(value));
    const members = given.flatMap((value) => (value.kind === 'object' ? [...value.members.values()] : []));
    return object(
      members,
      at,
      given.some((value) => value.kind !== 'object' || value.open),
    );
  },
  flatten: ([value], { at, run }) => value && list(flattened(value, run.budget), at, hasOpenList(value)),
  compact: ofList(({ items, at, open }) =>
    list(
      items.filter((item) => !isEmpty(item)),
      at,
      open || items.some(isUnknown),
    ),
  ),
  distinct: ofList(distinct),
  sort: ofList(sorted),
  toset: ofList(setOf),
  tolist: ofList(({ items, at, open }) => list(items, at, open)),
  one: ofList(({ items, open, at }) => (open ? undefined : (items[0] ?? primitive(null, at)))),
  keys: ([value], { at }) =>
    value?.kind === 'object' && !value.open
      ? list(
          sortedMembers(value).map(({ key }) => string(key)),
          at,
        )
      : undefined,
  values: ([value], { at }) =>
    value?.kind === 'object'
      ? list(
          elementsOf(value).elements.map((element) => element.value),
          at,
          value.open,
        )
      : undefined,
  length([value], { at }) {
    if (value?.kind === 'list' && !value.open) return primitive(value.items.length, at);
    if (value?.kind === 'object' && !value.open) return primitive(value.members.size, at);
    const text = stringOf(value);
    return text === undefined ? undefined : primitive(Array.from(text).length, at);
  },
  element([value, position]) {
    if (value?.kind !== 'list' || value.open) return undefined;
    return value.items[(value.items.length === 1 ? 0 : (numberOf(position) ?? NaN)) % value.items.length];
  },
  lookup([value, key, fallback], { at, run }) {
    const found = value && key && index(value, key, at);
    if (!found || !fallback) return found;
    return isError(found) ? fallback : firstOf([found, fallback], run);
  },
  contains([value, sought], { at }) {
    if (value?.kind !== 'list' || !sought) return undefined;
    const answers = value.items.map((item) => areEqual(item, sought));
    if (answers.includes(true)) return primitive(true, at);
    return value.open || answers.includes(undefined) ? undefined : primitive(false, at);
  },
  range(bounds, { at, run }) {
    const [from, to] = bounds.length === 1 ? [0, numberOf(bounds[0])] : bounds.map(numberOf);
    if (bounds.length > 2 || from === undefined || to === undefined || to < from) return undefined;
    run.budget.spend(to - from);
    return list(
      Array.from({ length: Math.ceil(to - from) }, (_, step) => primitive(from + step, at)),
      at,
    );
  },
  coalesce: (values, { run }) =>
    firstOf(
      values.filter((value) => !isNull(value) && stringOf(value) !== ''),
      run,
    ),
  coalescelist: (values) => values.find((value) => !isEmpty(value)),
  try: (values, { run }) =>
    firstOf(
      values.filter((value) => !isError(value)),
      run,
    ),
  can: ([value], { at }) =>
    !value || (isUnknown(value) && !isError(value)) ? undefined : primitive(!isError(value), at),
  tomap: ([value]) => (value?.kind === 'string' || value?.kind === 'list' ? undefined : value),
  sensitive: same,
  nonsensitive: same,
};

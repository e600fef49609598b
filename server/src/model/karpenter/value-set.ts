/** The states that one node label may be in: any of a set of values, or absent. */
export interface ValueSet {
  /** If given, no other value is allowed. */
  readonly only?: readonly string[] | undefined;
  readonly except: readonly string[];
  /** Inclusive. With either of them, only integers are allowed. */
  readonly least: number;
  readonly most: number;
  readonly mayBeAbsent: boolean;
}

export const ANYTHING: ValueSet = { except: [], least: -Infinity, most: Infinity, mayBeAbsent: true };
export const PRESENT: ValueSet = { ...ANYTHING, mayBeAbsent: false };
export const ABSENT: ValueSet = { ...ANYTHING, only: [] };
export const NOTHING: ValueSet = { ...PRESENT, only: [] };

const INTEGER = /^-?\d+$/;

/** Nothing for an operator, or a bound, that Kubernetes would not accept. */
export function valueSetOf(operator: string | undefined, values: readonly string[]): ValueSet | undefined {
  switch (operator) {
    case 'In':
      return { ...PRESENT, only: values };
    case 'NotIn':
      return { ...ANYTHING, except: values };
    case 'Exists':
      return PRESENT;
    case 'DoesNotExist':
      return ABSENT;
    default:
      return values.length === 1 ? rangeOf(operator, values.join()) : undefined;
  }
}

function rangeOf(operator: string | undefined, bound: string): ValueSet | undefined {
  if (!INTEGER.test(bound)) return undefined;
  switch (operator) {
    case 'Gt':
      return { ...PRESENT, least: Number(bound) + 1 };
    case 'Gte':
      return { ...PRESENT, least: Number(bound) };
    case 'Lt':
      return { ...PRESENT, most: Number(bound) - 1 };
    case 'Lte':
      return { ...PRESENT, most: Number(bound) };
    default:
      return undefined;
  }
}

export function intersect(a: ValueSet, b: ValueSet): ValueSet {
  return {
    only: a.only?.filter((value) => allows(b, value)) ?? b.only,
    except: [...a.except, ...b.except],
    least: Math.max(a.least, b.least),
    most: Math.min(a.most, b.most),
    mayBeAbsent: a.mayBeAbsent && b.mayBeAbsent,
  };
}

export function allows(set: ValueSet, value: string): boolean {
  if (set.except.includes(value) || (set.only && !set.only.includes(value))) return false;
  const isBounded = set.least > -Infinity || set.most < Infinity;
  return !isBounded || (INTEGER.test(value) && Number(value) >= set.least && Number(value) <= set.most);
}

export function hasValue(set: ValueSet): boolean {
  if (set.only) return set.only.some((value) => allows(set, value));
  const withoutExceptions = { ...set, except: [] };
  const excluded = new Set(set.except.filter((value) => allows(withoutExceptions, value)));
  return set.most - set.least + 1 > excluded.size;
}

export function overlaps(a: ValueSet, b: ValueSet): boolean {
  if (a.mayBeAbsent && b.mayBeAbsent) return true;
  const listed = a.only ?? b.only;
  return listed ? listed.some((value) => allows(a, value) && allows(b, value)) : hasValue(intersect(a, b));
}

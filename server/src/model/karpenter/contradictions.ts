/** Requirements of one pool that no node can meet together. */
import { architectureOf } from '../../facts/machine-types';
import {
  ARCH,
  AUTO_MODE_INSTANCE,
  AWS_INSTANCE,
  INSTANCE_TYPE,
  LABEL_FORMS,
  LABELS_OF_EVERY_NODE,
  REAL_LABEL_VALUES,
} from '../../facts/node-labels';
import { mayHoldPlaceholder } from '../../syntax/template/stand-ins';
import { firstOfEach, groupBy } from '../../util/collections';
import { boundsByKey, type Constraint } from './constraints';
import { allows, ANYTHING, hasValue, intersect, type ValueSet } from './value-set';

export interface Contradiction {
  /** `unreal`: it names no value that exists. `types`: each type or family that it lists is ruled out. */
  readonly is: 'disjoint' | 'unreal' | 'types';
  readonly culprit: Constraint;
  readonly others: readonly Constraint[];
}

export function contradictionsIn(constraints: readonly Constraint[]): Contradiction[] {
  if (constraints.length === 0) return [];
  const byKey = groupBy(constraints, ({ key }) => key);
  const ofOneKey = LABELS_OF_EVERY_NODE.flatMap((key) => withinKey(key, byKey.get(key) ?? []) ?? []);
  const explained = new Set(ofOneKey.map(({ culprit }) => culprit.key));
  const rest = constraints.filter(({ key }) => !explained.has(key));
  const ofTypes = [AWS_INSTANCE, AUTO_MODE_INSTANCE].flatMap(
    (prefix) => acrossKeys(INSTANCE_TYPE, prefix, rest) ?? acrossKeys(`${prefix}family`, prefix, rest) ?? [],
  );
  return [...ofOneKey, ...firstOfEach(ofTypes, ({ culprit }) => culprit)];
}

function withinKey(key: string, constraints: readonly Constraint[]): Contradiction | undefined {
  const real = { ...ANYTHING, only: REAL_LABEL_VALUES.get(key) };
  const form = LABEL_FORMS.get(key)?.pattern;
  const mayExist = (value: string): boolean => !form || form.test(value) || mayHoldPlaceholder(value);
  let left: ValueSet = real;
  for (const [index, culprit] of constraints.entries()) {
    const wellFormed = { ...real, only: real.only ?? culprit.possibly.only?.filter(mayExist) };
    if (!hasValue(intersect(wellFormed, culprit.possibly))) return { is: 'unreal', culprit, others: [] };
    left = intersect(left, culprit.possibly);
    if (!hasValue(left)) return { is: 'disjoint', culprit, others: constraints.slice(0, index) };
  }
  return undefined;
}

/** An AWS instance type's name tells its family, category, generation, size and architecture. */
function acrossKeys(
  listKey: string,
  prefix: string,
  constraints: readonly Constraint[],
): Contradiction | undefined {
  const names = boundsByKey(constraints).get(listKey)?.possibly.only;
  const culprit = constraints.find(({ key, possibly }) => key === listKey && possibly.only);
  if (!names || !culprit) return undefined;
  const objections = names.map((name) => {
    const traits = traitsOf(name, prefix);
    return constraints.filter(({ key, possibly }) => {
      const value = traits.get(key);
      return key !== listKey && value !== undefined && !allows(possibly, value);
    });
  });
  if (objections.some(({ length }) => length === 0)) return undefined;
  return { is: 'types', culprit, others: [...new Set(objections.flat())] };
}

/** They are unknown for a name of another shape, such as `u-6tb1`. */
function traitsOf(name: string, prefix: string): Map<string, string | undefined> {
  const [, family, category, generation, size] =
    /^(([a-z]+)(\d+)[a-z\d-]*)(?:\.([a-z\d-]+))?$/.exec(name) ?? [];
  const traits = Object.entries({ family, category, generation, size });
  return new Map([
    ...traits.map(([trait, value]) => [prefix + trait, value] as const),
    [ARCH, architectureOf(family)],
  ]);
}

import { LABEL_FORMS, REAL_LABEL_VALUES, ZONE } from '../../facts/node-labels';
import type { Fix } from '../../fix/change';
import { removeItems, setValue } from '../../fix/yaml';
import type { Constraint } from '../../model/karpenter/constraints';
import { contradictionsIn, type Contradiction } from '../../model/karpenter/contradictions';
import type { Node } from '../../syntax/yaml/nodes';
import { get, itemsOf, placeOf, stringAt } from '../../syntax/yaml/read';
import type { Finding, Rule } from '../rule';
import { titleOf } from '../../wording/objects';
import { GENERAL_POOL } from '../examples/objects';

/** What other tools call these values, in lower case and without punctuation. */
const MEANT_VALUES = new Map([
  ['ondemand', 'on-demand'],
  ['spot', 'spot'],
  ['reserved', 'reserved'],
  ['amd64', 'amd64'],
  ['x8664', 'amd64'],
  ['x64', 'amd64'],
  ['arm64', 'arm64'],
  ['aarch64', 'arm64'],
]);
const MOST_SHOWN = 4;

const pool = (categories: string): string => `${GENERAL_POOL}\
        - { key: karpenter.k8s.aws/instance-category, operator: In, values: [${categories}] }
        - { key: karpenter.k8s.aws/instance-family, operator: In, values: [g6] }
`;

export const impossibleRequirements: Rule = {
  id: 'karpenter/impossible-requirements',
  severity: 'error',
  docs: {
    summary: "No node can meet all of a pool's requirements.",
    why:
      'All requirements and node labels of a pool must hold together. When they leave no value for a label that ' +
      'every node has, Karpenter launches nothing from the pool. The rule also knows the real values of the ' +
      "capacity type and the architecture, the forms of zones and of AWS's instance labels, and that the name of an AWS instance type tells its family, category, " +
      'generation, size and architecture. It does not know which types a region offers, and is silent on custom and optional ' +
      'labels, where an empty set means that the label is absent. A misspelt capacity type or architecture beside a right one is a warning.',
    sources: ['https://github.com/aws/containers-roadmap/issues/2533'],
    bad: pool('c, m'),
    good: pool('g'),
  },
  yieldsTo: ['karpenter/wrong-version-field', 'karpenter/restricted-label'],
  check: {
    *pool({ resource, provider, written }) {
      const constraints = written.known;
      const contradictions = contradictionsIn(constraints);
      if (contradictions.length === 0) yield* constraints.flatMap(misspeltBesideOthers);
      for (const contradiction of contradictions) {
        const { is, culprit, others } = contradiction;
        // Other clouds have zones that are named like the regions of AWS.
        const isOtherZone =
          is === 'unreal' && culprit.key === ZONE && provider !== 'aws' && provider !== 'auto-mode';
        if (!culprit.at || isOtherZone) continue;
        const values = REAL_LABEL_VALUES.get(culprit.key);
        const real = values ? `one of ${values.join(', ')}` : LABEL_FORMS.get(culprit.key)?.name;
        yield {
          at: placeOf(culprit.at),
          message: `${causeOf(contradiction)}, so ${titleOf(resource)} can never launch a node.`,
          help:
            is === 'unreal' && real
              ? `Allow ${real}.`
              : 'All requirements and labels must hold together: widen or delete one of them.',
          related: others
            .slice(0, MOST_SHOWN)
            .flatMap((other) =>
              other.at ? [{ at: placeOf(other.at), message: `${describe(other)} must hold too.` }] : [],
            ),
          fixes: () => (is === 'unreal' ? respell(culprit) : removals(contradiction, constraints)),
        };
      }
    },
  },
};

function causeOf({ is, culprit, others }: Contradiction): string {
  if (is === 'unreal') return `No real value satisfies ${describe(culprit)}`;
  const rest = others.slice(0, MOST_SHOWN).map(describe).join(' and ');
  if (is === 'types') return `Every entry of ${describe(culprit)} is ruled out by ${rest}`;
  return `${describe(culprit)} leaves no value together with ${rest}`;
}

function describe({ key, operator = '…', values: { known } }: Constraint): string {
  const shown = known.length > MOST_SHOWN ? [...known.slice(0, MOST_SHOWN), '…'] : known;
  const list = operator === 'Exists' || operator === 'DoesNotExist' ? '' : ` [${shown.join(', ')}]`;
  return `${key.slice(key.indexOf('/') + 1)} ${operator}${list}`;
}

/** The allowed values that are another tool's spelling of a real one, which is not listed itself. */
function misspeltValues({ key, operator, item, values }: Constraint): { node: Node; value: string }[] {
  const real = operator === 'In' ? REAL_LABEL_VALUES.get(key) : undefined;
  if (!real) return [];
  return itemsOf(get(item, 'values')).flatMap((node) => {
    const value = MEANT_VALUES.get(stringAt(node)?.toLowerCase().replace(/[-_ ]/g, '') ?? '');
    return value !== undefined && real.includes(value) && !values.known.includes(value)
      ? [{ node, value }]
      : [];
  });
}

function misspeltBesideOthers(constraint: Constraint): Finding[] {
  if (!constraint.values.complete) return [];
  return misspeltValues(constraint).map(({ node, value }) => ({
    at: placeOf(node),
    severity: 'warning',
    message: `No node has the value ${stringAt(node) ?? ''}, so this requirement allows no ${value} nodes.`,
    help: `Write it as ${value}.`,
    fixes: () => respell(constraint),
  }));
}

function respell(constraint: Constraint): Fix[] {
  const meant = misspeltValues(constraint);
  if (meant.length === 0) return [];
  const title = `Change to ${meant.map(({ value }) => value).join(', ')}`;
  return [{ title, safe: false, changes: meant.map(({ node, value }) => setValue(node, value)) }];
}

/** One fix for each requirement without which the contradiction is gone. */
function removals({ culprit, others }: Contradiction, constraints: readonly Constraint[]): Fix[] {
  const before = contradictionsIn(constraints).length;
  return [...others.slice(0, MOST_SHOWN), culprit].flatMap((side) => {
    if (!side.item || contradictionsIn(constraints.filter((other) => other !== side)).length >= before) {
      return [];
    }
    return [
      { title: `Remove ${describe(side)}`, safe: false, manual: true, changes: [removeItems([side.item])] },
    ];
  });
}

/** What a workload's pods ask of a node. */
import type { Node } from '../../syntax/yaml/nodes';
import { isAbsent } from '../../syntax/yaml/read';
import { memoize } from '../../text/lazy';
import { joinListings, listAt, readEach, type Listing } from '../listing';
import { boundsByKey, expressionsAt, labelsAt, type Bounds, type Constraint } from './constraints';
import { taintsAt, type Taint } from './taints';
import type { Workload } from './workload';

/** Constraints that must all hold. */
export interface Term extends Listing<Constraint> {
  readonly bounds: ReadonlyMap<string, Bounds>;
}

export interface Placement {
  /** Any one will do. Each includes the node selector; preferences are left out. */
  readonly terms: readonly Term[];
  readonly tolerations: Listing<Taint>;
}

export const REQUIRED = 'requiredDuringSchedulingIgnoredDuringExecution';
const NODE_AFFINITY = ['spec', 'affinity', 'nodeAffinity', REQUIRED];

export const placementOf = memoize(({ pod }: Workload): Placement => {
  const selector = labelsAt(pod, 'spec', 'nodeSelector');
  return {
    terms: affinityTerms(pod).map((term) => termOf(joinListings(selector, term))),
    tolerations: taintsAt(pod, 'spec', 'tolerations'),
  };
});

function affinityTerms(pod: Node): readonly Listing<Constraint>[] {
  if (isAbsent(pod, ...NODE_AFFINITY)) return [{ known: [], complete: true }];
  const { known, complete } = readEach(listAt(pod, ...NODE_AFFINITY, 'nodeSelectorTerms'), (term) =>
    joinListings(expressionsAt(term, 'matchExpressions'), expressionsAt(term, 'matchFields')),
  );
  // An empty term matches no node.
  const terms = known.filter((term) => term.known.length > 0 || !term.complete);
  return complete ? terms : [...terms, { known: [], complete: false }];
}

function termOf(constraints: Listing<Constraint>): Term {
  return { ...constraints, bounds: boundsByKey(constraints.known) };
}

/** The same placement with one more constraint, such as the zones of a volume. */
export function narrowed(placement: Placement, constraint: Constraint): Placement {
  const terms = placement.terms.map(({ known, complete }) =>
    termOf({ known: [...known, constraint], complete }),
  );
  return { ...placement, terms };
}

/** Whether the pods cannot be placed without meeting a constraint of this sort. */
export function alwaysRequires({ terms }: Placement, test: (constraint: Constraint) => boolean): boolean {
  return terms.length > 0 && terms.every(({ known }) => known.some(test));
}

/** What keeps Karpenter from evicting a workload's pods. */
import { DO_NOT_DISRUPT, DO_NOT_EVICT } from '../../facts/node-labels';
import type { Node } from '../../syntax/yaml/nodes';
import { get, isAbsent, isUnknown, stringAt } from '../../syntax/yaml/read';
import { scalarType } from '../../syntax/yaml/scalar-types';
import type { Cluster } from '../cluster';
import { joinListings } from '../listing';
import type { Resource } from '../resource';
import { boundsByKey, expressionsAt, labelsAt } from './constraints';
import type { Pool } from './pool';
import { ABSENT, overlaps } from './value-set';
import type { Workload } from './workload';

const DURATION = /^(?:(?:\d+(?:\.\d*)?|\.\d+)(?:ns|us|µs|ms|s|m|h))+$/;
/** A StatefulSet gives these to its pods. */
const ADDED_LABELS = ['statefulset.kubernetes.io/pod-name', 'apps.kubernetes.io/pod-index'];

/** What a value of `do-not-disrupt` on a pod does. */
export function effectOfValue(node: Node): 'protects' | 'off' | 'invalid' | 'unknown' {
  if (isUnknown(node)) return 'unknown';
  if (node.kind !== 'scalar' || scalarType(node) !== 'string') return 'invalid';
  if (node.value === 'false') return 'off';
  const isDuration = DURATION.test(node.value) && /[1-9]/.test(node.value);
  return node.value === 'true' || isDuration ? 'protects' : 'invalid';
}

export function readsDoNotEvict({ version }: Pool): boolean {
  return version === 'v1alpha5' || version === 'v1beta1';
}

/** Whether the pods may carry an annotation that this pool's Karpenter honours. */
export function mayOptOut({ pod }: Workload, pool: Pool): boolean {
  const keys = readsDoNotEvict(pool) ? [DO_NOT_DISRUPT, DO_NOT_EVICT] : [DO_NOT_DISRUPT];
  return keys.some(
    (key) =>
      !isAbsent(pod, 'metadata', 'annotations', key) &&
      stringAt(pod, 'metadata', 'annotations', key) !== 'false',
  );
}

/** Whether a PodDisruptionBudget in sight may select the pods. */
export function mayHaveBudget({ resource, pod }: Workload, cluster: Cluster): boolean {
  const labels = labelsAt(pod, 'metadata', 'labels');
  const byKey = boundsByKey(labels.known);
  const maySelect = ({ root, version }: Resource): boolean => {
    if (isAbsent(root, 'spec', 'selector')) return false;
    const selector = get(root, 'spec', 'selector');
    const wanted = joinListings(
      labelsAt(selector, 'matchLabels'),
      expressionsAt(selector, 'matchExpressions'),
    );
    if (!wanted.complete || wanted.known.some(({ values }) => !values.complete)) return true;
    if (wanted.known.length === 0) return version !== 'v1beta1';
    return wanted.known.every(({ key, possibly }) => {
      const label = byKey.get(key);
      if (label) return overlaps(possibly, label.possibly);
      return !labels.complete || ADDED_LABELS.includes(key) || overlaps(possibly, ABSENT);
    });
  };
  const isInNamespace = ({ namespace }: Resource): boolean =>
    namespace === undefined || (resource.namespace ?? namespace) === namespace;
  return cluster.all('PodDisruptionBudget').some((budget) => isInNamespace(budget) && maySelect(budget));
}

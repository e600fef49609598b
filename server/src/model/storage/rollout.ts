import type { Node } from '../../syntax/yaml/nodes';
import { get, isAbsent, stringAt } from '../../syntax/yaml/read';
import type { Workload } from '../karpenter/workload';

/** Whether a Deployment of one replica keeps its old pod until the new one is ready. */
export function keepsOldPodInRollout({ resource, replicas }: Workload): boolean {
  if (resource.kind !== 'Deployment' || replicas !== 1) return false;
  const spec = get(resource.root, 'spec');
  if (strategySetting(spec, ['type'], 'RollingUpdate') !== 'RollingUpdate') return false;
  const surge = strategySetting(spec, ['rollingUpdate', 'maxSurge'], '25%');
  const unavailable = strategySetting(spec, ['rollingUpdate', 'maxUnavailable'], '25%');
  if (surge === undefined || unavailable === undefined) return false;
  // A percentage rounds up for the surge, and down for the unavailable pods.
  const wholePod = unavailable.endsWith('%') ? 100 : 1;
  return parseInt(surge, 10) > 0 && parseInt(unavailable, 10) < wholePod;
}

function strategySetting(
  spec: Node | undefined,
  path: readonly string[],
  fallback: string,
): string | undefined {
  return isAbsent(spec, 'strategy', ...path) ? fallback : stringAt(spec, 'strategy', ...path);
}

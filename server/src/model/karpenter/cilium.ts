import { get, itemsOf, stringAt } from '../../syntax/yaml/read';
import { memoize } from '../../text/lazy';
import type { Cluster } from '../cluster';
import type { Resource } from '../resource';
import { containersOf } from './containers';
import { workloadOf } from './workload';

/** Flux, Argo CD, K3s and Cluster API's add-on provider. */
const RELEASE_KINDS = ['HelmRelease', 'Application', 'ApplicationSet', 'HelmChart', 'HelmChartProxy'];

/** The objects that install Cilium. */
export const ciliumInstallsIn = memoize((cluster: Cluster): readonly Resource[] => [
  ...cluster.all('DaemonSet').filter(runsAgent),
  ...RELEASE_KINDS.flatMap((kind) => cluster.all(kind)).filter((release) =>
    chartsOf(release).some((chart) => chart?.split('/').at(-1) === 'cilium'),
  ),
]);

function runsAgent(resource: Resource): boolean {
  const workload = workloadOf(resource);
  return (
    !!workload && containersOf(workload).some(({ repository }) => /(?:^|\/)cilium\/cilium$/.test(repository))
  );
}

function chartsOf({ root }: Resource): (string | undefined)[] {
  const spec = get(root, 'spec', 'template', 'spec') ?? get(root, 'spec');
  const sources = [spec, get(spec, 'chart', 'spec'), get(spec, 'source'), ...itemsOf(get(spec, 'sources'))];
  return [
    ...sources.map((source) => stringAt(source, 'chart')),
    stringAt(spec, 'chartName'),
    stringAt(spec, 'chartRef', 'name'),
  ];
}

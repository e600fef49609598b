/** Pairs YAML trees with the key table that describes them. */
import {
  apiVersionsOf,
  autoinstallShape,
  childShape,
  claimTemplateShape,
  cloudConfigShape,
  objectShape,
  podPartShape,
  shapeOfAnyVersion,
} from '../../facts/keys';
import type { Reader } from '../../facts/keys/readers';
import { applyOperation, impliedMapping } from '../../syntax/yaml/compose';
import type { Mapping, Node } from '../../syntax/yaml/nodes';
import { get, itemsOf, mappingAt, scalarAt, stringAt } from '../../syntax/yaml/read';
import { memoize } from '../../util/lazy';
import { definitionsOf, operationsOf } from '../capi/class-patches';
import type { KubeadmConfig } from '../capi/kubeadm-config';
import { allContainersIn } from '../karpenter/containers';
import { workloadOf } from '../karpenter/workload';
import { mayBePartial, type Resource } from '../objects/resource';
import type { UserData, UserDataPart } from '../files/user-data';
import type { ObjectScope } from '../objects/scope';
import { shapeOfCustomResource } from './custom-resources';
import { isForOtherSystem } from './other-systems';
import { isEarlyClusterApi } from './rewriting';
import { validate, type ShapedTree } from './violations';

export interface KeyedTree extends ShapedTree {
  readonly root: Mapping;
  /** A kind, or `cloud-config`. */
  readonly kind: string;
  readonly apiVersion?: string;
  /**
   * `declared`: the document names its format. `guessed`: only its keys suggest it, so it may be another program's.
   * `versionless`: a template decides the version, so the table helps with writing but proves nothing.
   */
  readonly basis: 'declared' | 'guessed' | 'versionless';
}

export const violationsOf = memoize((tree: KeyedTree) => validate(tree));

export function treesOfCloudConfig({ root, declaredBy }: UserDataPart, { host }: UserData): KeyedTree[] {
  if (!root || isForOtherSystem(root)) return [];
  const basis = declaredBy !== 'nothing' || host.named ? 'declared' : 'guessed';
  const tree: KeyedTree = {
    root,
    shape: cloudConfigShape(),
    reader: 'cloud-init',
    kind: 'cloud-config',
    basis,
  };
  const answers = mappingAt(root, 'autoinstall');
  if (!answers) return [tree];
  return [
    tree,
    { root: answers, shape: autoinstallShape(), reader: 'subiquity', kind: 'autoinstall', basis },
  ];
}

export function treesOfResource(resource: Resource, scope: ObjectScope): KeyedTree[] {
  const trees = builtInTrees(resource);
  const shape = trees.length === 0 ? shapeOfCustomResource(resource, scope) : undefined;
  if (!shape) return trees;
  const { root, kind } = resource;
  const [apiVersion, partial] = [stringAt(root, 'apiVersion'), mayBePartial(resource)];
  return [
    {
      root,
      shape,
      reader: 'provider',
      kind,
      apiVersion,
      basis: 'declared',
      partial,
      webhook: 'drops-and-fills',
    },
  ];
}

function builtInTrees(resource: Resource): KeyedTree[] {
  const { group, kind, root } = resource;
  const isWorkload = ['', 'apps', 'batch'].includes(group ?? '?');
  const trees = [
    ...treesOfObject(root, root),
    ...(isWorkload ? treesOfClaimTemplates(root) : []),
    ...treesOfPodParts(resource),
  ];
  const partial = mayBePartial(resource);
  return [
    ...trees.map((tree) => ({ ...tree, partial })),
    ...(kind === 'ClusterClass' ? treesOfPatches(root) : []),
  ];
}

function treesOfClaimTemplates(workload: Mapping): KeyedTree[] {
  const spec = get(workload, 'spec', 'jobTemplate', 'spec') ?? get(workload, 'spec');
  const volumes = itemsOf(get(get(spec, 'template', 'spec') ?? spec, 'volumes'));
  return [
    ...itemsOf(get(spec, 'volumeClaimTemplates')),
    ...volumes.map((volume) => get(volume, 'ephemeral', 'volumeClaimTemplate')),
  ]
    .flatMap((template) => mappingAt(template) ?? [])
    .map((root) => ({
      root,
      shape: claimTemplateShape(),
      reader: 'claim-template',
      kind: 'PersistentVolumeClaim',
      apiVersion: 'v1',
      basis: 'declared',
    }));
}

function treesOfPodParts(resource: Resource): KeyedTree[] {
  const podSpec = workloadOf(resource)?.podSpec;
  const containers = allContainersIn(podSpec);
  const trees = (kind: 'volume' | 'volumeMount', holder: Node | undefined): KeyedTree[] =>
    itemsOf(get(holder, `${kind}s`))
      .flatMap((item) => mappingAt(item) ?? [])
      .map((root) => ({
        root,
        shape: podPartShape(kind),
        reader: 'api-server',
        kind,
        apiVersion: 'v1',
        basis: 'declared',
      }));
  return [...trees('volume', podSpec), ...containers.flatMap((container) => trees('volumeMount', container))];
}

/** A spec in its wrapper is part of that object's tree. */
export const treesOfFragment = memoize(({ spec, resource }: KubeadmConfig): KeyedTree[] => {
  const wrapper = resource ? undefined : shapeOfAnyVersion('KubeadmConfig');
  const shape = wrapper && childShape(wrapper, 'spec');
  return shape ? [{ root: spec, shape, reader: 'api-server', kind: 'KubeadmConfig', basis: 'guessed' }] : [];
});

const READER_OF_KIND = new Map<string, Reader>([
  ['KubeletConfiguration', 'kubelet'],
  ['KubeProxyConfiguration', 'kube-proxy'],
  ['NodeConfig', 'nodeadm'],
]);

/** `type` holds the `apiVersion` and `kind` that describe `root`. */
export function treesOfObject(root: Mapping, type: Node | undefined): KeyedTree[] {
  const kind = stringAt(type, 'kind') ?? '';
  // EKS Hybrid Nodes have a nodeadm of their own, with other keys.
  if (kind === 'NodeConfig' && get(root, 'spec', 'hybrid')) return [];
  const apiVersion = stringAt(type, 'apiVersion');
  const reader = READER_OF_KIND.get(kind) ?? (kind.endsWith('Configuration') ? 'kubeadm' : 'api-server');
  if (apiVersion !== undefined) {
    const shape = objectShape(apiVersion, kind);
    const webhook = webhookOf(apiVersion, kind);
    return shape ? [{ root, shape, reader, kind, apiVersion, basis: 'declared', webhook }] : [];
  }
  const shape = mayBeKnownGroup(scalarAt(type, 'apiVersion')?.value ?? '', kind) && shapeOfAnyVersion(kind);
  return shape ? [{ root, shape, reader, kind, basis: 'versionless' }] : [];
}

/** Since v1beta2 Cluster API's own webhooks keep empty values, but extensions add theirs to the Cluster. */
function webhookOf(apiVersion: string, kind: string): ShapedTree['webhook'] {
  if (isEarlyClusterApi(apiVersion)) return 'drops-and-fills';
  return kind === 'Cluster' ? 'drops' : undefined;
}

function mayBeKnownGroup(templated: string, kind: string): boolean {
  const group = /^[\w.-]+\//.exec(templated)?.[0] ?? '';
  return apiVersionsOf(kind).some((apiVersion) => apiVersion.startsWith(group));
}

/** Each operation becomes an object that holds only its value, at its path. */
function treesOfPatches(clusterClass: Mapping): KeyedTree[] {
  return definitionsOf(clusterClass).flatMap(({ selector, items }) =>
    items
      .flatMap((item) => operationsOf(item))
      .map((operation) => applyOperation(impliedMapping(operation.at, true), operation))
      .flatMap((root) => treesOfObject(root, selector))
      .map((tree) => ({ ...tree, partial: true })),
  );
}

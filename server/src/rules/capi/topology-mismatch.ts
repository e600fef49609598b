import { mayDiscoverVariables, variablesOf } from '../../model/capi/class-variables';
import { controlPlaneOwnerOf, isClusterApi } from '../../model/capi/clusters';
import { nearMisses } from '../../model/keys/near-miss';
import { validate } from '../../model/keys/violations';
import { listAt, readEach, type Listing } from '../../model/objects/listing';
import { mayBePartial, type Resource } from '../../model/objects/resource';
import { changeValueTo } from '../../recipes/change-to';
import { mayHoldPlaceholder } from '../../syntax/template/stand-ins';
import type { Node } from '../../syntax/yaml/nodes';
import { entryOf, get, itemsOf, placeOf, stringAt } from '../../syntax/yaml/read';
import { linksTo, titleOf } from '../../wording/objects';
import type { Finding, Rule } from '../rule';

const WORKER_KEYS = ['machineDeployments', 'machinePools'];
const REJECTED = 'so the Cluster is rejected or never built';

const example = (value: string): string => `apiVersion: cluster.x-k8s.io/v1beta2
kind: ClusterClass
metadata:
  name: lab
spec:
  infrastructure:
    templateRef: { apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: DockerClusterTemplate, name: lab }
  controlPlane:
    templateRef: { apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlaneTemplate, name: lab }
  variables:
    - name: diskSize
      required: true
      schema:
        openAPIV3Schema: { type: integer }
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: first
spec:
  topology:
    classRef: { name: lab }
    version: v1.34.0
    variables:
      - name: diskSize
        value: ${value}
`;

export const topologyMismatch: Rule = {
  id: 'capi/topology-mismatch',
  severity: 'error',
  docs: {
    summary: "A Cluster's topology does not fit its ClusterClass.",
    why:
      'Each worker class and each variable that a Cluster names must be defined by its class, each value must ' +
      "fit the variable's schema, and each required variable with no default must be set. The rule is silent " +
      'unless exactly one class of that name is in the workspace, and on unknown names if the class has ' +
      'external patches. CEL rules in a schema are not evaluated.',
    sources: ['https://github.com/kubernetes-sigs/cluster-api'],
    bad: example('40Gi'),
    good: example('40'),
  },
  check: {
    *resource(resource, { cluster }) {
      const entry = entryOf(get(resource.root, 'spec'), 'topology');
      if (resource.kind !== 'Cluster' || !isClusterApi(resource) || !entry) return;
      const clusterClass = controlPlaneOwnerOf(resource, cluster);
      if (clusterClass?.kind !== 'ClusterClass' || clusterClass.partial) return;
      yield* unknownClasses(entry.value, clusterClass);
      yield* badVariables(entry.value, clusterClass);
      if (!mayBePartial(resource)) {
        yield* unsetVariables(entry.key, entry.value, clusterClass);
      }
    },
  },
};

function* unknownClasses(topology: Node, clusterClass: Resource): Iterable<Finding> {
  for (const key of WORKER_KEYS) {
    const defined = readEach(listAt(clusterClass.root, 'spec', 'workers', key), (item) =>
      stringAt(item, 'class'),
    );
    for (const worker of itemsOf(get(topology, 'workers', key))) {
      yield* undefinedName(get(worker, 'class'), defined, `class of ${key}`, clusterClass);
    }
  }
}

function* badVariables(topology: Node, clusterClass: Resource): Iterable<Finding> {
  const { known, complete } = variablesOf(clusterClass);
  const shapes = new Map(known.map(({ name, shape }) => [name, shape]));
  const defined = { known: [...shapes.keys()], complete: complete && !mayDiscoverVariables(clusterClass) };
  const groups = [
    get(topology, 'controlPlane'),
    ...WORKER_KEYS.flatMap((key) => itemsOf(get(topology, 'workers', key))),
  ];
  const lists = [get(topology, 'variables'), ...groups.map((group) => get(group, 'variables', 'overrides'))];
  for (const variable of lists.flatMap(itemsOf)) {
    yield* undefinedName(get(variable, 'name'), defined, 'variable', clusterClass);
    const name = stringAt(variable, 'name') ?? '';
    const [shape, entry] = [shapes.get(name), entryOf(variable, 'value')];
    if (!shape || !entry || variable.kind !== 'mapping') continue;
    // Under its own name, so that a message names the variable.
    const root = { ...variable, entries: [{ ...entry, name }] };
    const tree = {
      root,
      shape: { types: ['mapping'], keys: { [name]: shape } },
      reader: 'api-server',
    } as const;
    for (const { kind, place, problem, help } of validate(tree)) {
      yield {
        at: placeOf(
          kind === 'unknown-key' || place.node.kind !== 'scalar'
            ? (place.entry?.key ?? place.node)
            : place.node,
        ),
        message: `By the schema in ${titleOf(clusterClass)}, ${problem}, ${REJECTED}.`,
        help,
        related: linksTo([clusterClass], 'defines the variable.'),
      };
    }
  }
}

function* unsetVariables(key: Node, topology: Node, clusterClass: Resource): Iterable<Finding> {
  const given = readEach(listAt(topology, 'variables'), (variable) => stringAt(variable, 'name'));
  const { known } = variablesOf(clusterClass);
  const defined = known.map(({ name }) => name);
  // A misspelt name is reported as such.
  const meant = new Set(
    given.known.flatMap((name) => (defined.includes(name) ? [name] : nearMisses(name, defined))),
  );
  const unset = known.filter(({ name, mustBeSet }) => mustBeSet && !meant.has(name)).map(({ name }) => name);
  if (!given.complete || unset.length === 0) return;
  yield {
    at: placeOf(key),
    message: `${titleOf(clusterClass)} requires a value for ${unset.join(' and ')}, ${REJECTED}.`,
    help: 'Set it under topology.variables, or give it a default in the class.',
    related: linksTo([clusterClass], 'defines the variable.'),
  };
}

function* undefinedName(
  at: Node | undefined,
  { known, complete }: Listing<string>,
  what: string,
  clusterClass: Resource,
): Iterable<Finding> {
  const name = stringAt(at);
  if (!at || !name || !complete || known.includes(name) || mayHoldPlaceholder(name)) return;
  const near = nearMisses(name, known);
  yield {
    at: placeOf(at),
    message: `${titleOf(clusterClass)} defines no ${what} named "${name}", ${REJECTED}.`,
    help:
      near.length > 0
        ? `Use ${near.join(' or ')}.`
        : 'Define it in the class, or use a name that the class has.',
    related: linksTo([clusterClass], 'is the class.'),
    fixes: () => near.map((meant) => changeValueTo(at, meant)),
  };
}

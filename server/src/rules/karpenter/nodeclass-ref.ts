import { posix } from 'node:path';
import { PROVIDERS } from '../../facts/node-labels';
import type { Fix } from '../../fix/change';
import { addEntries, setValue } from '../../fix/yaml';
import type { ObjectScope } from '../../model/objects/scope';
import {
  classesOf,
  classKindsOf,
  classReferenceOf,
  groupOfClassKind,
  isNodeClass,
  poolsByClassName,
} from '../../model/karpenter/node-class';
import { type Pool } from '../../model/karpenter/pool';
import { unusedObjects } from '../../model/objects/references';
import type { Resource } from '../../model/objects/resource';
import { changeValueTo } from '../../recipes/change-to';
import { mayHoldPlaceholder } from '../../syntax/template/stand-ins';
import type { Mapping, Node } from '../../syntax/yaml/nodes';
import { get, isAbsent, mappingAt, placeOf, scalarAt, stringAt } from '../../syntax/yaml/read';
import type { Finding, Rule } from '../rule';
import { linksTo, titleOf, titleOfFirst } from '../../wording/objects';
import { GENERAL_POOL } from '../examples/objects';

const MOST_OFFERS = 3;

export const nodeClassRef: Rule = {
  id: 'karpenter/nodeclass-ref',
  severity: 'error',
  docs: {
    summary: "A pool's reference to its node class must be complete, and name a class that exists.",
    why:
      'A v1 `nodeClassRef` needs `group`, `kind` and `name`, and the group has no version. A pool whose class ' +
      'does not exist never becomes ready and launches nothing. Classes often come from Terraform, so an ' +
      "unknown name is a warning only if the pool's folder holds a class of that kind which no pool uses. " +
      "Templated names and Auto Mode's built-in `default` are left alone.",
    sources: [
      'https://github.com/luminartech/helm-charts-public/pull/380',
      'https://github.com/aws/karpenter-provider-aws/issues/6024',
    ],
    bad: GENERAL_POOL.replace('karpenter.k8s.aws', 'karpenter.k8s.aws/v1'),
    good: GENERAL_POOL,
  },
  yieldsTo: ['karpenter/wrong-version-field'],
  check: {
    *pool(pool, { cluster }) {
      const entry = classReferenceOf(pool);
      const reference = mappingAt(entry?.value);
      if (!entry || !reference) return;
      if (pool.version === 'v1') {
        yield* incomplete(pool, entry.key, reference, cluster);
        yield* wrongGroup(reference);
        yield* wrongKind(reference);
      }
      yield* dangling(pool, reference, cluster);
    },
  },
};

function* incomplete(pool: Pool, key: Node, reference: Mapping, cluster: ObjectScope): Iterable<Finding> {
  // An `apiVersion` is the old spelling of the group, and is reported as such.
  const required = get(reference, 'apiVersion') ? ['kind', 'name'] : ['group', 'kind', 'name'];
  const missing = required.filter((field) => isAbsent(reference, field) || stringAt(reference, field) === '');
  if (pool.isFragment || missing.length === 0) return;
  yield {
    at: placeOf(key),
    message: `This nodeClassRef has no ${missing.join(' or ')}, so ${titleOf(pool.resource)} is rejected.`,
    help: 'In v1, give the group, kind and name of the node class.',
    fixes: () => completions(pool, reference, missing, cluster),
  };
}

function completions(
  pool: Pool,
  reference: Mapping,
  missing: readonly string[],
  cluster: ObjectScope,
): Fix[] {
  const found = new Set(classesOf(pool, cluster).map(({ kind }) => kind));
  const [kind, ...others] = found.size > 0 ? found : classKindsOf(pool, reference);
  const group = groupOfClassKind(kind);
  const canAddAll = missing.every((field) => field !== 'name' && !get(reference, field));
  if (!kind || !group || others.length > 0 || !canAddAll) return [];
  const added = Object.entries({ group, kind }).filter(([field]) => missing.includes(field));
  const title = `Add ${added.map((pair) => pair.join(': ')).join(' and ')}`;
  return [{ title, safe: found.size === 1, changes: [addEntries(reference, Object.fromEntries(added))] }];
}

function* wrongGroup(reference: Mapping): Iterable<Finding> {
  const at = scalarAt(reference, 'group');
  const group = stringAt(at);
  if (!at || group === undefined) return;
  const [bare = ''] = group.split('/');
  const kind = stringAt(reference, 'kind') ?? '';
  const own = groupOfClassKind(kind);
  // Other providers have a NodeClass too, so only a group that we know can be the wrong one.
  const isForeign =
    own !== undefined &&
    own !== bare &&
    [...PROVIDERS, { group: 'karpenter.sh' }].some((other) => other.group === bare);
  if (!isForeign && bare === group) return;
  const right = isForeign ? own : bare;
  yield {
    at: placeOf(at),
    message: isForeign
      ? `${bare} has no kind ${kind}, so the pool finds no node class and launches nothing.`
      : `The group ${group} includes a version, so the NodePool is rejected.`,
    help: `Write ${right}.`,
    fixes: () => [{ title: `Change to ${right}`, safe: !isForeign, changes: [setValue(at, right)] }],
  };
}

function* wrongKind(reference: Mapping): Iterable<Finding> {
  const at = scalarAt(reference, 'kind');
  const [group, kind] = [stringAt(reference, 'group'), stringAt(at)];
  const [right] = PROVIDERS.find((provider) => provider.group === group)?.kinds ?? [];
  // With a kind of another provider, the group is reported.
  if (!at || !kind || !right || groupOfClassKind(kind) || mayHoldPlaceholder(kind)) return;
  yield {
    at: placeOf(at),
    message: `${group ?? ''} has no node class ${kind}, so the pool launches nothing.`,
    help: `Write ${right}.`,
    fixes: () => [changeValueTo(at, right)],
  };
}

function* dangling(pool: Pool, reference: Mapping, cluster: ObjectScope): Iterable<Finding> {
  const at = scalarAt(reference, 'name');
  const name = stringAt(at);
  const hasOtherProvider =
    pool.provider === undefined && (get(reference, 'group') ?? get(reference, 'apiVersion'));
  if (!at || !name || hasOtherProvider || (pool.provider === 'auto-mode' && name === 'default')) return;
  if (classesOf(pool, cluster).length > 0) return;
  const kinds = classKindsOf(pool, reference);
  const classes = kinds.flatMap((kind) => cluster.all(kind).filter(isNodeClass));
  if (classes.some(({ root }) => stringAt(root, 'metadata', 'name') === undefined)) return;
  const isNearby = ({ file }: Resource): boolean => posix.dirname(file) === posix.dirname(pool.resource.file);
  const withUnknownClass = poolsByClassName(cluster).get(undefined) ?? [];
  if (withUnknownClass.some(({ resource }) => isNearby(resource))) return;
  const unused = kinds
    .flatMap((kind) => unusedObjects('karpenter', kind, cluster))
    .filter((other) => isNodeClass(other) && isNearby(other));
  const [first] = unused;
  if (!first) return;
  yield {
    at: placeOf(at),
    severity: 'warning',
    message: `No ${first.kind} in these files is named ${name}, while no pool uses ${titleOfFirst(unused)}. Without its class, the pool launches nothing.`,
    help: 'Correct the name, unless the class is made elsewhere.',
    related: linksTo(unused, 'is used by no pool.'),
    fixes: () =>
      unused.slice(0, MOST_OFFERS).map((other) => ({
        title: `Refer to ${titleOf(other)}`,
        safe: false,
        changes: [setValue(at, other.name ?? name)],
      })),
  };
}

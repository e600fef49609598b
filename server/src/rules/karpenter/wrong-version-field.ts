import { KARPENTER_KINDS, UNDERUTILIZED, type Generation } from '../../facts/karpenter-versions';
import { DO_NOT_CONSOLIDATE, DO_NOT_DISRUPT } from '../../facts/node-labels';
import type { Fix } from '../../fix/change';
import { Rewrite } from '../../fix/rewrite';
import { removeEntries, renameKey, setPath, setValue } from '../../fix/yaml';
import type { ObjectScope } from '../../model/objects/scope';
import { classReferenceOf } from '../../model/karpenter/node-class';
import { poolOf, type Pool } from '../../model/karpenter/pool';
import { foreignFields, generationOf, type ForeignField } from '../../model/karpenter/versions';
import { standsAlone, type Resource } from '../../model/objects/resource';
import { apiVersionOf } from '../../model/objects/texts';
import type { Mapping, Node, Scalar } from '../../syntax/yaml/nodes';
import {
  entriesOf,
  entryOf,
  get,
  isAbsent,
  mappingAt,
  placeOf,
  scalarAt,
  stringAt,
} from '../../syntax/yaml/read';
import { goDurationSeconds } from '../../util/go-duration';
import type { Finding, Rule } from '../rule';
import { DELAY, moveField, POLICY } from '../../migrations/karpenter/move-field';
import { moveKubelet } from '../../migrations/karpenter/move-kubelet';
import { GENERAL_POOL } from '../examples/objects';

const DISRUPTION = '  disruption:\n    consolidateAfter: 10m\n';

const HOUR = 3600;

export const wrongVersionField: Rule = {
  id: 'karpenter/wrong-version-field',
  severity: 'error',
  docs: {
    summary: 'A pool or node class may use only the fields and values of its own API version.',
    why:
      'Karpenter moved and renamed many settings from v1alpha5 to v1beta1, and again to v1. Strict validation ' +
      'rejects a field in the old place; otherwise it is dropped and the default applies, so that nodes which ' +
      'should never expire are replaced after 30 days. A v1 `disruption` block without `consolidateAfter` is a ' +
      'warning, since only releases through 1.14 reject it. The rule is silent on an object that is consistent ' +
      'with an older version, and on a templated `apiVersion`.',
    sources: [
      'https://github.com/aws/karpenter-provider-aws/issues/5938',
      'https://github.com/kubernetes-sigs/karpenter/pull/1587',
      'https://github.com/MicrosoftDocs/azure-aks-docs/pull/462',
    ],
    bad: `${GENERAL_POOL}${DISRUPTION}    expireAfter: Never\n`,
    good: `${GENERAL_POOL}      expireAfter: Never\n${DISRUPTION}`,
  },
  check: {
    *resource(resource, { cluster }) {
      const { kind, version = '', root } = resource;
      const generation = generationOf(resource);
      const facts = KARPENTER_KINDS.get(kind);
      if (!generation || !facts) return;
      if (!facts.generations.includes(generation)) {
        yield {
          at: apiVersionOf(root),
          message: `${version} has no kind ${kind}, so the object is rejected.`,
          help: `In ${version} the kind is ${facts.counterpart}, with other fields. Use the version that this object is written for.`,
        };
        return;
      }
      const fields = foreignFields(resource, generation);
      yield* fields.map((field) => misplaced(field, resource, generation, cluster));
      const pool = poolOf(resource);
      if (!pool || generation === 'alpha') return;
      yield* oldNames(pool);
      yield* wrongDisruption(pool, generation, fields);
    },
  },
};

function misplaced(
  field: ForeignField,
  resource: Resource,
  generation: Generation,
  cluster: ObjectScope,
): Finding {
  const { entry, place, setting } = field;
  const target = setting[generation];
  return {
    at: placeOf(entry.key),
    message: `A ${resource.version ?? ''} ${resource.kind} has no spec.${place.replace('.*', '[]')}, so the object is rejected or the setting is dropped.`,
    help: target === undefined ? (setting.otherwise ?? '') : `This version has it as spec.${target}.`,
    fixes: () =>
      setting.alpha === 'kubeletConfiguration'
        ? moveKubelet(entry, resource, cluster)
        : moveFixes(field, resource, generation),
  };
}

function moveFixes(field: ForeignField, resource: Resource, generation: Generation): Fix[] {
  const spec = mappingAt(resource.root, 'spec');
  const target = field.setting[generation];
  const removal = {
    title: `Remove ${field.entry.name}`,
    safe: false,
    changes: [removeEntries([field.entry])],
  };
  if (field.setting.dispensable) return [{ ...removal, manual: true }];
  if (!spec || target === undefined || generation === 'alpha') return [];
  if (isTargetTaken(field, spec, target)) return [removal];
  const rewrite = new Rewrite(spec);
  moveField(rewrite, field, generation);
  return [
    {
      title: `Move to spec.${target}`,
      safe: standsAlone(resource) && !spec.open && !expiresAtOnce(field),
      changes: rewrite.changes(),
    },
  ];
}

/** Where such a setting was dropped until now, moving it has every node replaced over and over. */
function expiresAtOnce({ entry }: ForeignField): boolean {
  const seconds = entry.name === 'expireAfter' ? goDurationSeconds(stringAt(entry.value) ?? '') : undefined;
  return seconds !== undefined && seconds < HOUR;
}

function isTargetTaken({ entry, setting }: ForeignField, spec: Mapping, target: string): boolean {
  const has = (place: string): boolean => get(spec, ...place.split('.')) !== undefined;
  if (setting.conversion === 'limits') {
    return entriesOf(entry.value).some(({ name }) => get(spec, target, name));
  }
  return target === POLICY || target === DELAY ? has(POLICY) || has(DELAY) : has(target);
}

function* oldNames(pool: Pool): Iterable<Finding> {
  const kind = scalarAt(classReferenceOf(pool)?.value, 'kind');
  if (kind?.value === 'AWSNodeTemplate') {
    yield {
      at: placeOf(kind),
      message: 'A NodePool cannot use an AWSNodeTemplate, so it launches no nodes.',
      help: 'Migrate the template to an EC2NodeClass, and refer to that.',
      fixes: () => [
        { title: 'Refer to an EC2NodeClass', safe: false, changes: [setValue(kind, 'EC2NodeClass')] },
      ],
    };
  }
  const annotations = get(pool.nodeMetadata, 'annotations');
  const old = entryOf(annotations, DO_NOT_CONSOLIDATE);
  if (old && pool.version === 'v1' && isAbsent(annotations, DO_NOT_DISRUPT)) {
    yield {
      at: placeOf(old.key),
      message: `v1 does not read ${DO_NOT_CONSOLIDATE}, so it does not protect this pool's nodes.`,
      help: `Use ${DO_NOT_DISRUPT}, which also holds back the replacement of drifted nodes.`,
      fixes: () => [
        { title: `Rename to ${DO_NOT_DISRUPT}`, safe: false, changes: [renameKey(old, DO_NOT_DISRUPT)] },
      ],
    };
  }
}

function* wrongDisruption(
  pool: Pool,
  generation: 'beta' | 'v1',
  fields: readonly ForeignField[],
): Iterable<Finding> {
  const block = entryOf(get(pool.resource.root, 'spec'), 'disruption');
  const disruption = mappingAt(block?.value);
  if (!block || !disruption) return;
  const policy = scalarAt(disruption, 'consolidationPolicy');
  const lacksDelay = !pool.isFragment && isAbsent(disruption, 'consolidateAfter');
  const needsDelay = generation === 'v1' || policy?.value === 'WhenEmpty';
  if (policy?.value === UNDERUTILIZED[generation === 'v1' ? 'beta' : 'v1']) {
    yield otherVersionsPolicy(policy, disruption, generation, lacksDelay);
  } else if (lacksDelay && needsDelay) {
    const at = generation === 'v1' ? block.key : (policy ?? block.key);
    if (!isSettledByMoves(disruption, fields)) yield missingDelay(at, disruption, generation);
  } else if (generation === 'beta') {
    yield* delayWithoutWhenEmpty(pool, disruption);
  }
}

/** A field of another version brings the delay when it is moved, or the block goes with its last field. */
function isSettledByMoves({ entries }: Mapping, fields: readonly ForeignField[]): boolean {
  return (
    fields.some(({ setting }) => setting.v1 === DELAY || setting.v1 === POLICY) ||
    (entries.length > 0 && entries.every((entry) => fields.some((field) => field.entry === entry)))
  );
}

function otherVersionsPolicy(
  policy: Scalar,
  disruption: Mapping,
  generation: 'beta' | 'v1',
  lacksDelay: boolean,
): Finding {
  const right = UNDERUTILIZED[generation];
  // With this policy, v1 needs a delay and v1beta1 allows none.
  const fixes = (): Fix[] => {
    if (generation === 'beta' && !lacksDelay) return [];
    const delay = generation === 'v1' && lacksDelay ? [setPath(disruption, ['consolidateAfter'], '0s')] : [];
    return [{ title: `Change to ${right}`, safe: true, changes: [setValue(policy, right), ...delay] }];
  };
  return {
    at: placeOf(policy),
    message: `${generation === 'v1' ? 'v1' : 'v1beta1'} has no policy ${policy.value}, so the NodePool is rejected.`,
    help: `This version calls it ${right}.`,
    fixes,
  };
}

function missingDelay(at: Node, disruption: Mapping, generation: 'beta' | 'v1'): Finding {
  return {
    at: placeOf(at),
    severity: generation === 'v1' ? 'warning' : 'error',
    message:
      generation === 'v1'
        ? 'This disruption block has no consolidateAfter, so Karpenter 1.0 to 1.14 reject the NodePool.'
        : 'In v1beta1, WhenEmpty needs a consolidateAfter, so the NodePool is rejected.',
    help: 'Say how long a node is left alone before it may be consolidated.',
    fixes: () => [
      {
        title: 'Add consolidateAfter: 10m',
        safe: false,
        changes: [setPath(disruption, ['consolidateAfter'], '10m')],
      },
    ],
  };
}

function* delayWithoutWhenEmpty({ isFragment }: Pool, disruption: Mapping): Iterable<Finding> {
  const delay = entryOf(disruption, 'consolidateAfter');
  const isDefaulted = !isFragment && isAbsent(disruption, 'consolidationPolicy');
  if (!isDefaulted && stringAt(disruption, 'consolidationPolicy') !== UNDERUTILIZED.beta) return;
  if (!delay || (stringAt(delay.value) ?? 'Never') === 'Never') return;
  yield {
    at: placeOf(delay.key),
    message: `v1beta1 allows no consolidateAfter with ${isDefaulted ? 'the default policy ' : ''}WhenUnderutilized, so the NodePool is rejected.`,
    help: 'Remove the delay, use the policy WhenEmpty, or migrate to v1, which allows both.',
    fixes: () => [
      { title: 'Remove consolidateAfter', safe: false, changes: [removeEntries([delay])] },
      {
        title: 'Consolidate only empty nodes',
        safe: false,
        changes: [setPath(disruption, ['consolidationPolicy'], 'WhenEmpty')],
      },
    ],
  };
}

import {
  driverKind,
  EBS_DRIVERS,
  HOSTED_DISK_DRIVERS,
  USUAL_DISK_CLASSES,
} from '../../../facts/storage-drivers';
import type { Fix } from '../../../fix/change';
import { removeItems, setPath, setValue } from '../../../fix/yaml';
import { listAt, stringsAt } from '../../../model/objects/listing';
import type { ObjectScope } from '../../../model/objects/scope';
import { backingOf, type Backing } from '../../../model/storage/backing';
import { claimsOf, type Claim } from '../../../model/storage/claim';
import { volumeModeOf } from '../../../model/storage/offers';
import { spareVolumesOf } from '../../../model/storage/persistent-volume';
import { keepsOldPodInRollout } from '../../../model/storage/rollout';
import { makesNodeDirectories, parameterOf, storageClassesIn } from '../../../model/storage/storage-class';
import { usesOf } from '../../../model/storage/usage';
import { recreateOnRollout } from '../../../recipes/recreate';
import type { Node } from '../../../syntax/yaml/nodes';
import { get, mappingAt, placeOf, stringAt } from '../../../syntax/yaml/read';
import { isTemplated } from '../../../syntax/yaml/scalar-types';
import { linksTo, titleOf } from '../../../wording/objects';
import { EBS_CLAIM, EBS_CLASS, manifests } from '../../examples/objects';
import type { Rule } from '../../rule';
import { keepOnOneNode } from './one-node';

export const rwxOnBlock: Rule = {
  id: 'storage/rwx-on-block',
  severity: 'error',
  docs: {
    summary: 'A claim asks a disk driver for a volume that many nodes can mount.',
    why:
      'A cloud disk with a filesystem attaches to one node, so the driver refuses `ReadWriteMany` and the claim ' +
      'stays Pending. EBS also refuses `ReadOnlyMany`, and shares a raw block device only of the type `io2`. It is ' +
      'an error for the standard EBS driver, and a warning for other disk drivers and for a class such as `gp2` or ' +
      '`hcloud-volumes` that is not in the files. The rule is silent when the claim can bind to a volume that exists already.',
    sources: [
      'https://github.com/kubernetes-sigs/aws-ebs-csi-driver/issues/2178',
      'https://github.com/kubernetes-sigs/aws-ebs-csi-driver/issues/2176',
    ],
    bad: manifests(EBS_CLASS, EBS_CLAIM.replace('ReadWriteOnce', 'ReadWriteMany')),
    good: manifests(EBS_CLASS, EBS_CLAIM),
  },
  check: {
    *resource(resource, { cluster }) {
      for (const claim of claimsOf(resource)) {
        const backing =
          claim.accessModes.known.some((mode) => mode.endsWith('Many')) && backingOf(claim, cluster);
        if (!backing || backing.preBound !== 'no') continue;
        const modes = listAt(claim.node, 'spec', 'accessModes').known;
        const refused = modes.filter((mode) => refuses(backing, stringAt(mode), cluster));
        const [first] = refused;
        if (!first || hasSpareVolume(backing, cluster)) continue;
        yield {
          at: placeOf(first),
          severity: isEbs(backing) ? 'error' : 'warning',
          message: messageOf(backing, stringAt(first) ?? ''),
          help: 'Use ReadWriteOnce if one node at a time is enough, or else a class for a shared filesystem, such as EFS.',
          related: linksTo([backing.storageClass?.resource], 'makes disks.'),
          fixes: () => [...useOneNode(claim, first, refused, cluster), ...useFileClass(claim, cluster)],
        };
      }
    },
  },
};

function isEbs({ storageClass, driver }: Backing): boolean {
  return !!storageClass && driver !== undefined && EBS_DRIVERS.includes(driver);
}

function refuses(backing: Backing, accessMode: string | undefined, cluster: ObjectScope): boolean {
  const { claim, storageClass, driverKind } = backing;
  if (accessMode === 'ReadOnlyMany') return isEbs(backing);
  if (accessMode !== 'ReadWriteMany') return false;
  const volumeMode = volumeModeOf(get(claim.node, 'spec'));
  if (volumeMode === 'Filesystem') {
    if (!storageClass) return USUAL_DISK_CLASSES.has(claim.className ?? '');
    const isDisk = driverKind === 'block' || HOSTED_DISK_DRIVERS.includes(backing.driver ?? '');
    return isDisk || makesNodeDirectories(storageClass, cluster);
  }
  const type = storageClass && parameterOf(storageClass, 'type');
  return volumeMode === 'Block' && isEbs(backing) && type !== undefined && type.toLowerCase() !== 'io2';
}

function hasSpareVolume({ claim, storageClass }: Backing, cluster: ObjectScope): boolean {
  return spareVolumesOf(claim.className ?? storageClass?.resource.name ?? '', cluster).some(({ root }) => {
    const { known, complete } = stringsAt(root, 'spec', 'accessModes');
    return !complete || claim.accessModes.known.every((mode) => known.includes(mode));
  });
}

function messageOf({ claim, storageClass, driver = '' }: Backing, mode: string): string {
  const title = claim.source === 'object' ? titleOf(claim.owner) : `the claim of ${titleOf(claim.owner)}`;
  if (!storageClass) {
    return `${claim.className ?? ''} is usually a class of ${USUAL_DISK_CLASSES.get(claim.className ?? '') ?? ''}, which cannot be ${mode}, so ${title} is likely to stay Pending.`;
  }
  const isRawDevice = mode === 'ReadWriteMany' && volumeModeOf(get(claim.node, 'spec')) === 'Block';
  const limit = isRawDevice ? 'shares a block device only of the type io2' : `makes no ${mode} volumes`;
  return `${titleOf(storageClass.resource)} uses ${driver}, which ${limit}, so ${title} stays Pending.`;
}

function useOneNode(claim: Claim, first: Node, refused: readonly Node[], cluster: ObjectScope): Fix[] {
  const isListed = claim.accessModes.known.includes('ReadWriteOnce');
  const dropped = isListed ? refused : refused.slice(1);
  const changes = [
    ...(isListed ? [] : [setValue(first, 'ReadWriteOnce')]),
    ...(dropped.length > 0 ? [removeItems(dropped)] : []),
  ];
  const uses = claim.source === 'object' ? usesOf(claim.owner, cluster) : [];
  const users = [...new Set(uses.map(({ workload }) => workload))];
  if (
    users.length > 1 ||
    users.some(({ replicas, resource }) => replicas !== 1 || resource.kind === 'DaemonSet')
  ) {
    const together = keepOnOneNode(users);
    const title = 'Use ReadWriteOnce (all its pods must then share one node)';
    return together ? [{ title, safe: false, manual: true, changes: [...changes, ...together] }] : [];
  }
  const [user] = users;
  if (!user || !keepsOldPodInRollout(user)) return [{ title: 'Use ReadWriteOnce', safe: false, changes }];
  const title = `Use ReadWriteOnce, and the Recreate strategy in ${titleOf(user.resource)}`;
  return [{ title, safe: false, changes: [...changes, recreateOnRollout(user)] }];
}

function useFileClass(claim: Claim, cluster: ObjectScope): Fix[] {
  const spec = mappingAt(claim.node, 'spec');
  const name = storageClassesIn(cluster).find(
    ({ driver, resource }) =>
      driver !== undefined && driverKind(driver) === 'shared-filesystem' && resource.name !== claim.className,
  )?.resource.name;
  const isNamedByField = claim.className === stringAt(spec, 'storageClassName');
  if (!spec || !name || isTemplated(name) || !isNamedByField || volumeModeOf(spec) !== 'Filesystem') {
    return [];
  }
  const changes = [setPath(spec, ['storageClassName'], name)];
  return [{ title: `Use StorageClass ${name}, a shared filesystem`, safe: false, manual: true, changes }];
}

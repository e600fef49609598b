/** From a claim to its class or volume, and on to its driver and zones. */
import { driverKind, type DriverKind } from '../../facts/storage-drivers';
import type { Node } from '../../syntax/yaml/nodes';
import { nameAt } from '../../syntax/yaml/read';
import { candidatesOf, type ObjectScope } from '../objects/scope';
import type { Verdict } from '../karpenter/verdict';
import type { Resource } from '../objects/resource';
import type { Claim } from './claim';
import {
  persistentVolumeOf,
  spareVolumesOf,
  volumesReservedFor,
  type PersistentVolume,
} from './persistent-volume';
import { defaultClassNameIn, fsTypeOfClass, storageClassOf, type StorageClass } from './storage-class';

/** What stands behind a claim. Whatever is not in the workspace is absent. */
export interface Backing {
  readonly claim: Claim;
  /** Also if only the volume names the claim. */
  readonly preBound: Verdict;
  readonly storageClass: StorageClass | undefined;
  readonly volume: PersistentVolume | undefined;
  readonly driver: string | undefined;
  readonly driverKind: DriverKind | undefined;
}

/** Nothing if a name leads to several objects that disagree. */
export function backingOf(claim: Claim, cluster: ObjectScope): Backing | undefined {
  const classes = classesFor(claim, cluster);
  const volumeName = nameAt(claim.node, 'spec', 'volumeName');
  const volumes = volumeName
    ? candidates(cluster, claim.owner, 'PersistentVolume', volumeName)
    : volumesReservedFor(claim, cluster);
  if (!agree(classes) || !agree(volumes)) return undefined;
  const storageClass = classes[0] && storageClassOf(classes[0]);
  const volume = volumes[0] && persistentVolumeOf(volumes[0]);
  const driver = volume ? volume.driver : (storageClass?.driver ?? driverOfSpares(claim, cluster));
  return {
    claim,
    preBound: volume ? 'yes' : claim.preBound,
    storageClass,
    volume,
    driver,
    driverKind: driver === undefined ? undefined : driverKind(driver),
  };
}

/** Where the class is not in sight: classes are commonly named after their driver, such as `nfs-client` or `local-path`. */
export function driverKindByName({ claim, storageClass }: Backing): DriverKind | undefined {
  return !storageClass && claim.className ? driverKind(claim.className) : undefined;
}

/** A class name such as `manual` often has no class, and only pairs claims with volumes made by hand. */
function driverOfSpares({ className }: Claim, cluster: ObjectScope): string | undefined {
  const [first] = className ? spareVolumesOf(className, cluster) : [];
  return first && persistentVolumeOf(first).driver;
}

function classesFor(claim: Claim, cluster: ObjectScope): readonly Resource[] {
  if (!claim.usesDefaultClass) return candidates(cluster, claim.owner, 'StorageClass', claim.className);
  const name = defaultClassNameIn(cluster);
  return name ? candidates(cluster, claim.owner, 'StorageClass', name) : [];
}

/** The nearest objects of that name. */
export function candidates(
  cluster: ObjectScope,
  from: Resource,
  kind: string,
  name: string | undefined,
): readonly Resource[] {
  return candidatesOf(cluster.resolve(from, { kind, name }));
}

/** Copies of one object may differ in their metadata alone. */
export function agree([first, ...others]: readonly Resource[]): boolean {
  return !first || others.every(({ root }) => isSame(first.root, root));
}

function isSame(a: Node, b: Node | undefined): boolean {
  if (a.kind === 'scalar') return b?.kind === 'scalar' && a.value === b.value;
  if (a.kind === 'sequence') {
    const items = b?.kind === 'sequence' ? b.items : undefined;
    return items?.length === a.items.length && a.items.every((item, index) => isSame(item, items[index]));
  }
  if (b?.kind !== 'mapping' || a.entries.length !== b.entries.length) return false;
  const others = new Map(b.entries.map(({ name, value }) => [name, value]));
  return a.entries.every(({ name, value }) => name === 'metadata' || isSame(value, others.get(name)));
}

/** Whether the volume may be made only once a node is chosen. An unknown claim or class counts. */
export function mayBindLate(backing: Backing | undefined): boolean {
  return backing?.preBound !== 'yes' && backing?.storageClass?.bindingMode !== 'Immediate';
}

/** Empty for the driver's default, and absent if it is unknown. */
export function fsTypeOf({ volume, storageClass }: Backing): string | undefined {
  if (volume) return volume.fsType;
  return storageClass && fsTypeOfClass(storageClass);
}

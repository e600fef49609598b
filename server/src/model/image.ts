import { placeOf } from '../syntax/yaml/read';
import { memoize, memoizeBriefly } from '../text/lazy';
import type { Text } from '../text/text';
import type { BootPlan } from './boot/plan';
import type { Cluster } from './cluster';
import { imageOfHost } from './images/hosts';
import { imageOfMachines } from './images/machine-templates';
import { imageNamed, UNKNOWN_IMAGE, type Image } from './images/names';

export type { Image } from './images/names';

/** The part of a rule's context that tells about the image. */
export interface ImageEvidence {
  readonly cluster: Cluster;
  declared(name: 'image', at: Text): string | undefined;
}

const imagesSeenBy = memoizeBriefly((evidence: ImageEvidence) =>
  memoize((plan: BootPlan) => resolveImage(plan, evidence)),
);

/** The image that a plan boots on. What the user declares outranks what the files suggest. */
export function imageOf(plan: BootPlan, evidence: ImageEvidence): Image {
  return imagesSeenBy(evidence)(plan);
}

function resolveImage(plan: BootPlan, evidence: ImageEvidence): Image {
  const inferred = inferredImage(plan, evidence.cluster);
  const machine = plan.config?.infrastructure?.resource;
  const declared =
    evidence.declared('image', plan.anchor) ?? (machine && evidence.declared('image', placeOf(machine.root)));
  if (declared === undefined) return inferred;
  if (declared === 'stock' || declared === 'prebuilt') return { ...inferred, kind: declared };
  return imageNamed(declared);
}

function inferredImage({ config, userData }: BootPlan, cluster: Cluster): Image {
  if (config) return imageOfMachines(config, cluster);
  return userData ? imageOfHost(userData.host) : UNKNOWN_IMAGE;
}

import {
  DISTRIBUTIONS,
  PREBUILT_NAME,
  RELEASE_IN_NAME,
  STOCK_NAME,
  type Distribution,
} from '../../facts/images';
import { hasHole } from '../../text/holes';
import type { Text } from '../../text/text';

/** A stock image is a distribution as it is published. A prebuilt one also has containerd and kubeadm. */
export type ImageKind = 'stock' | 'probably-stock' | 'prebuilt' | 'unknown';

export interface Image {
  readonly kind: ImageKind;
  /** As written; it may hold holes. */
  readonly name?: string | undefined;
  readonly distribution?: Distribution | undefined;
  /** Where a machine template or Terraform code chooses it. */
  readonly at?: Text | undefined;
}

export const UNKNOWN_IMAGE: Image = { kind: 'unknown' };

export function imageNamed(name: string, at?: Text): Image {
  const distribution = distributionNamed(name);
  return { kind: kindByName(name.toLowerCase(), distribution), name, distribution, at };
}

export function distributionNamed(name: string): Distribution | undefined {
  const words = name.toLowerCase().replace(/[_ ]/g, '-');
  return DISTRIBUTIONS.find(({ pattern }) => pattern.test(words));
}

/** The image, taken as stock where its source says so and its name does not say otherwise. */
export function stockIf(isStock: boolean, image: Image): Image {
  return isStock && image.kind !== 'prebuilt' ? { ...image, kind: 'stock' } : image;
}

function kindByName(name: string, distribution: Distribution | undefined): ImageKind {
  if (PREBUILT_NAME.test(name)) return 'prebuilt';
  if (STOCK_NAME.test(name)) return 'stock';
  return distribution && RELEASE_IN_NAME.test(name) && !hasHole(name) ? 'probably-stock' : 'unknown';
}

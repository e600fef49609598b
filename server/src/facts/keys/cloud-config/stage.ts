import type { BootStage, Keys } from '../shape';

/** Marks keys as taking effect in one of cloud-init's stages. */
export function during(stage: BootStage, keys: Keys): Keys {
  return Object.fromEntries(Object.entries(keys).map(([name, shape]) => [name, { ...shape, stage }]));
}

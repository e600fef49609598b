import type { Rule } from '../rule';
import { conffilePrompt } from './conffile-prompt';
import { installWithoutUpdate } from './install-without-update';
import { lockRace } from './lock-race';
import { retiredKubernetesRepo } from './retired-kubernetes-repo';

export const aptRules: readonly Rule[] = [
  conffilePrompt,
  installWithoutUpdate,
  lockRace,
  retiredKubernetesRepo,
];

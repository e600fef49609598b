import type { Rule } from '../rule';
import { impossibleRequirements } from './impossible-requirements';
import { ineffectiveDoNotDisrupt } from './ineffective-do-not-disrupt';
import { quorumWithoutPdb } from './quorum-without-pdb';
import { shortEmptyTtl } from './short-empty-ttl';
import { startupTaint } from './startup-taint';

export const karpenterRules: readonly Rule[] = [
  impossibleRequirements,
  ineffectiveDoNotDisrupt,
  quorumWithoutPdb,
  shortEmptyTtl,
  startupTaint,
];

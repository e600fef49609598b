import type { Rule } from '../rule';
import { amiSelector } from './ami-selector';
import { bottlerocketDataVolume } from './bottlerocket-data-volume';
import { impossibleRequirements } from './impossible-requirements';
import { ineffectiveDoNotDisrupt } from './ineffective-do-not-disrupt';
import { nodeClassRef } from './nodeclass-ref';
import { oldApiVersion } from './old-api-version';
import { quorumWithoutPdb } from './quorum-without-pdb';
import { restrictedLabel } from './restricted-label';
import { shortEmptyTtl } from './short-empty-ttl';
import { startupTaint } from './startup-taint';
import { userDataFormat } from './userdata-format';
import { wrongVersionField } from './wrong-version-field';

export const karpenterRules: readonly Rule[] = [
  amiSelector,
  bottlerocketDataVolume,
  impossibleRequirements,
  ineffectiveDoNotDisrupt,
  nodeClassRef,
  oldApiVersion,
  quorumWithoutPdb,
  restrictedLabel,
  shortEmptyTtl,
  startupTaint,
  userDataFormat,
  wrongVersionField,
];

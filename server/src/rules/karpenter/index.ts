import type { Rule } from '../rule';
import { shortEmptyTtl } from './short-empty-ttl';

export const karpenterRules: readonly Rule[] = [shortEmptyTtl];

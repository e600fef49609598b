import { cloudInitRules } from './cloud-init/index';
import type { Rule } from './rule';
import { shellRules } from './shell/index';

export const RULES: readonly Rule[] = [...cloudInitRules, ...shellRules];

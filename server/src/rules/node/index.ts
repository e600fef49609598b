import type { Rule } from '../rule';
import { restrictedLabel } from './restricted-label';
import { kernelPrerequisites } from './kernel-prerequisites';
import { swapEnabled } from './swap-enabled';

export const nodeRules: readonly Rule[] = [restrictedLabel, kernelPrerequisites, swapEnabled];

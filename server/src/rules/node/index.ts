import type { Rule } from '../rule';
import { restrictedLabel } from './restricted-label';

export const nodeRules: readonly Rule[] = [restrictedLabel];

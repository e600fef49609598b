import type { Rule } from '../rule';
import { limitExceeded } from './limit-exceeded';

export const fileRules: readonly Rule[] = [limitExceeded];

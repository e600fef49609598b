import type { Rule } from '../rule';
import { syntax } from './syntax';

export const yamlRules: readonly Rule[] = [syntax];

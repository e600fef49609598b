import type { Rule } from '../rule';
import { foldedLines } from './folded-lines';
import { syntax } from './syntax';

export const yamlRules: readonly Rule[] = [foldedLines, syntax];

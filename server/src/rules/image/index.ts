import type { Rule } from '../rule';
import { missingRuntime } from './missing-runtime';

export const imageRules: readonly Rule[] = [missingRuntime];

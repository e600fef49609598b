import type { Rule } from '../rule';
import { missingAssumeYes } from './missing-assume-yes';

export const shellRules: readonly Rule[] = [missingAssumeYes];

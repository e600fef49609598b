import type { Rule } from '../rule';
import { decimalPermissions } from './decimal-permissions';

export const cloudInitRules: readonly Rule[] = [decimalPermissions];

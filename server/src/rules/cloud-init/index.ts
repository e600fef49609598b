import type { Rule } from '../rule';
import { decimalPermissions } from './decimal-permissions';
import { ignoredKey } from './ignored-key';

export const cloudInitRules: readonly Rule[] = [decimalPermissions, ignoredKey];

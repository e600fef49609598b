import type { Rule } from '../rule';
import { commandNotString } from './command-not-string';
import { decimalPermissions } from './decimal-permissions';
import { ignoredKey } from './ignored-key';
import { missingHeader } from './missing-header';

export const cloudInitRules: readonly Rule[] = [
  commandNotString,
  decimalPermissions,
  ignoredKey,
  missingHeader,
];

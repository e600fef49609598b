import type { Rule } from '../rule';
import { deprecatedKey } from './deprecated-key';
import { unknownKey } from './unknown-key';
import { wrongType } from './wrong-type';

export const schemaRules: readonly Rule[] = [unknownKey, wrongType, deprecatedKey];

import type { Rule } from '../rule';
import { dataDirNotEmpty } from './data-dir-not-empty';
import { slowDisk } from './slow-disk';

export const etcdRules: readonly Rule[] = [dataDirNotEmpty, slowDisk];

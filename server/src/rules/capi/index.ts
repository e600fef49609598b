import type { Rule } from '../rule';
import { clusterctlShellVariable } from './clusterctl-shell-variable';
import { danglingRef } from './dangling-ref';
import { evenReplicas } from './even-replicas';
import { patchOverwritesList } from './patch-overwrites-list';
import { versionSkew } from './version-skew';

export const capiRules: readonly Rule[] = [
  clusterctlShellVariable,
  danglingRef,
  evenReplicas,
  patchOverwritesList,
  versionSkew,
];

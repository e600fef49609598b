import type { Rule } from '../rule';
import { cgroupDriverMismatch } from './cgroup-driver-mismatch';
import { configNotReloaded } from './config-not-reloaded';
import { criDisabled } from './cri-disabled';

export const containerdRules: readonly Rule[] = [criDisabled, cgroupDriverMismatch, configNotReloaded];

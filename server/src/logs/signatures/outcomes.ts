/** What a log can tell about its outcome when it matches no signature. */
import type { Message, Template } from '../signature';
import {
  CLOUD_INIT_CONTEXT,
  CONTAINER_STARTED,
  KUBERNETES_CONTEXT,
  MACHINE_LAUNCHED,
  NO_MODULE_FAILED,
  NODE_CAME_UP,
  VOLUME_PROVISIONED,
} from './shared';

export const BRING_UP_CONTEXT: readonly Template[] = [
  ...CLOUD_INIT_CONTEXT,
  ...KUBERNETES_CONTEXT,
  '[preflight]',
];

/** cloud-init's `finished at` is not among them: it is printed after failures too. */
export const SUCCESSES: readonly (Template | Message)[] = [
  ...NODE_CAME_UP,
  ...VOLUME_PROVISIONED,
  CONTAINER_STARTED,
  MACHINE_LAUNCHED,
  NO_MODULE_FAILED,
  'status: done',
];

/** How the programs of a bring-up mark a fatal error, whatever it is. */
export const FATAL_ERRORS: readonly (Template | Message)[] = [
  '[ERROR <_>]',
  '[ERROR] Download failed',
  'error execution phase',
  '"command failed" err=',
  'level=fatal',
  'Traceback (most recent call last)',
  'E: {Sub-process|Failed to fetch|Unable to|Could not}',
  '<_>: <_#>: Syntax error',
  '<_>: {line |}<_#>: <_>: {Permission denied|parameter not set|unbound variable}',
  'CrashLoopBackOff',
];

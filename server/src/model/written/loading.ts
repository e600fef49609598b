/** Whether a program has loaded a file before the boot changes it, and whether it loads it again. */
import { DOCKER_ENGINE_PACKAGE } from '../../facts/node-software';
import { cached } from '../../util/collections';
import { memoize } from '../../util/lazy';
import { mayPrecede, mustPrecede } from '../boot/order';
import { mayName } from '../boot/paths';
import type { BootPlan } from '../boot/plan';
import { isBeforePhase, type Step } from '../boot/step';
import type { Loading } from './kinds';

/** Many images link the second to the first. */
const MAIN_SYSCTL_FILE = ['/etc/sysctl.conf', '/etc/sysctl.d/99-sysctl.conf'];
/** They are named like the units of their servers. */
const CLIENTS = ['docker', 'ssh'];

/** The unit that is certain to be running when the step starts. apt starts a service that it installs. */
export function runningUnit(plan: BootPlan, units: readonly string[], before: Step): string | undefined {
  const last = plan
    .effects('service', { before })
    .findLast(({ effect }) => units.includes(effect.unit) && /^(?:start|restart|stop)$/.test(effect.action));
  if (last) {
    return last.effect.action !== 'stop' && mustPrecede(last.step, before) ? last.effect.unit : undefined;
  }
  const startsDocker = plan.effects('install', { before }).some(({ step, effect: { name, manager } }) => {
    const isByApt = manager.startsWith('apt') || name === 'docker.io';
    return isByApt && DOCKER_ENGINE_PACKAGE.test(name) && mustPrecede(step, before);
  });
  return startsDocker && units.includes('docker') ? 'docker' : undefined;
}

export function isLoadedBefore(plan: BootPlan, { at, units }: Loading, step: Step): boolean {
  if (at === 'start') return runningUnit(plan, units, step) !== undefined;
  return at === 'boot' || isBeforePhase('packages', step.phase);
}

/** After the step, the boot restarts one of the units or the machine, or may do so. */
export function mayLoadAgain(plan: BootPlan, loading: Loading, after: Step): boolean {
  const steps = cached(loadersOf(plan), loading, () =>
    plan.steps.filter((step) => mayLoad(plan, step, loading)),
  );
  return steps.findLast((step) => mayPrecede(after, step)) !== undefined;
}

const loadersOf = memoize<BootPlan, Map<Loading, Step[]>>(() => new Map());

/** It may read a file that the boot changes. */
export function mayLoadOwnSettings(plan: BootPlan, { onlyMainFile }: { onlyMainFile?: true }): boolean {
  const isMain = (path: string): boolean => MAIN_SYSCTL_FILE.some((name) => mayName(path, name));
  return (
    !onlyMainFile ||
    [...plan.effects('write'), ...plan.effects('edit')].some(({ effect }) => isMain(effect.path))
  );
}

function mayLoad(plan: BootPlan, { command, effects }: Step, { units, reload }: Loading): boolean {
  const name = command?.name ?? '';
  const program = reload?.split(' ')[0];
  if (/^(?:p?kill|killall|networkctl|invoke-rc\.d|cloud-init)$/.test(name)) return true;
  if (units.includes(name) && !CLIENTS.includes(name)) return true;
  if (name === program && program !== 'sysctl') return true;
  return effects.some((effect) => {
    if (effect.type === 'sysctl-load') return program === 'sysctl' && mayLoadOwnSettings(plan, effect);
    if (effect.type !== 'service') return ['reboot', 'power-off', 'opaque'].includes(effect.type);
    return /restart|reload|stop|kill/.test(effect.action) && units.some((unit) => mayName(effect.unit, unit));
  });
}

/** Files that cloud-init writes before it mounts disks and creates accounts. */
import type { Fix } from '../../fix/change';
import { setPath } from '../../fix/yaml';
import { isIgnition } from '../../model/boot/kubeadm-config-plan';
import type { BootPlan } from '../../model/boot/plan';
import type { Mapping } from '../../syntax/yaml/nodes';
import { get, isUnknown, stringAt } from '../../syntax/yaml/read';
import { memoize } from '../../text/lazy';
import type { Text } from '../../text/text';

const DEFAULT_USERS = ['ubuntu', 'debian', 'ec2-user', 'rocky', 'almalinux', 'centos', 'fedora'];
const STOCK_ACCOUNTS = ['root', 'adm', 'nobody', 'www-data', 'sudo', 'wheel', 'users', 'default'];
const USED_BEFORE_FINAL_STAGE = /^\/etc\/(?:apt|yum|dnf|ssh|fstab|cloud|systemd)|\/\.ssh\//;

export function earlyFiles(plan: BootPlan): { entry: Mapping; path: string; at: Text }[] {
  if (plan.config && isIgnition(plan.config)) return [];
  return plan
    .effects('write')
    .flatMap(({ step, effect: { entry, path, at } }) =>
      entry && step.phase === 'write_files' && !entry.open && !isUnknown(get(entry, 'defer'))
        ? [{ entry, path, at }]
        : [],
    );
}

/** The accounts that may not exist when files are written, and who provides each. */
export const lateAccounts = memoize((plan: BootPlan): ReadonlyMap<string, 'file' | 'image'> => {
  const late = new Map<string, 'file' | 'image'>(DEFAULT_USERS.map((name) => [name, 'image']));
  const accounts = plan.effects('account').filter(({ effect }) => !effect.unknown);
  for (const { step, effect } of accounts) if (step.phase === 'users') late.set(effect.name, 'file');
  for (const { step, effect } of accounts) if (step.phase === 'bootcmd') late.delete(effect.name);
  for (const name of STOCK_ACCOUNTS) late.delete(name);
  if (plan.unreadable()?.step.phase === 'bootcmd') late.clear();
  return late;
});

export function ownerNames(entry: Mapping): string[] {
  return (
    stringAt(entry, 'owner')
      ?.split(':')
      .map((name) => name.trim()) ?? []
  );
}

/** A KubeadmConfig has no `defer`. */
export function deferral(plan: BootPlan, entry: Mapping, path: string): Fix[] {
  const safe = !USED_BEFORE_FINAL_STAGE.test(path);
  return plan.config ? [] : [{ title: 'Add defer: true', safe, changes: [setPath(entry, ['defer'], true)] }];
}

/** The kernel settings that kubeadm checks, as they are when it runs. */
import { posix } from 'node:path';
import { DOCKER_ENGINE_PACKAGE } from '../../facts/node-software';
import { parseSysctl } from '../../syntax/config/kernel';
import { entriesOf, scalarAt } from '../../syntax/yaml/read';
import { within, type BootPlan } from '../boot/plan';
import type { Step } from '../boot/step';
import { fileKind, kindOfPath } from '../written/kinds';
import { mayLoadOwnSettings } from '../written/loading';
import { contentOf, versionsInForce, type FileVersion } from '../written/versions';
import { installsOf } from './installs';

const FORWARDING_FILE = '/proc/sys/net/ipv4/ip_forward';
const FORWARDING_KEY = /^net\.ipv4\.(?:ip_forward|conf\.all\.forwarding)$/;
const LOADS_SYSCTL = fileKind('sysctl').loading?.units ?? [];
const LOADS_MODULES = ['systemd-modules-load', 'kmod'];

/** The first step that puts IPv4 forwarding into a file, where it has no effect until that is loaded. */
export function forwardingWrittenBy(plan: BootPlan, before: Step): Step | undefined {
  const written = plan.files
    .paths()
    .flatMap((path) => versionsInForce(plan, path, before))
    .flatMap((version) => forwardingIn(plan, version));
  // The image's own sysctl.conf has the line as a comment, which people switch on.
  const edited = plan
    .effects('edit', { before })
    .filter(
      ({ effect }) =>
        plan.writesTo(effect.path).length === 0 &&
        effect.scripts.some(({ value }) => value.includes('ip_forward')),
    );
  return [...written, ...edited.map(({ step }) => step)].sort((a, b) => a.index - b.index)[0];
}

/** IPv4 forwarding is on when the step runs, or something that we cannot read may have turned it on. */
export function mayForward(plan: BootPlan, before: Step): boolean {
  const isSet = plan.mayHappen('sysctl', turnsOnForwarding, { before });
  const isWritten = plan.effects('write', { before }).some(({ effect }) => effect.path === FORWARDING_FILE);
  if (isSet || isWritten || installsDocker(plan, before)) return true;
  const after = forwardingWrittenBy(plan, before);
  if (!after) return false;
  return (
    plan.effects('sysctl-load', { after, before }).some(({ effect }) => mayLoadOwnSettings(plan, effect)) ||
    restarts(plan, LOADS_SYSCTL, after, before)
  );
}

export function mayHaveBridgeModule(plan: BootPlan, before: Step): boolean {
  const isLoaded = plan.mayHappen('module', ({ name }) => name === 'br_netfilter', { before });
  return isLoaded || restarts(plan, LOADS_MODULES, undefined, before) || installsDocker(plan, before);
}

function turnsOnForwarding({ key, value }: { key: string; value: string }): boolean {
  return FORWARDING_KEY.test(key) && !value.startsWith('0');
}

/** The change that puts it into the file, or may do so. `sysctl -p` can load a file from anywhere. */
function forwardingIn(plan: BootPlan, version: FileVersion): Step[] {
  const { path, unknown } = version.first.effect;
  const isSysctlFile = kindOfPath(path) === 'sysctl' || unknown === true;
  const isLoadedByName = plan
    .effects('sysctl-load')
    .some(({ step }) => step.command?.args.some(({ value }) => value.endsWith(posix.basename(path))));
  if (!isSysctlFile && !isLoadedByName && !path.includes('/sysctl.')) return [];
  const content = contentOf(plan, version);
  const root = content && parseSysctl(content).roots[0];
  const isOn = entriesOf(root).some(({ name, value }) =>
    turnsOnForwarding({ key: name, value: scalarAt(value)?.value ?? '' }),
  );
  if (root && !root.open && !isOn) return [];
  const naming = version.changes.find(
    ({ effect }) => effect.type === 'write' && effect.content?.value.includes('forward'),
  );
  return [(naming ?? version.first).step];
}

/** These units have already run, so only a restart or a reboot makes them read new files. */
function restarts(plan: BootPlan, units: readonly string[], after: Step | undefined, before: Step): boolean {
  const isRestarted = plan
    .effects('service', { after, before })
    .some(({ effect }) => units.includes(effect.unit) && /restart|reload/.test(effect.action));
  return isRestarted || plan.effects('reboot', { after, before }).length > 0;
}

/** Docker Engine sets both when it starts. */
export function installsDocker(plan: BootPlan, before: Step): boolean {
  return within(installsOf(plan), { before }).some((one) =>
    DOCKER_ENGINE_PACKAGE.test(one.package?.name ?? ''),
  );
}

import type { Mapping, Node } from '../../syntax/yaml/nodes';
import {
  booleanAt,
  entriesOf,
  entryOf,
  get,
  isAbsent,
  itemsOf,
  mappingAt,
  placeOf,
  scalarAt,
  stringAt,
} from '../../syntax/yaml/read';
import { textOf } from '../../syntax/yaml/scalar-text';
import { isDefined } from '../../text/collections';
import { memoizeBriefly } from '../../text/lazy';
import { lineEnd } from '../../text/lines';
import type { UserData, UserDataPart } from '../user-data';
import { joinCommands } from './command-list';
import { installEffect } from './commands/packages';
import {
  declareAccount,
  declaredItems,
  declareFile,
  declareFilesystem,
  declareMount,
  namedMembers,
  UNKNOWN,
} from './declared-steps';
import { shebangOf } from './launches';
import type { BootPlan } from './plan';
import { Recorder } from './recorder';
import { Runner } from './runner';
import { ShellState } from './shell-state';
import type { Phase } from './step';

/** Goes through cloud-init's modules in their default order. The lists of several parts are taken one after another. */
export const planOfUserData = memoizeBriefly((userData: UserData): BootPlan => {
  const recorder = new Recorder();
  const runner = new Runner(recorder);
  const roots = userData.parts.map(({ root }) => root).filter(isDefined);
  const phase = (name: Phase, declare: (root: Mapping) => void): void => {
    recorder.phase = name;
    roots.forEach(declare);
  };
  const runParts = (matches: (part: UserDataPart) => boolean): void => {
    for (const part of userData.parts.filter(matches)) runPart(part, recorder, runner);
  };
  const runList = (root: Mapping, key: string): void => {
    const list = get(root, key);
    if (list?.kind === 'sequence') runner.runList(joinCommands(key, list), 'sh', new ShellState());
    else if (!isAbsent(root, key)) recorder.declareUnreadable(list ?? root, `${key} is only known later`);
  };
  const writeFiles = (root: Mapping, deferred: boolean): void => {
    const entries = declaredItems(root, 'write_files').filter((entry) => isDeferred(entry) === deferred);
    for (const entry of entries) declareFile(recorder, entry);
  };

  if (userData.partial && roots[0])
    recorder.declareUnreadable(roots[0], 'part of the template could not be read');
  runParts(({ format }) => format === 'boothook');
  phase('bootcmd', (root) => runList(root, 'bootcmd'));
  phase('write_files', (root) => writeFiles(root, false));
  phase('disks', (root) =>
    declaredItems(root, 'fs_setup').forEach((entry) => declareFilesystem(recorder, entry)),
  );
  phase('mounts', (root) => declareMountsAndSwap(recorder, root));
  phase('users', (root) => declareAccounts(recorder, root));
  phase('package-sources', (root) => declareSources(recorder, root));
  phase('packages', (root) => declarePackages(recorder, root));
  phase('deferred-files', (root) => writeFiles(root, true));
  recorder.phase = 'runcmd';
  for (const root of roots) declareAgents(recorder, root);
  runParts((part) => part.format === 'script' && runsBeforeRuncmd(part));
  phase('runcmd', (root) => runList(root, 'runcmd'));
  runParts((part) => part.format === 'script' && !runsBeforeRuncmd(part));
  phase('power_state', (root) => declarePowerState(recorder, root));
  return recorder.finish({ userData });
});

function isDeferred(entry: Node): boolean {
  return booleanAt(entry, 'defer') ?? /^(?:true|yes|on|1)$/i.test(stringAt(entry, 'defer') ?? '');
}

/** User scripts run in the order of their file names, and runcmd is one of them. */
function runsBeforeRuncmd({ mime }: UserDataPart): boolean {
  const name = /filename="?([^";]+)/.exec(mime?.headers.get('content-disposition')?.value ?? '')?.[1];
  return (name ?? 'part-001') < 'runcmd';
}

function runPart({ text }: UserDataPart, recorder: Recorder, runner: Runner): void {
  const script = text.slice(
    /^\s*(?:(?:## template: jinja|#cloud-boothook).*\s*)*/i.exec(text.value)?.[0].length ?? 0,
  );
  const shebang = shebangOf(script.value, 'sh');
  if (shebang) return runner.runPart(script, shebang.shell, new ShellState(shebang.errexit));
  const at = script.slice(0, lineEnd(script.value, 0));
  recorder.add({ at, effects: [{ type: 'opaque', at, why: 'this part is not a shell script' }] });
}

function declareMountsAndSwap(recorder: Recorder, root: Mapping): void {
  for (const entry of declaredItems(root, 'mounts')) declareMount(recorder, entry);
  const swap = entryOf(root, 'swap');
  const size = scalarAt(swap?.value, 'size');
  if (!swap || !size || /^0+[a-z]*$/i.test(size.value)) return;
  recorder.declare(swap.value, [
    { type: 'swap', at: placeOf(swap.key), on: true, unknown: stringAt(size) === undefined },
  ]);
}

function declareAccounts(recorder: Recorder, root: Mapping): void {
  for (const group of namedMembers(get(root, 'groups')).flatMap(namedMembers)) {
    declareAccount(recorder, group, 'group');
  }
  for (const user of [get(root, 'user'), ...namedMembers(get(root, 'users'))].filter(isDefined)) {
    declareAccount(recorder, user, 'user');
  }
}

function declareSources(recorder: Recorder, root: Mapping): void {
  const declare = (key: Node, path: string, line: Node | undefined): void => {
    const content = line?.kind === 'scalar' ? textOf(line) : undefined;
    recorder.declare(key, [{ type: 'write', at: placeOf(key), path, content, append: false }]);
  };
  for (const { key, name, value } of entriesOf(get(root, 'apt', 'sources'))) {
    declare(key, `/etc/apt/sources.list.d/${name.replace(/\.list$/, '')}.list`, get(value, 'source'));
  }
  // cloud-init refreshes the index once it has added them.
  const sources = entryOf(get(root, 'apt'), 'sources')?.key;
  if (sources) recorder.declare(sources, [{ type: 'refresh', at: placeOf(sources), manager: 'packages' }]);
  for (const { key, name, value } of entriesOf(get(root, 'yum_repos'))) {
    declare(key, `/etc/yum.repos.d/${name}.repo`, get(value, 'baseurl'));
  }
  const configuration = entryOf(get(root, 'apt'), 'conf');
  if (configuration)
    declare(configuration.key, '/etc/apt/apt.conf.d/94cloud-init-config', configuration.value);
}

function declarePackages(recorder: Recorder, root: Mapping): void {
  const manager = 'packages';
  const packages = declaredItems(root, 'packages');
  const flags = ['package_update', 'package_upgrade', 'apt_update', 'apt_upgrade'].map((key) =>
    entryOf(root, key),
  );
  const flag = flags.find((entry) => entry && booleanAt(entry.value) !== false);
  const reason = flag?.key ?? (packages.length > 0 ? (entryOf(root, 'packages')?.key ?? root) : undefined);
  if (reason)
    recorder.declare(reason, [{ type: 'refresh', at: placeOf(reason), manager, unknown: reason === root }]);

  // An item is a name, a `[name, version]` pair, or a list of those under `apt:` or `snap:`.
  const byManager = (item: Node): Node | undefined => get(item, 'apt') ?? get(item, 'snap');
  for (const item of packages.flatMap((entry) =>
    byManager(entry) && entry !== root ? itemsOf(byManager(entry)) : entry,
  )) {
    const [name = item, version] = itemsOf(item);
    if (name.kind !== 'scalar') {
      recorder.declare(item, [
        { type: 'install', at: placeOf(item), name: UNKNOWN, version: undefined, manager, unknown: true },
      ]);
    } else {
      const effect = installEffect(textOf(name), manager);
      recorder.declare(item, [{ ...effect, version: stringAt(version) ?? effect.version }]);
    }
  }
}

/** Configuration management runs before the user's scripts, and may do anything. */
function declareAgents(recorder: Recorder, root: Mapping): void {
  for (const name of ['puppet', 'chef', 'ansible', 'salt_minion']) {
    const key = entryOf(root, name)?.key;
    if (key) recorder.declareUnreadable(key, `we do not follow what ${name} does`);
  }
}

function declarePowerState(recorder: Recorder, root: Mapping): void {
  const mode = scalarAt(root, 'power_state', 'mode');
  const state = mappingAt(root, 'power_state');
  if (state && mode?.value === 'reboot')
    recorder.declare(state, [{ type: 'reboot', at: textOf(mode), delayed: true }]);
}

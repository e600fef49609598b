import { posix } from 'node:path';
import { Arguments } from '../../../syntax/shell/arguments';
import { hasHole } from '../../../text/holes';
import type { Effect } from '../effects';
import { isWrappedBy } from '../step';
import { placeOfCommand, type EffectReader, type EffectReaders } from './reader';

const loadsSettings: EffectReader = (command) => [{ type: 'sysctl-load', at: placeOfCommand(command) }];

const sysctl: EffectReader = (command, files) => {
  const args = new Arguments(command.args);
  const isBare = command.args.length === 1 && !isWrappedBy(command, 'xargs');
  if (isBare && /^(?:-[eq]*p[eq]*|--load)$/.test(command.args[0]?.value ?? '')) {
    return [{ type: 'sysctl-load', at: placeOfCommand(command), onlyMainFile: true }];
  }
  if (args.has('--system', '-p', '-f', '--load')) return loadsSettings(command, files);
  return args.operands.flatMap(({ value: assignment, source }): Effect[] => {
    const [key = '', value = ''] = assignment.split('=').map((part) => part.trim());
    const unknown = hasHole(key);
    if (value === '' && !unknown) return [];
    return [{ type: 'sysctl', at: source, key: key.replaceAll('/', '.'), value, unknown }];
  });
};

const loadsModules: EffectReader = (command) => {
  const args = new Arguments(command.args);
  if (args.has('-r', '--remove', '-n', '--dry-run')) return [];
  if (isWrappedBy(command, 'xargs')) {
    return [{ type: 'module', at: placeOfCommand(command), name: '', unknown: true }];
  }
  return args.operands.map(({ value, source }) => ({
    type: 'module',
    at: source,
    name: posix
      .basename(value)
      .replace(/\.ko.*/, '')
      .replaceAll('-', '_'),
    unknown: hasHole(value),
  }));
};

export const kernelCommands: EffectReaders = {
  sysctl,
  'systemd-sysctl': loadsSettings,
  modprobe: loadsModules,
  insmod: loadsModules,
};

import { insertBefore } from '../../fix/change';
import { setValue } from '../../fix/yaml';
import { callChain, type CommandStep } from '../../model/boot/step';
import { booleanAt, get, placeOf, stringAt } from '../../syntax/yaml/read';
import { hasHole } from '../../text/holes';
import type { Rule } from '../rule';

export const diskReformatted: Rule = {
  id: 'cloud-init/disk-reformatted',
  severity: 'warning',
  docs: {
    summary: 'A disk is formatted even when it holds data.',
    why: 'bootcmd runs on every boot, and `partition: none` skips the check for a filesystem. The rule is silent on guarded commands and on scratch devices.',
    sources: ['https://github.com/canonical/cloud-init/issues/3902'],
    bad: '#cloud-config\nbootcmd:\n  - mkfs.ext4 /dev/vdb\nfs_setup:\n  - device: /dev/vdc\n    filesystem: ext4\n    partition: none\n    overwrite: false\n',
    good: '#cloud-config\nbootcmd:\n  - blkid /dev/vdb || mkfs.ext4 /dev/vdb\n',
  },
  check: {
    *plan(plan) {
      for (const {
        effect: { entry, device },
      } of plan.config ? [] : plan.effects('format')) {
        const partition = get(entry, 'partition');
        if (
          !partition ||
          stringAt(partition)?.toLowerCase() !== 'none' ||
          booleanAt(entry, 'overwrite') !== false ||
          !mayHoldData(device)
        )
          continue;
        yield {
          at: placeOf(partition),
          message: `With partition: none, ${device} is formatted even if it holds data, despite overwrite: false.`,
          help: 'Use partition: auto.',
          fixes: () => [{ title: 'Change to auto', safe: false, changes: [setValue(partition, 'auto')] }],
        };
      }
      for (const step of plan.commands.filter(({ phase }) => phase === 'bootcmd')) {
        const { name, syntax, script } = step.command;
        if (name === 'exit' && syntax.guard) return;
        const device = wipedDevice(step);
        if (!mayHoldData(device) || callChain(step).some(isGuarded)) continue;
        const mayPrefix =
          name !== 'wipefs' &&
          syntax.start === syntax.statement.start &&
          script.syntax.text.value[syntax.start] !== "'";
        yield {
          at: step.at,
          message: `This runs on every boot, so a reboot wipes ${device}.`,
          help: `Run it only when blkid ${device} finds nothing, or under cloud-init-per once.`,
          fixes: () =>
            mayPrefix
              ? [
                  {
                    title: 'Format only a blank disk',
                    safe: false,
                    changes: [insertBefore(script.syntax.text, `blkid ${device} || `, syntax.start)],
                  },
                ]
              : [],
        };
      }
    },
  },
};

function mayHoldData(device: string | undefined): device is string {
  return device !== undefined && !hasHole(device) && !/ephemeral|zram|\/dev\/ram/.test(device);
}

function wipedDevice({ command: { name, args }, effects }: CommandStep): string | undefined {
  const words = args.map(({ value }) => value);
  if (name === 'wipefs')
    return words.some((word) => /^-f?af?$|^--all$/.test(word)) ? words.at(-1) : undefined;
  const format = effects.find((effect) => effect.type === 'format');
  const refusesUsedDisk = /xfs|btrfs/.test(format?.filesystem ?? '') && !words.includes('-f');
  return refusesUsedDisk ? undefined : format?.device;
}

function isGuarded({ command: { syntax, wrappers } }: CommandStep): boolean {
  return (
    syntax.guard !== undefined ||
    wrappers.some(({ name, args }) => name === 'cloud-init-per' && args[0]?.value !== 'always')
  );
}

/** Partitions, filesystems and mounts. Source: cloud-init 26.2. */
import type { Keys, Shape } from '../shape';
import {
  choice,
  either,
  flag,
  integer,
  list,
  mapOf,
  nothing,
  object,
  text,
  textLike,
  texts,
  tolerating,
} from '../shape';
import { during } from './stage';

export function diskKeys(): Keys {
  return during('network', {
    growpart: object(
      {
        mode: either([choice(['auto', 'growpart', 'gpart', 'off']), flag()], "The tool to use, or `'off'`."),
        devices: texts('Mount points or devices to grow; by default `/`.'),
        ignore_growroot_disabled: flag('Grows even if `/etc/growroot-disabled` exists.'),
      },
      'Grows partitions to fill their disk, on every boot.',
    ),
    resize_rootfs: either(
      [flag(), choice(['noblock'])],
      'Grows the root filesystem to fill its partition. `noblock` does so in the background.',
    ),
    device_aliases: mapOf(text(), 'Short names for devices, to use in `disk_setup` and `fs_setup`.'),
    disk_setup: mapOf(
      partitionTable(),
      'Partition tables to create, by device, before `fs_setup` and `mounts`.',
    ),
    fs_setup: list(filesystem(), 'Filesystems to create, after `disk_setup` and before `mounts`.'),
    mounts: list(
      list(tolerating(text(), 'integer')),
      'fstab entries, each `[device, mount point, type, options, dump, pass]`. They are mounted after `write_files`, and hide what it wrote below them.',
    ),
    mount_default_fields: list(
      either([text(), nothing()]),
      'The six values for fields that a mount leaves out.',
    ),
    swap: object(
      {
        filename: text('Where the swap file goes.'),
        size: either([integer(), textLike(['auto'])], 'Bytes, a size such as `2G`, or `auto`.'),
        maxsize: either([integer(), text()], 'The most that `auto` may choose.'),
      },
      'Creates a swap file and turns it on. By default the kubelet refuses to start while swap is on.',
    ),
  });
}

function partitionTable(): Shape {
  const partition = either([integer(), list(either([integer(), text()]))]);
  return object({
    table_type: choice(['mbr', 'gpt'], 'The kind of partition table; `mbr` by default.'),
    layout: either(
      [flag(), choice(['remove']), list(partition)],
      '`true` for one partition over the whole disk, or a list of percentages, each alone or as `[percent, type]`.',
    ),
    overwrite: flag('Partitions the disk even if it is in use, which destroys its data.'),
  });
}

function filesystem(): Shape {
  return object({
    device: text('The disk or partition, or a name from `device_aliases`.'),
    filesystem: textLike(
      ['ext4', 'xfs', 'btrfs', 'swap'],
      'The type. A new ext4 filesystem holds `lost+found`.',
    ),
    label: text('A label, so that a mount can say `LABEL=name` whatever the device is called.'),
    partition: either(
      [textLike(['auto', 'any', 'none']), integer()],
      'A partition number; `none` for the whole device; `auto` or `any` to reuse a matching filesystem or take a free partition.',
    ),
    overwrite: flag('Formats even if there is a filesystem already, which destroys its data.'),
    replace_fs: text('A filesystem type that may be formatted over when `partition` is `auto` or `any`.'),
    extra_opts: either([text(), texts()], 'More arguments for mkfs.'),
    cmd: either([text(), texts()], 'A command to run in place of mkfs.'),
  });
}

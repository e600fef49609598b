/**
 * The keys of a KubeadmConfig that become cloud-config; v1beta1 and v1beta2 agree on them.
 * Source: Cluster API's CRDs of August 2026.
 */
import type { Keys, Shape } from '../shape';
import { absent, choice, flag, integer, list, object, text, textLike, texts } from '../shape';
import { during } from '../cloud-config/stage';

export function machineSetupKeys(): Keys {
  return {
    ...during('network', {
      bootCommands: texts(
        'Shell commands that run on every boot, before files are written or disks are mounted.',
      ),
      files: list(file(), 'Files to write on first boot, before disks are mounted and users are created.'),
      diskSetup: object(
        {
          partitions: list(partition(), 'Partition tables to create.'),
          filesystems: list(filesystem(), 'Filesystems to create, after the partitions.'),
        },
        'Partitions and formats disks, after `files` and before `mounts`.',
      ),
      mounts: list(
        texts(),
        'fstab entries, each `[device, mount point, type, options]`. They are mounted after `files`, and hide what was written below them.',
      ),
      users: list(user(), "Accounts to create, after `files`. They replace the image's default user."),
    }),
    ...during('config', {
      ntp: object(
        { enabled: flag('Whether time is synchronised.'), servers: texts('The time servers.') },
        'Sets up time synchronisation before kubeadm runs.',
      ),
    }),
    ...during('final', {
      preKubeadmCommands: texts(
        'Commands that run as root just before kubeadm, in one `/bin/sh` script with it. A failed command does not stop the next.',
      ),
      postKubeadmCommands: texts(
        'Commands that run as root after kubeadm, in the same script, even if kubeadm failed.',
      ),
    }),
    runcmd: absent('Use `preKubeadmCommands` or `postKubeadmCommands`.'),
    bootcmd: absent('Use `bootCommands`.'),
    write_files: absent('Use `files`.'),
    packages: absent('Install packages in `preKubeadmCommands`, or build them into the image.'),
    format: choice(
      ['cloud-config', 'ignition'],
      'What the image reads at first boot. With `ignition` the commands run in bash and stop at the first failure.',
    ),
    ignition: object(
      {
        containerLinuxConfig: object({
          additionalConfig: text('A Container Linux Config that is merged into the generated one.'),
          strict: flag('Treats warnings about `additionalConfig` as errors.'),
        }),
      },
      'Further settings for `format: ignition`.',
    ),
  };
}

function fromSecret(doc: string): Shape {
  const secret = object({
    name: text('A Secret in the same namespace. No machine boots until it exists.'),
    key: text("The entry of the Secret's data."),
  });
  return object({ secret }, doc);
}

function file(): Shape {
  return object({
    path: text('Where the file goes. Missing folders are created.'),
    content: text(
      'What the file holds. cloud-init fills in Jinja expressions such as `{{ ds.meta_data.hostname }}`.',
    ),
    contentFrom: fromSecret('Takes the content from a Secret, in place of `content`.'),
    contentFormat: choice(
      ['Raw', 'Template'],
      'Whether Cluster API renders the content as a template first.',
    ),
    owner: text('`user:group`, such as `root:root`. The accounts in `users` do not exist yet.'),
    permissions: textLike(['0644', '0600', '0755'], "The mode in octal, in quotes, such as `'0644'`."),
    encoding: choice(
      ['base64', 'gzip', 'gzip+base64'],
      'How the content is packed. The file holds the unpacked bytes.',
    ),
    append: flag('Adds to the end of an existing file instead of replacing it.'),
  });
}

function partition(): Shape {
  return object({
    device: text('The disk to partition.'),
    layout: flag('Makes one partition over the whole disk.'),
    diskLayout: list(
      object({ percentage: integer(), partitionType: text() }),
      'Several partitions, by their share of the disk.',
    ),
    tableType: choice(['mbr', 'gpt'], 'The kind of partition table; `mbr` by default.'),
    overwrite: flag('Partitions the disk even if it is in use, which destroys its data.'),
  });
}

function filesystem(): Shape {
  return object({
    device: text('The disk or partition to format.'),
    filesystem: textLike(['ext4', 'xfs'], 'The type. A new ext4 filesystem holds `lost+found`.'),
    label: text('A label, so that a mount can say `LABEL=name` whatever the device is called.'),
    partition: textLike(
      ['auto', 'any', 'none'],
      'A partition number in quotes, `none` for the whole device, `auto` or `any`.',
    ),
    overwrite: flag('Formats even if there is a filesystem already, which destroys its data.'),
    replaceFS: text('A filesystem type that may be formatted over, such as `ntfs` on an Azure scratch disk.'),
    extraOpts: texts('More arguments for mkfs.'),
  });
}

function user(): Shape {
  return object({
    name: text('The login name.'),
    gecos: text('The full name or a comment.'),
    groups: text('Further groups, as one string with commas.'),
    primaryGroup: text('The main group.'),
    homeDir: text('The home folder.'),
    shell: textLike(['/bin/bash'], 'The login shell.'),
    sudo: textLike(['ALL=(ALL) NOPASSWD:ALL'], 'A sudoers rule, without the user name.'),
    sshAuthorizedKeys: texts('Public keys that may log in as this user.'),
    passwd: text('A password hash.'),
    passwdFrom: fromSecret('Takes the password hash from a Secret.'),
    lockPassword: flag('Blocks login by password.'),
    inactive: flag('Marks the account as inactive.'),
  });
}

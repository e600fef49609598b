/** Users, passwords and SSH. Source: cloud-init 26.2. */
import type { Keys, Shape } from '../shape';
import {
  absent,
  anything,
  choice,
  deprecated,
  each,
  either,
  flag,
  integer,
  list,
  mapOf,
  nothing,
  matching,
  object,
  text,
  textLike,
  texts,
  tolerating,
  withHyphenatedNames,
  withOldNames,
} from '../shape';
import { during } from './stage';

const KEY_TYPES = ['rsa', 'ecdsa', 'ed25519'];

export function accountKeys(): Keys {
  const account = user();
  const members = mapOf(either([text(), texts(), nothing()]));
  return {
    ...during('network', {
      users: either(
        [text(), list(either([textLike(['default']), texts(), account])), mapOf(anything())],
        "Accounts to create, after `write_files`. The list replaces the image's own user unless it includes `default`.",
      ),
      user: either([text(), account], "Renames the image's default user, or changes its settings."),
      groups: either(
        [text(), members, list(either([text(), members]))],
        'Groups to create before the users, each with an optional list of members.',
      ),
      ...passwordKeys(),
      ...sshKeys(),
    }),
    ...during('config', {
      ssh_import_id: tolerating(
        texts('Accounts, such as `gh:name`, whose public keys are fetched for the default user.'),
        'string',
      ),
    }),
    ...during('final', {
      ssh: object(
        { emit_keys_to_console: flag() },
        'Whether the public host keys are printed on the console.',
      ),
      ssh_key_console_blacklist: texts('Host key types whose public keys are left off the console.'),
      ssh_fp_console_blacklist: texts('Host key types whose fingerprints are left off the console.'),
      no_ssh_fingerprints: flag("Keeps the fingerprints of users' authorized keys off the console."),
      authkey_hash: text('The hash used to print the fingerprints of authorized keys.'),
    }),
  };
}

function user(): Shape {
  const keys: Keys = {
    name: text('The login name. If the account exists already, most of its other settings are left alone.'),
    gecos: text('The full name or a comment.'),
    groups: either([text(), texts(), mapOf(anything())], 'Further groups, as a list or separated by commas.'),
    primary_group: text('The main group; by default a new one named after the user.'),
    create_groups: flag('Whether groups that do not exist yet are created.'),
    no_user_group: flag('Makes no group named after the user.'),
    homedir: text('The home folder, if not `/home/NAME`.'),
    no_create_home: flag('Makes no home folder.'),
    shell: textLike(
      ['/bin/bash'],
      "The login shell. Without it the system's default applies, often `/bin/sh`.",
    ),
    sudo: either(
      [textLike(['ALL=(ALL) NOPASSWD:ALL']), list(either([text(), nothing()])), flag(), nothing()],
      'One or more sudoers rules, without the user name. They are written unchecked.',
    ),
    doas: texts('Rules for `doas`, each naming this user.'),
    ssh_authorized_keys: tolerating(texts('Public keys that may log in as this user.'), 'string'),
    ssh_import_id: tolerating(
      texts('Accounts, such as `gh:name`, whose public keys may log in as this user.'),
      'string',
    ),
    ssh_redirect_user: flag("Answers logins with the cloud's keys by naming the default user instead."),
    lock_passwd: flag('Blocks login by password. It is on by default, even when a password is set.'),
    passwd: text('A password hash, applied only when the account is new.'),
    hashed_passwd: text('A password hash, applied to an existing account too.'),
    plain_text_passwd: text('A password in the clear. Anyone who can read the user-data can read it.'),
    expiredate: text('The day on which the account is disabled, as a quoted `YYYY-MM-DD`.'),
    inactive: {
      ...text('Days after the password expires until the account is disabled, in quotes.'),
      notation: matching(/^(?:-1|\d*)$/, 'a number of days in quotes'),
    },
    system: flag('Makes a system account, without a home folder.'),
    uid: either([integer(), text()], 'The numeric user id.'),
    no_log_init: flag('Leaves the user out of the lastlog and faillog databases.'),
    selinux_user: text('The SELinux user for logins.'),
    snapuser: text('The e-mail address of an Ubuntu One account from which snapd creates the user.'),
  };
  return object({
    // cloud-init turns each hyphen in a user's keys into an underscore, so this one works half converted too.
    ...withOldNames(withHyphenatedNames(keys), {
      'ssh_authorized-keys': 'ssh_authorized_keys',
      'ssh-authorized_keys': 'ssh_authorized_keys',
    }),
    gid: absent('Name the group in `primary_group`.'),
    password: absent('Set `hashed_passwd` or `plain_text_passwd`.'),
  });
}

function passwordKeys(): Keys {
  const entry = object({
    name: text('An existing user.'),
    password: text('The password or its hash, as `type` says.'),
    type: choice(['hash', 'text', 'RANDOM'], 'How to read `password`; `hash` by default.'),
  });
  return {
    password: text(
      "The default user's password. It must be changed at first login unless `chpasswd.expire` is off.",
    ),
    chpasswd: object(
      {
        expire: flag('Demands a new password at first login. On by default.'),
        users: list(entry, 'The passwords to set.'),
        list: deprecated(
          either([text(), texts()], 'Lines of `name:password`.'),
          'Use `users`, with a `name`, `password` and `type` for each.',
        ),
      },
      'Sets the passwords of users, after they have been created.',
    ),
    ssh_pwauth: either([flag(), text()], "Whether sshd accepts passwords. Unset, the image's setting stays."),
  };
}

function sshKeys(): Keys {
  const hostKeyNames = KEY_TYPES.flatMap((type) => [
    `${type}_private`,
    `${type}_public`,
    `${type}_certificate`,
  ]);
  return {
    ssh_authorized_keys: texts("Public keys that may log in as the image's default user."),
    ssh_keys: object(each(hostKeyNames, text()), 'Host keys to install instead of generating new ones.'),
    ssh_deletekeys: flag('Deletes the host keys that came with the image. On by default.'),
    ssh_genkeytypes: list(choice(KEY_TYPES), 'The types of host key to generate.'),
    ssh_quiet_keygen: flag('Hides the output of generating host keys.'),
    ssh_publish_hostkeys: object(
      { enabled: flag(), blacklist: texts('Key types to hold back.') },
      'Hands the public host keys to the cloud, where it supports that.',
    ),
    allow_public_ssh_keys: flag("Whether keys from the cloud's metadata are authorized too. On by default."),
    disable_root: flag(
      'Turns away SSH logins as root with a note that names the default user. On by default.',
    ),
    disable_root_opts: text(
      "The options put before each of root's authorized keys when `disable_root` is on.",
    ),
  };
}

/** Commands, files and the end of the boot. Source: cloud-init 26.2. */
import type { Keys, Shape } from '../shape';
import {
  anything,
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
  tolerating,
} from '../shape';
import { during } from './stage';

export function commandKeys(): Keys {
  const words = list(tolerating(text(), 'integer'));
  return {
    ...during('network', {
      bootcmd: list(
        either([text(), words]),
        'Shell commands that run on every boot, before files are written, disks are mounted or users exist.',
      ),
      write_files: list(
        file(),
        'Files to write on first boot: after `bootcmd`, but before mounts, users and packages unless `defer` is set.',
      ),
    }),
    ...during('final', {
      runcmd: list(
        either([text(), words, nothing()]),
        'Commands that run once, as root, after packages are installed. They form one `/bin/sh` script, which carries on when a command fails.',
      ),
      phone_home: phoneHome(),
      final_message: text('A line for the console and the log when cloud-init ends, even if a step failed.'),
      power_state: powerState(),
    }),
  };
}

function file(): Shape {
  return object({
    path: text('Where the file goes. Missing folders are created, owned by root.'),
    content: text('What the file holds. Without it the file is empty.'),
    source: object(
      { uri: text('The address to read.'), headers: mapOf(text(), 'HTTP headers for the request.') },
      'Downloads the content. If that fails, `content` is written instead.',
    ),
    owner: text(
      '`user:group`, by default `root:root`. A user from `users` exists in time only with `defer`.',
    ),
    permissions: tolerating(
      textLike(
        ['0644', '0600', '0755'],
        "The mode in octal, such as `'0644'`. Unquoted and without its leading zero, it is read as decimal.",
      ),
      'integer',
    ),
    encoding: choice(
      ['b64', 'base64', 'gz', 'gzip', 'gz+b64', 'gz+base64', 'gzip+b64', 'gzip+base64', 'text/plain'],
      'How `content` is packed. The file holds the unpacked bytes.',
    ),
    append: flag('Adds to the end of an existing file instead of replacing it.'),
    defer: flag('Waits for the final stage: after mounts, users and packages, and before `runcmd`.'),
  });
}

function phoneHome(): Shape {
  const field = choice([
    'pub_key_rsa',
    'pub_key_ecdsa',
    'pub_key_ed25519',
    'instance_id',
    'hostname',
    'fqdn',
  ]);
  return object(
    {
      url: text('Where to post. `$INSTANCE_ID` in it is filled in.'),
      post: either([choice(['all']), list(field)], 'Which facts to send.'),
      tries: integer('How many attempts to make.'),
    },
    "Posts the machine's name and host keys to a URL after `runcmd`.",
  );
}

function powerState(): Shape {
  return object(
    {
      mode: choice(['reboot', 'poweroff', 'halt'], 'What the machine does.'),
      delay: either([integer(), textLike(['now'])], 'Minutes to wait first, or `now`.'),
      message: text('Shown to anyone who is logged in.'),
      timeout: integer('Seconds to wait for cloud-init to exit before going ahead anyway.'),
      condition: either(
        [text(), flag(), list(anything())],
        'A command that must succeed for this to happen.',
      ),
    },
    'Reboots or stops the machine once everything else has run. Unlike `reboot` in `runcmd`, it cuts nothing short.',
  );
}

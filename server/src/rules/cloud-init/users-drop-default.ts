import { addToList } from '../../fix/yaml';
import type { Node } from '../../syntax/yaml/nodes';
import {
  booleanAt,
  entriesOf,
  entryOf,
  get,
  isAbsent,
  isUnknown,
  itemsOf,
  placeOf,
  stringAt,
} from '../../syntax/yaml/read';
import { checkableCloudConfig } from '../shared/key-checks';
import type { Rule } from '../rule';

export const usersDropDefault: Rule = {
  id: 'cloud-init/users-drop-default',
  severity: 'warning',
  docs: {
    summary: '`users` leaves out the default user, who would get the SSH keys.',
    why: 'Top-level and provider keys then go only to root, behind a command that refuses the login. The rule is silent when root may log in, or when a listed user has credentials and there are no top-level keys.',
    sources: ['https://github.com/canonical/cloud-init/issues/6702'],
    bad: '#cloud-config\nssh_authorized_keys: [ssh-ed25519 AAAA]\nusers:\n  - name: ops\n',
    good: '#cloud-config\nssh_authorized_keys: [ssh-ed25519 AAAA]\nusers:\n  - default\n  - name: ops\n',
  },
  check: {
    *cloudConfig(subject, context) {
      const { root, userData } = subject;
      const entry = entryOf(root, 'users');
      const users = itemsOf(entry?.value);
      if (!entry || users.length === 0 || users.some(mayBeDefault) || !isAbsent(root, 'user')) return;
      if (!isAbsent(root, 'disable_root') && booleanAt(root, 'disable_root') !== true) return;
      if (isAbsent(root, 'ssh_authorized_keys') && (users.some(hasCredentials) || get(root, 'chpasswd')))
        return;
      const logsInAsRoot = userData.host.terraform?.some(({ blocks }) =>
        /"(?:hcloud|digitalocean)_/.test(blocks[0]?.value ?? ''),
      );
      if (
        logsInAsRoot ||
        /hetzner|digitalocean/i.test(userData.source.value) ||
        checkableCloudConfig(subject, context).length === 0
      )
        return;
      yield {
        at: placeOf(entry.key),
        message:
          'Without "default" in users, top-level and provider SSH keys go only to root, whose login most images refuse.',
        help: 'Add "default" to the list, or give a user keys of its own.',
        fixes: () => [
          {
            title: 'Add the default user (it has sudo)',
            safe: false,
            changes: [addToList(root, ['users'], ['default'], 'start')],
          },
        ],
      };
    },
  },
};

function mayBeDefault(user: Node): boolean {
  return isUnknown(user) || (stringAt(user) ?? stringAt(user, 'name')) === 'default';
}

function hasCredentials(user: Node): boolean {
  if (user.kind === 'mapping' && user.open) return true;
  return entriesOf(user).some(({ name }) =>
    /^(?:ssh.authorized.keys|ssh.import.id|(?:hashed.|plain.text.)?passwd)$/.test(name),
  );
}

import type { Fix } from '../../fix/change';
import { renameKey, setPath } from '../../fix/yaml';
import { declaredUsers, passwordsOf } from '../../model/files/accounts';
import { isWindowsUser } from '../../model/keys/other-systems';
import { isStandIn } from '../../syntax/template/stand-ins';
import type { Entry, Mapping } from '../../syntax/yaml/nodes';
import { entryOf, get, itemsOf, placeOf, stringAt } from '../../syntax/yaml/read';
import type { Finding, Rule } from '../rule';

/** crypt(5)'s formats, the old DES among them, and the marks of an account with no password. */
const HASH = /^(?:[!*]|x?$|\$\w+\$|[./\w]{13}$|_[./\w]{19}$)/;
const WHOLE_HASH = /^\$(?:[156]|2[aby]|y)\$.+\$[./\w]{22,}$/;
/** It names what belongs there. */
const NAMES_A_HASH = /^[A-Z_]+$|[Hh]ash|HASH/;

const example = (key: string): string =>
  `#cloud-config\nusers:\n  - default\n  - name: ops\n    lock_passwd: false\n    ${key}: change-me\n`;

export const passwordForm: Rule = {
  id: 'cloud-init/password-form',
  severity: 'error',
  docs: {
    summary: 'A password is given as plain text where a hash is expected, or the other way round.',
    why:
      '`passwd`, `hashed_passwd` and a `chpasswd` user go into `/etc/shadow` as they are, unless the user has ' +
      '`type: text`. Plain text there matches no password. A hash given as plain text becomes the password itself. ' +
      'The rule is silent on templates and obvious placeholders.',
    sources: ['https://docs.cloud-init.io/en/latest/reference/modules.html#users-and-groups'],
    bad: example('passwd'),
    good: example('plain_text_passwd'),
  },
  check: {
    *cloudConfig({ root }) {
      for (const user of declaredUsers(root)) yield* ofUser(user);
      for (const user of itemsOf(get(root, 'chpasswd', 'users'))) {
        const entry = entryOf(user, 'password');
        if (!entry || user.kind !== 'mapping' || user.open) continue;
        const type = get(user, 'type') ? stringAt(user, 'type') : 'hash';
        if (type === 'hash' && isPlain(entry)) {
          const fixes = (): Fix[] => [
            { title: 'Add type: text', safe: false, changes: [setPath(user, ['type'], 'text')] },
          ];
          yield { ...plainAsHash(entry, 'Give a hash, or add type: text.'), fixes };
        }
        if (type === 'text' && isHash(entry)) yield hashAsPlain(entry, 'Set type: hash.');
      }
    },
    *kubeadmConfig({ spec }) {
      const users = declaredUsers(spec).filter((user) => !isWindowsUser(user));
      for (const entry of users.flatMap((user) => entryOf(user, 'passwd') ?? [])) {
        if (isPlain(entry)) yield plainAsHash(entry, 'Give a hash, as from "openssl passwd -6".');
      }
    },
  },
};

function* ofUser(user: Mapping): Generator<Finding> {
  // With several, one overrides the others.
  const [entry, other] = passwordsOf(user);
  if (!entry || other) return;
  const renaming = (name: string) => (): Fix[] => [
    { title: `Change to ${name}`, safe: false, changes: [renameKey(entry, name)] },
  ];
  if (entry.name.startsWith('plain')) {
    if (isHash(entry)) {
      yield { ...hashAsPlain(entry, 'Use hashed_passwd.'), fixes: renaming('hashed_passwd') };
    }
  } else if (isPlain(entry)) {
    const help = 'Give a hash, as from "openssl passwd -6", or use plain_text_passwd.';
    yield { ...plainAsHash(entry, help), fixes: renaming('plain_text_passwd') };
  }
}

function isPlain({ value }: Entry): boolean {
  const password = stringAt(value)?.trim();
  return (
    password !== undefined && !HASH.test(password) && !NAMES_A_HASH.test(password) && !isStandIn(password)
  );
}

function isHash({ value }: Entry): boolean {
  return WHOLE_HASH.test(stringAt(value) ?? '');
}

function plainAsHash({ key, name }: Entry, help: string): Finding {
  return {
    at: placeOf(key),
    message: `${name} is stored as a hash, but this is not one, so nobody can log in with it.`,
    help,
  };
}

function hashAsPlain({ key, name }: Entry, help: string): Finding {
  return {
    at: placeOf(key),
    message: `${name} is taken as plain text, so the hash itself becomes the password.`,
    help,
  };
}

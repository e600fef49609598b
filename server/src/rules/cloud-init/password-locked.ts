import { setPath } from '../../fix/yaml';
import { isUnknownCommand, type CommandStep } from '../../model/boot/step';
import { authorizedKeys, passwordsOf } from '../../model/files/accounts';
import { entriesOf, get, isAbsent, itemsOf, placeOf, scalarAt } from '../../syntax/yaml/read';
import type { Rule } from '../rule';

/** Empty, or shadow(5)'s mark of an account that takes none. */
const NO_PASSWORD = /^[!*]|^$/;

const example = (lock: string): string =>
  `#cloud-config\nusers:\n  - default\n  - name: ops\n    plain_text_passwd: change-me\n${lock}`;

export const passwordLocked: Rule = {
  id: 'cloud-init/password-locked',
  severity: 'warning',
  docs: {
    summary: 'A user is given a password, which cloud-init then locks.',
    why:
      '`lock_passwd` is true unless it is set, so the password works neither at the console nor for `sudo`. For a ' +
      'user with SSH keys this is only a hint. The rule is silent if `lock_passwd` is written, and if `chpasswd` or ' +
      'a command may set the password again.',
    sources: ['https://docs.cloud-init.io/en/latest/reference/modules.html#users-and-groups'],
    bad: example(''),
    good: example('    lock_passwd: false\n'),
  },
  check: {
    *cloudConfig({ root, plan }) {
      if (!isAbsent(root, 'chpasswd', 'users') || !isAbsent(root, 'chpasswd', 'list')) return;
      for (const user of itemsOf(get(root, 'users'))) {
        const [password] = passwordsOf(user);
        if (!password || user.kind !== 'mapping' || user.open) continue;
        if (NO_PASSWORD.test(scalarAt(password.value)?.value ?? '')) continue;
        if (entriesOf(user).some(({ name }) => name.startsWith('lock'))) continue;
        if (plan.commands.some(mayUnlock)) return;
        yield {
          at: placeOf(password.key),
          severity: authorizedKeys(user).length > 0 ? 'info' : 'warning',
          message: 'lock_passwd is true by default, so this password is locked as soon as it is set.',
          help: 'Add lock_passwd: false, or remove the password.',
          fixes: () => [
            {
              title: 'Add lock_passwd: false',
              safe: false,
              changes: [setPath(user, ['lock_passwd'], false)],
            },
          ],
        };
      }
    },
  },
};

function mayUnlock(step: CommandStep): boolean {
  const { name, args } = step.command;
  if (name === 'usermod') return args.some(({ value }) => /^(?:-\w*[Up]|--unlock|--password)/.test(value));
  return name === 'passwd' || name === 'chpasswd' || isUnknownCommand(step);
}

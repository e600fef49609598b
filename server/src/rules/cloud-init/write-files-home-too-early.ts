import { setPath } from '../../fix/yaml';
import { get, stringAt } from '../../syntax/yaml/read';
import { deferral, earlyFiles, lateAccounts, ownerNames } from '../shared/early-files';
import type { Rule } from '../rule';

export const writeFilesHomeTooEarly: Rule = {
  id: 'cloud-init/write-files-home-too-early',
  severity: 'warning',
  docs: {
    summary: 'A file is written into a home directory before its user exists.',
    why: 'The directory is made as root, and useradd leaves it so. The rule is silent when bootcmd creates the user or a command chowns the directory.',
    sources: ['https://github.com/hypriot/flash/issues/133'],
    bad: '#cloud-config\nusers: [default, {name: ops}]\nwrite_files:\n  - path: /home/ops/.vimrc\n',
    good: '#cloud-config\nusers: [default, {name: ops}]\nwrite_files:\n  - path: /home/ops/.vimrc\n    owner: ops:ops\n    defer: true\n',
  },
  check: {
    *plan(plan) {
      const late = lateAccounts(plan);
      const chowned = new Set(plan.effects('chown').map(({ effect }) => effect.path));
      const users = new Map(plan.effects('account').map(({ step, effect }) => [effect.name, step.node]));
      for (const { entry, path, at } of earlyFiles(plan)) {
        const name = /^\/home\/([^/]+)\//.exec(path)?.[1];
        if (!name || !late.has(name) || chowned.has(`/home/${name}`)) continue;
        if (ownerNames(entry).some((owner) => late.has(owner))) continue;
        const group = stringAt(users.get(name), 'primary_group');
        const isListed = late.get(name) === 'file';
        const ownership = get(entry, 'owner') ? [] : [setPath(entry, ['owner'], `${name}:${group ?? name}`)];
        yield {
          at,
          message: `${isListed ? 'This' : `Unless the image already has "${name}", this`} creates /home/${name} as root, so the user cannot write there.`,
          help: plan.config
            ? `Run chown -R ${name}: /home/${name} in preKubeadmCommands.`
            : 'Add defer: true and an owner.',
          fixes: () =>
            deferral(plan, entry, path).map((fix) => ({
              title: `Write it once ${name} exists`,
              safe: fix.safe && isListed && !group,
              changes: [...ownership, ...fix.changes],
            })),
        };
      }
    },
  },
};

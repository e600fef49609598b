import { get, placeOf } from '../../syntax/yaml/read';
import { deferral, earlyFiles, lateAccounts, ownerNames } from '../shared/early-files';
import type { Rule } from '../rule';

export const writeFilesOwnerTooEarly: Rule = {
  id: 'cloud-init/write-files-owner-too-early',
  severity: 'error',
  docs: {
    summary: 'A file is given to an account that does not exist yet.',
    why: 'Files are written before accounts are created. The failed chown also skips the files after it. An owner is always looked up as a name, so a number fails too.',
    sources: ['https://github.com/canonical/cloud-init/issues/6042'],
    bad: '#cloud-config\nusers: [default, {name: ops}]\nwrite_files:\n  - path: /etc/app\n    owner: ops:ops\n',
    good: '#cloud-config\nusers: [default, {name: ops}]\nwrite_files:\n  - path: /etc/app\n    owner: ops:ops\n    defer: true\n',
  },
  check: {
    *plan(plan) {
      for (const { effect } of plan.config ? [] : plan.effects('write')) {
        const owner = get(effect.entry, 'owner');
        const id = effect.entry && ownerNames(effect.entry).find((name) => /^\d+$/.test(name));
        if (owner && id)
          yield {
            at: placeOf(owner),
            message: `cloud-init looks ${id} up as a name, so this file fails and later ones are skipped.`,
            help: 'Name the account, or run chown in runcmd.',
          };
      }
      const late = lateAccounts(plan);
      for (const { entry, path } of earlyFiles(plan)) {
        const owner = get(entry, 'owner');
        const name = ownerNames(entry).find((candidate) => late.has(candidate));
        if (!owner || !name) continue;
        const isCertain = late.get(name) === 'file';
        yield {
          at: placeOf(owner),
          severity: isCertain ? 'error' : 'warning',
          message: `${isCertain ? `"${name}" is created after files are written, so` : `Unless the image already has "${name}",`} this file fails and later ones are skipped.`,
          help: plan.config
            ? 'Leave the file to root, and run chown in preKubeadmCommands.'
            : 'Add defer: true.',
          fixes: () => deferral(plan, entry, path),
        };
      }
    },
  },
};

import { isInside } from '../../model/boot/paths';
import { deferral, earlyFiles } from '../shared/early-files';
import type { Rule } from '../rule';

export const fileHiddenByMount: Rule = {
  id: 'cloud-init/file-hidden-by-mount',
  severity: 'warning',
  docs: {
    summary: 'A disk is mounted over a file that was just written.',
    why: 'Files are written before `mounts` is applied. The rule is silent on deferred files, and when bootcmd mounts the disk.',
    sources: ['https://github.com/canonical/cloud-init/issues/4181'],
    bad: '#cloud-config\nmounts:\n  - [/dev/vdb, /srv]\nwrite_files:\n  - path: /srv/app.env\n',
    good: '#cloud-config\nmounts:\n  - [/dev/vdb, /srv]\nwrite_files:\n  - path: /srv/app.env\n    defer: true\n',
  },
  check: {
    *plan(plan) {
      const all = plan.effects('mount');
      const early = new Set(
        all.filter(({ step }) => step.phase === 'bootcmd').map(({ effect }) => effect.path),
      );
      const mounts = all.filter(
        ({ step, effect }) => step.phase === 'mounts' && effect.path !== '/' && !early.has(effect.path),
      );
      for (const { entry, path, at } of earlyFiles(plan)) {
        const mount = mounts.find(({ effect }) => isInside(path, effect.path))?.effect;
        if (!mount) continue;
        yield {
          at,
          message: `${path} is written before ${mount.path} is mounted, so the mount hides it.`,
          help: plan.config ? 'Write it elsewhere, and copy it in preKubeadmCommands.' : 'Add defer: true.',
          related: [{ at: mount.at, message: 'Mounted here' }],
          fixes: () => deferral(plan, entry, path),
        };
      }
    },
  },
};

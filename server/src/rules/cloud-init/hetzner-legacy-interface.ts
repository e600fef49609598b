import { replaceText } from '../../fix/change';
import type { Rule } from '../rule';

export const hetznerLegacyInterface: Rule = {
  id: 'cloud-init/hetzner-legacy-interface',
  severity: 'warning',
  docs: {
    summary: 'A private interface has its name from an old Hetzner server type.',
    why: 'Only the cx11 to cx51 and ccx11 to ccx51 types have `ens10`; the others have `enp7s0`. The rule is silent when nothing points to Hetzner.',
    sources: ['https://github.com/hetzneronline/community-content/issues/1006'],
    bad: '#cloud-config\nruncmd:\n  - hcloud version\n  - ip link set ens10 up\n',
    good: '#cloud-config\nruncmd:\n  - hcloud version\n  - ip link set enp7s0 up\n',
  },
  check: {
    *userData({ source, host }) {
      const code = host.terraform?.map(({ blocks }) => blocks[0]?.value).join('\n') ?? '';
      const evidence = `${code}\n${source.value}`.replace(/^[ \t]*#.*/gm, '');
      if (!/\bhcloud|\/hetzner\//.test(evidence) || /"c?cx[1-5]1"|\benp\d|\/sys\/class\/net/.test(evidence))
        return;
      for (const { index, 0: name } of source.value.matchAll(/\bens1[012]\b(?<!^[ \t]*#.*)/gm)) {
        const at = source.slice(index, index + name.length);
        const current = `enp${7 + Number(name.at(-1))}s0`;
        yield {
          at,
          message: `On current Hetzner server types ${name} is called ${current}, so this matches nothing there.`,
          help: `Use ${current}, or detect the interface.`,
          fixes: () => [{ title: `Change to ${current}`, safe: false, changes: [replaceText(at, current)] }],
        };
      }
    },
  },
};

import { posix } from 'node:path';
import { replaceText, type Fix } from '../../fix/change';
import { entryLines } from '../../fix/values';
import { addToList, removeEntries } from '../../fix/yaml';
import { keyText } from '../../model/keys/places';
import { restatesDefault, strayKeysOf } from '../../model/keys/stray-keys';
import type { Entry, Mapping } from '../../syntax/yaml/nodes';
import { get, numberAt } from '../../syntax/yaml/read';
import { columnAt, lineEnd } from '../../text/lines';
import { harmlessSlip } from '../../wording/harmless-slip';
import type { CloudConfig, Finding, Rule } from '../rule';
import {
  checkableCloudConfig,
  intendedByIgnoredKey,
  isUserDataNetwork,
  renamingHelp,
  corrections,
} from '../key-checks';

const NETPLAN_FILE = '/etc/netplan/90-user-data.yaml';

/** The image's own configuration, its numbered drop-ins, and the network configuration that a platform hands over. */
const MAY_CONFIGURE_NETWORK = /^cloud\.cfg|^\d+[-_].*\.cfg|network[-_]?(?:config|data)|^network\./i;

export const ignoredKey: Rule = {
  id: 'cloud-init/ignored-key',
  severity: 'warning',
  docs: {
    summary: 'cloud-init does not read this key, so the whole block does nothing.',
    why:
      'A misspelt key, such as `write-files` or `run_cmd`, only leaves a schema warning in the log, and the boot ' +
      'goes on without it. The same holds for `mode` in `write_files`, and for `network`: the network is up ' +
      'before user-data is read. A slip that only restates the default is an info. The rule is silent on aliases such as `ca-certs`, on vendor keys, on keys that ' +
      'hold an anchor, on files for k3OS, RancherOS, Kairos and CoreOS, and on `network` in a `network-config` ' +
      'file or a `cloud.cfg.d` drop-in.',
    sources: [
      'https://github.com/canonical/multipass/issues/3947',
      'https://github.com/vatesfr/terraform-provider-xenorchestra/issues/237',
    ],
    bad: `#cloud-config
write-files:
  - path: /etc/motd
    content: Managed by the platform team
`,
    good: `#cloud-config
write_files:
  - path: /etc/motd
    content: Managed by the platform team
`,
  },
  foldsInfos: true,
  check: {
    *cloudConfig(subject, context) {
      for (const tree of checkableCloudConfig(subject, context)) {
        for (const stray of strayKeysOf(tree)) {
          const { entry } = stray;
          const names = intendedByIgnoredKey(stray, tree);
          if (names) {
            yield {
              at: keyText(entry),
              message: `cloud-init does not read "${entry.name}", so what it sets is not applied.`,
              ...(restatesDefault(stray, tree) && harmlessSlip(entry.name)),
              help: renamingHelp(stray, names),
              fixes: () => corrections(stray, names, tree),
            };
          } else if (
            isUserDataNetwork(stray, tree) &&
            tree.basis === 'declared' &&
            isReadAsUserData(subject)
          ) {
            const isTemplate = subject.part.jinja || context.file.templates.length > 0;
            yield ignoredNetwork(entry, tree.root, isTemplate);
          }
        }
      }
    },
  },
};

function isReadAsUserData({ root, userData: { host } }: CloudConfig): boolean {
  const { file } = root.source;
  if (host.kind === 'file') {
    return !file.includes('/cloud.cfg.d/') && !MAY_CONFIGURE_NETWORK.test(posix.basename(file));
  }
  // Elsewhere, a document with nothing but `network` is the platform's network-config.
  const hasOtherKeys = root.entries.length > 1;
  if (host.kind === 'heredoc') return hasOtherKeys;
  return host.named || (host.resource?.kind === 'Secret' && hasOtherKeys);
}

/** In a template, the masked block is not all that is written, so it cannot be moved. */
function ignoredNetwork(entry: Entry, root: Mapping, isTemplate: boolean): Finding {
  return {
    at: keyText(entry),
    message: 'User-data cannot configure the network, so the "network" block is not applied.',
    help: "Pass it as the platform's network-config, or write a netplan file and apply it.",
    fixes: () => (isTemplate ? [] : moveToNetplan(entry, root)),
  };
}

/** Version 2 of cloud-init's network format is netplan's. */
function moveToNetplan(entry: Entry, root: Mapping): Fix[] {
  const { key, value } = entry;
  const source = key.source.value;
  const end = lineEnd(source, value.end);
  const content = `${source.slice(key.start, end)}\n`;
  const isSelfContained =
    columnAt(source, key.start) === 0 && !root.flow && !root.open && !/[*&]\w/.test(content);
  if (numberAt(value, 'version') !== 2 || !isSelfContained) return [];
  const lists = {
    write_files: [{ path: NETPLAN_FILE, permissions: '0600', content }],
    runcmd: ['netplan apply'],
  };
  const all = Object.entries(lists);
  const newLines = all.flatMap(([name, items]) =>
    get(root, name) ? [] : entryLines(name, items, key.source),
  );
  const changes = [
    newLines.length > 0
      ? replaceText(key.source, newLines.join('\n'), key.start, end)
      : removeEntries([entry]),
    ...all
      .filter(([name]) => get(root, name))
      .map(([name, items]) => addToList(root, [name], items, 'start')),
  ];
  return [{ title: `Write it to ${NETPLAN_FILE} and apply it (needs netplan)`, safe: false, changes }];
}

import {
  CLUSTER_FIELDS,
  NETWORKING_FIELDS,
  REFUSED_SINCE,
  REFUSED_WITH_CONFIG,
} from '../../facts/kubernetes/kubeadm-flags';
import { combine, type Change } from '../../fix/change';
import { removeOption } from '../../fix/commands';
import { addEntries, setPath } from '../../fix/yaml';
import type { BootPlan } from '../../model/boot/plan';
import type { CommandStep } from '../../model/boot/step';
import { settingsOfPlan } from '../../model/kubeadm/settings';
import { mayBeOlderThan, programVersion } from '../../model/kubeadm/version';
import type { Option } from '../../syntax/shell/arguments';
import type { Mapping } from '../../syntax/yaml/nodes';
import { get, mappingAt, stringAt } from '../../syntax/yaml/read';
import { versionSource } from '../../wording/version-source';
import type { Rule } from '../rule';

const example = (flag: string): string => `#cloud-config
# bringup: image=prebuilt
runcmd:
  - kubeadm init --config /etc/kubeadm.yaml ${flag}
`;

export const configMixedWithFlags: Rule = {
  id: 'kubeadm/config-mixed-with-flags',
  severity: 'error',
  docs: {
    summary: 'kubeadm gets `--config` together with a flag that belongs in that file.',
    why:
      "kubeadm exits before it does anything, with `can not mix '--config' with arguments`. Flags about the run " +
      'itself may stay: `--ignore-preflight-errors`, `--skip-phases`, `--upload-certs`, `--node-name`, `--dry-run` ' +
      'and `-v`. `--cri-socket` is refused from 1.22 on, and `--patches` from 1.23.',
    sources: [
      'https://github.com/kubernetes/kubeadm/issues/1899',
      'https://github.com/cri-o/cri-o/issues/5862',
    ],
    bad: example('--pod-network-cidr=10.244.0.0/16'),
    good: example('--upload-certs'),
  },
  programs: ['kubeadm'],
  check: {
    *command({ step, plan }, context) {
      const call = step.effects.find((effect) => effect.type === 'kubeadm');
      if (call?.config === undefined || !['init', 'join'].includes(call.action)) return;
      const settings = settingsOfPlan(plan);
      const isOlderThan = (minor: number | undefined): boolean =>
        minor !== undefined && mayBeOlderThan(minor, settings, context);
      const refused = (call.args?.options ?? []).filter(
        ({ name }) => REFUSED_WITH_CONFIG.test(name) && !isOlderThan(REFUSED_SINCE.get(name)),
      );
      const [first] = refused;
      if (!first) return;
      const names = [...new Set(refused.map(({ name }) => name))].join(', ');
      yield {
        at: first.word.source.find(first.name) ?? first.word.source,
        message: `kubeadm ${call.action} refuses ${names} together with --config, and exits before doing anything.`,
        help: 'Move the setting into the configuration file.',
        related: refused.some(({ name }) => REFUSED_SINCE.has(name))
          ? versionSource(programVersion(settings, context))
          : [],
        fixes: () => [
          {
            title: `Move ${names} into the configuration`,
            safe: false,
            changes: [moveIntoConfig(plan, step, refused)],
          },
        ],
      };
    },
  },
};

function moveIntoConfig(plan: BootPlan, { command }: CommandStep, options: readonly Option[]): Change {
  const { cluster, calls } = settingsOfPlan(plan);
  const isMovable = ({ name }: Option): boolean => CLUSTER_FIELDS.has(name) || NETWORKING_FIELDS.has(name);
  if (!cluster?.written || calls.length !== 1 || !options.every(isMovable)) return undefined;
  const networking = mappingAt(cluster.node, 'networking');
  const own = newFields(cluster.node, CLUSTER_FIELDS, options);
  const nested = newFields(networking, NETWORKING_FIELDS, options);
  if (!own || !nested) return undefined;
  const changes = options.map((option) => removeOption(command, option));
  if (Object.keys(nested).length > 0) {
    changes.push(networking ? addEntries(networking, nested) : setPath(cluster.node, ['networking'], nested));
  }
  if (Object.keys(own).length > 0) changes.push(addEntries(cluster.node, own));
  return combine(changes);
}

/** Nothing where a flag and the file disagree: only the user knows which is meant. */
function newFields(
  mapping: Mapping | undefined,
  fields: ReadonlyMap<string, string>,
  options: readonly Option[],
): Record<string, string> | undefined {
  const added: Record<string, string> = {};
  for (const { name, value } of options) {
    const field = fields.get(name);
    if (field === undefined) continue;
    if (value?.literal === undefined) return undefined;
    if (!get(mapping, field)) added[field] = value.literal;
    else if (stringAt(mapping, field) !== value.literal) return undefined;
  }
  return added;
}

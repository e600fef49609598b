import { PROGRAMS } from '../../facts/kubernetes/components';
import { COMPONENT_FLAGS } from '../../facts/kubernetes/flag-names';
import { FLAG_VALUES, REPLACED_DEFAULTS, type FlagValue } from '../../facts/kubernetes/flag-values';
import { nearMisses } from '../../model/keys/near-miss';
import type { ComponentArgument } from '../../model/kubeadm/arguments';
import { nodeConfigArguments } from '../../model/kubeadm/kubelet-environment';
import { kubernetesVersion, type KubernetesVersion } from '../../model/kubeadm/version';
import { changeTo } from '../../recipes/change-to';
import { isToBeFilledIn, mayHoldPlaceholder } from '../../syntax/template/stand-ins';
import { isTemplated } from '../../syntax/yaml/scalar-types';
import type { Text } from '../../text/text';
import { versionSource } from '../../wording/version-source';
import type { Finding, Rule } from '../rule';

/** The shell, systemd, sed or a template may still change such a value. */
const UNSETTLED = /["'\\`$&{]|%%/;

const example = (level: string): string => `apiVersion: kubeadm.k8s.io/v1beta4
kind: InitConfiguration
nodeRegistration:
  kubeletExtraArgs:
    - name: eviction-hard
      value: ${level}
`;

export const invalidArgument: Rule = {
  id: 'kubeadm/invalid-argument',
  severity: 'error',
  docs: {
    summary: 'A flag of the kubelet or of the control plane has a value that does not work.',
    why:
      'kubeadm, k3s, rke2 and nodeadm pass such values on unread, and the component exits at start. The rule knows ' +
      'durations, numbers, taints, reservations, eviction levels, feature gates, authorization modes and admission ' +
      "plugins. A value in `extraArgs` replaces kubeadm's own, so one that drops what nodes need to join gets a " +
      'warning. The rule is silent on templates and placeholders, and on a removed plugin if the files do not tell ' +
      'the Kubernetes version.',
    sources: [
      'https://github.com/kubernetes/kubernetes/issues/111516',
      'https://github.com/kubernetes/kubernetes/pull/98669',
    ],
    bad: example('memory.available=200Mi'),
    good: example('memory.available<200Mi'),
  },
  yieldsTo: ['kubeadm/extra-args-shape', 'kubeadm/removed-flag'],
  check: {
    kubeadm: (settings, context) =>
      settings.arguments.flatMap((argument) =>
        faultsIn(argument, () => kubernetesVersion(settings, context)),
      ),
    writtenFile: ({ roots }) =>
      roots.flatMap(nodeConfigArguments).flatMap((argument) => faultsIn(argument, () => undefined)),
  },
};

function faultsIn(argument: ComponentArgument, versionOf: () => KubernetesVersion | undefined): Finding[] {
  const { component, name, value } = argument;
  if (!value?.value || UNSETTLED.test(value.value) || !COMPONENT_FLAGS[component]?.includes(name)) return [];
  const expected = FLAG_VALUES.get(name) ?? {};
  const faults = (expected.isList ? value.split(',') : [value])
    .filter((member) => member.value.trim() !== '' && !isTemplated(member.value))
    .flatMap((member): Finding[] => {
      const refusal = `${PROGRAMS[component]} does not take "${member.value}" in --${name}`;
      const removedIn = expected.removed?.get(member.value);
      if (removedIn === undefined) return malformed(member, expected, refusal);
      const version = versionOf();
      if (!version || version.minor < removedIn) return [];
      const message = `Since 1.${removedIn} ${refusal}, so it exits at start.`;
      return [{ at: member, message, help: 'Remove it from the list.', related: versionSource(version) }];
    });
  return faults.length > 0 ? faults : droppedDefault(argument, value);
}

function malformed(at: Text, { format, words = [] }: FlagValue, refusal: string): Finding[] {
  const { value } = at;
  if (words.includes(value) || format?.test(value)) return [];
  const repaired = format?.repair?.(value);
  const [meant] = repaired !== undefined && format?.test(repaired) ? [repaired] : nearMisses(value, words);
  const message = `${refusal}, so it exits at start.`;
  if (meant !== undefined) {
    return [{ at, message, help: `Write "${meant}".`, fixes: () => [changeTo(at, meant)] }];
  }
  return format && !isToBeFilledIn(value) ? [{ at, message, help: `Write ${format.name}.` }] : [];
}

function droppedDefault({ component, name, written }: ComponentArgument, at: Text): Finding[] {
  const row = REPLACED_DEFAULTS.find((one) => one.component === component && one.name === name);
  if (!row || !('block' in written) || row.keeps.test(at.value) || isTemplated(at.value)) return [];
  const { kind, api, apiVersion } = written.block.section;
  // Older releases added to their own value.
  const replaces = api === 'cluster-api' || apiVersion === 'v1beta3' || apiVersion === 'v1beta4';
  if (kind !== 'cluster' || !replaces || mayHoldPlaceholder(at.value.replace('RBAC', ''))) return [];
  return [
    {
      at,
      severity: 'warning',
      message: `This replaces kubeadm's own ${name}, ${row.usual}, so ${row.loss}.`,
      help: `Start the list with ${row.usual}.`,
    },
  ];
}

import { objectShape } from '../../facts/keys';
import { PROGRAMS } from '../../facts/kubernetes/components';
import { COMPONENT_FLAGS, FLAGS_RELEASE, KUBELET_FLAGS } from '../../facts/kubernetes/flag-names';
import { REMOVED_FLAGS } from '../../facts/kubernetes/removed-flags';
import { INSTALLER_VARIABLES, NODE_PROGRAMS } from '../../facts/node-programs';
import type { Fix } from '../../fix/change';
import { programCallsOf, type ProgramCall } from '../../model/boot/query/node-programs';
import { nearMisses } from '../../model/keys/near-miss';
import type { ComponentArgument } from '../../model/kubeadm/arguments';
import { nodeConfigArguments } from '../../model/kubeadm/kubelet-environment';
import { minorOf } from '../../model/kubeadm/version';
import { changeTo } from '../../recipes/change-to';
import { hasHole } from '../../text/holes';
import type { Text } from '../../text/text';
import type { Finding, Rule } from '../rule';

/** Among shorter names, a near one is chance. */
const SHORTEST = 5;
/** The kubelet's flags that older releases of the control plane had too. */
const ONCE_SHARED = ['address', 'port', 'cloud-provider'];

const example = (flag: string): string =>
  `#cloud-config\n# bringup: image=prebuilt\nruncmd:\n  - kubeadm init --${flag} 10.244.0.0/16\n`;

export const unknownOption: Rule = {
  id: 'shell/unknown-option',
  severity: 'error',
  docs: {
    summary: 'A program that brings up the node is given a flag or a variable that it does not have.',
    why:
      "The rule knows `kubeadm init` and `join`, the kubelet, k3s and rke2 with their installers, `nodeadm init` and EKS's " +
      '`bootstrap.sh`. Releases differ in their flags, so it reports only a near miss of a known name, and a flag ' +
      "that belongs to another subcommand, such as a server's flag on an agent. The kubelet's flags are checked " +
      "wherever they are written, also for a setting that only its file has, and so, with a warning, are those of the control plane's components. " +
      "A name in kubeadm's extra arguments must have no dashes before it.",
    sources: [
      'https://kubernetes.io/docs/reference/setup-tools/kubeadm/kubeadm-init/',
      'https://docs.k3s.io/cli/agent',
    ],
    bad: example('pod-netwrok-cidr'),
    good: example('pod-network-cidr'),
  },
  yieldsTo: ['kubeadm/extra-args-shape', 'kubeadm/removed-flag'],
  check: {
    *anyPlan(plan) {
      for (const call of programCallsOf(plan)) {
        yield* unknownFlags(call);
        yield* unknownVariables(call);
      }
    },
    kubeadm: ({ arguments: all }) =>
      all.flatMap((argument) => [...unknownArgument(argument), ...withDashes(argument, all)]),
    writtenFile: ({ roots }) => roots.flatMap(nodeConfigArguments).flatMap(unknownArgument),
  },
};

function unknownArgument({ component, name, at: written }: ComponentArgument): Finding[] {
  const known = COMPONENT_FLAGS[component];
  // They all read an underscore as a hyphen.
  if (!known || known.includes(name.replaceAll('_', '-')) || name.startsWith('-')) return [];
  if (REMOVED_FLAGS.some(({ names }) => names.includes(name))) return [];
  const at = written.find(name) ?? written;
  if (component === 'kubelet') {
    const message = `The kubelet has no --${name}, so it exits at start.`;
    const slips = misspelling(name, at, known, message);
    const key = slips.length === 0 && kubeletKeyNamed(name);
    return key ? [{ at, message, help: `Set ${key} in a KubeletConfiguration instead.` }] : slips;
  }
  const message = `${PROGRAMS[component]} has no --${name}, so it exits at start.`;
  const isKubelets = KUBELET_FLAGS.includes(name) && !ONCE_SHARED.includes(name);
  const found = isKubelets
    ? [{ at, message, help: 'It is a flag of the kubelet: move it to kubeletExtraArgs.' }]
    : misspelling(name, at, known, message);
  return found.map(asWarning);
}

/** kubeadm puts two dashes before whatever name it is given. */
function withDashes(
  { component, name, at: around, written }: ComponentArgument,
  all: readonly ComponentArgument[],
): Finding[] {
  const at = /^--?[a-z]/.test(name) && 'block' in written ? around.find(name) : undefined;
  if (!at) return [];
  const bare = name.replace(/^-+/, '');
  return [
    {
      at,
      message: `kubeadm adds the dashes itself, so ${PROGRAMS[component]} gets --${name} and exits at start.`,
      help: 'Write the name without dashes.',
      fixes: () => (all.some((other) => other.name === bare) ? [] : [changeTo(at, bare)]),
    },
  ];
}

/** The key of the kubelet's file that is spelt like a flag. One newer than our list of flags may have a flag too. */
function kubeletKeyNamed(flag: string): string | undefined {
  const { keys = {} } = objectShape('kubelet.config.k8s.io/v1beta1', 'KubeletConfiguration') ?? {};
  const letters = flag.replaceAll('-', '').toLowerCase();
  const key = Object.keys(keys).find((name) => name.toLowerCase() === letters);
  return key && (minorOf(keys[key]?.releases?.added) ?? 0) <= FLAGS_RELEASE ? key : undefined;
}

function* unknownFlags({ program, flags }: ProgramCall): Generator<Finding> {
  const sibling = NODE_PROGRAMS.find(({ name }) => name === program.sibling);
  for (const { name, at } of flags) {
    // kubeadm reads an underscore as a hyphen.
    if (program.flags.includes(program.name.startsWith('kubeadm') ? name.replaceAll('_', '-') : name)) {
      continue;
    }
    const message = `${program.name} has no --${name}, so ${program.onUnknownFlag}.`;
    if (sibling?.flags.includes(name)) {
      yield { at, message, help: `Remove it: it is a flag of ${sibling.name}.` };
    } else yield* misspelling(name, at, program.flags, message);
  }
}

function* unknownVariables({ step, others }: ProgramCall): Generator<Finding> {
  const script = step.command.script.syntax.text.value;
  for (const { name, at } of others.filter(({ name }) => /K3S|RKE2/.test(name))) {
    const isReadByScript = new RegExp(String.raw`\$\{?${name}\b`).test(script);
    if (isReadByScript) continue;
    const message = `The installer does not read ${name}, so the setting has no effect.`;
    yield* misspelling(name, at, INSTALLER_VARIABLES, message).map(asWarning);
  }
}

const asWarning = (finding: Finding): Finding => ({ ...finding, severity: 'warning' });

function misspelling(name: string, at: Text, known: readonly string[], message: string): Finding[] {
  const near = known.includes(name) || name.length < SHORTEST || hasHole(name) ? [] : nearMisses(name, known);
  if (near.length === 0) return [];
  const fixes = (): Fix[] => near.map((right) => changeTo(at, right));
  return [{ at, message, help: `Did you mean ${near.join(' or ')}?`, fixes }];
}

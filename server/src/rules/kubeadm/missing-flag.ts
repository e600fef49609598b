import { NEEDED_FLAGS } from '../../facts/kubernetes/kubeadm-flags';
import { addArguments } from '../../fix/commands';
import { hasBlanks } from '../../model/boot/query/node-programs';
import { hasInput } from '../../model/boot/query/package-settings';
import { settingsOfPlan } from '../../model/kubeadm/settings';
import { mayBeOlderThan } from '../../model/kubeadm/version';
import { hasHole, knownPrefix } from '../../text/holes';
import type { Rule } from '../rule';

const example = (flag: string): string =>
  `#cloud-config\n# bringup: image=prebuilt\nruncmd:\n  - kubeadm reset${flag}\n`;

export const missingFlag: Rule = {
  id: 'kubeadm/missing-flag',
  severity: 'error',
  docs: {
    summary: 'kubeadm lacks a flag that its other flags, or the absence of a terminal, call for.',
    why:
      '`kubeadm join` with a token needs the hash of the CA certificate, or the flag that skips that check. With a ' +
      'certificate key but no `--control-plane`, it joins a worker. `kubeadm reset` and `upgrade apply` ask a question ' +
      'that nobody answers at boot or under Ansible. The rule is silent when a variable may hold the flag.',
    sources: [
      'https://kubernetes.io/docs/reference/setup-tools/kubeadm/kubeadm-join/',
      'https://kubernetes.io/docs/reference/setup-tools/kubeadm/kubeadm-reset/',
    ],
    bad: example(''),
    good: example(' --force'),
  },
  programs: ['kubeadm'],
  commands: (step) => !hasBlanks(step),
  check: {
    *command({ step, plan }, context) {
      const args = step.effects.find((effect) => effect.type === 'kubeadm')?.args;
      if (!args || args.has('-h', '--help') || args.options.some(({ name }) => hasHole(name))) return;
      for (const { command, operands, given, oneOf, since, answers, ...wording } of NEEDED_FLAGS) {
        const verbs = args.operands.slice(0, command.length);
        const verb = verbs.at(-1);
        if (!verb || verbs.map(({ value }) => value).join() !== command.join()) continue;
        const rest = args.operands.slice(command.length);
        const mayHideFlag = rest.length > operands && rest.some(({ value }) => knownPrefix(value) === '');
        if (mayHideFlag || rest[0]?.value === 'phase' || args.has(...oneOf)) continue;
        if ((given && !args.has(...given)) || (answers && hasInput(plan, step))) continue;
        if (since && mayBeOlderThan(since, settingsOfPlan(plan), context)) continue;
        const [flag] = oneOf;
        yield {
          ...wording,
          at: (given && args.find(...given)?.word.source.find(/^[^=]+/)) ?? verb.source,
          fixes: () =>
            answers
              ? [{ title: `Add ${flag}`, safe: false, changes: [addArguments(step.command, verb, [flag])] }]
              : [],
        };
      }
    },
  },
};

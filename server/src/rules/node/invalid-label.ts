import { LABEL_KEY, LABEL_VALUE } from '../../facts/keys/formats';
import { pairsIn } from '../../model/kubeadm/pairs';
import { mayHoldPlaceholder } from '../../syntax/template/stand-ins';
import { isTemplated } from '../../syntax/yaml/scalar-types';
import type { Rule } from '../rule';

const example = (label: string): string => `apiVersion: kubeadm.k8s.io/v1beta4
kind: InitConfiguration
nodeRegistration:
  kubeletExtraArgs:
    - name: node-labels
      value: ${label}
`;

export const invalidLabel: Rule = {
  id: 'node/invalid-label',
  severity: 'error',
  docs: {
    summary: "A label in the kubelet's `--node-labels` is not well formed.",
    why:
      'A value may hold only letters, digits, `-`, `_` and `.`, and a key one `/` besides. The kubelet checks ' +
      'this at start and exits. A label with a template expression or a placeholder in it is not checked, nor a list with quotes, spaces or brackets.',
    sources: ['https://github.com/kubernetes/kubernetes/blob/master/cmd/kubelet/app/options/options.go'],
    bad: example('example.com/team=payments/api'),
    good: example('example.com/team=payments-api'),
  },
  check: {
    *kubeadm(settings) {
      for (const { component, name, value: list } of settings.arguments) {
        if (component !== 'kubelet' || name !== 'node-labels' || !list) continue;
        // The shell or systemd may still take quotes and escapes out, and brackets may hold commas of their own.
        if (/["'\\`\s<{(]/.test(list.value)) continue;
        for (const { key, value } of pairsIn(list)) {
          if ([key.value, value].some((part) => isTemplated(part) || mayHoldPlaceholder(part))) continue;
          const [part, format] = LABEL_KEY.test(key.value) ? [value, LABEL_VALUE] : [key.value, LABEL_KEY];
          if (format.test(part)) continue;
          yield {
            at: key,
            message: `"${part}" is not valid in a node label, so the kubelet exits at start and the node never joins.`,
            help: `Write it as ${format.name}.`,
          };
        }
      }
    },
  },
};

import { valuesBelow, type KubeadmConfig } from '../../model/capi/kubeadm-config';
import { argumentBlocks, argumentsIn } from '../../model/kubeadm/arguments';
import { argumentOf, type KubeadmSettings } from '../../model/kubeadm/settings';
import { textAt } from '../../model/objects/texts';
import { isToBeFilledIn } from '../../syntax/template/stand-ins';
import { numberAt } from '../../syntax/yaml/read';
import type { Text } from '../../text/text';
import type { Rule } from '../rule';

/** It stands for no address in particular, or something is meant to replace it. */
const NO_REAL_VALUE = /^(?:|0\.0\.0\.0|::|[^a-z]*[A-Z][^a-z]*)$|[%@]/;
/** Where the bootstrap provider writes kubeadm's configuration. */
const KUBEADM_FILE = /kubeadm(?:-join-config)?\.ya?ml|\/run\/kubeadm|kubeadm\*/;

const example = (name: string): string => `apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata:
  name: workers
spec:
  template:
    spec:
      joinConfiguration:
        nodeRegistration:
          name: ${name}
`;

export const sameForEveryMachine: Rule = {
  id: 'capi/same-for-every-machine',
  severity: 'warning',
  docs: {
    summary: "A template for several machines gives each the same name, address or provider's id.",
    why:
      'Every machine joins with the same `joinConfiguration`, so what tells nodes apart must come from the instance. ' +
      'For a control plane of one, or of unknown size, the finding is an info, since only a rollout brings a second machine. The rule is silent on ' +
      "placeholders, and when a command or a file speaks of the value or of kubeadm's configuration file.",
    sources: [],
    bad: example('worker'),
    good: example("'{{ local_hostname }}'"),
  },
  check: {
    *kubeadm(settings) {
      const config = settings.plan?.config;
      if (!config?.resource || config.resource.kind === 'KubeadmConfig' || config.partial) return;
      const mayBeSingle = config.role === 'control-plane' && (numberAt(config.replicas) ?? 1) <= 1;
      for (const [what, at] of identitiesIn(settings)) {
        const value = at?.literal;
        if (!at || value === undefined || isToBeFilledIn(value) || NO_REAL_VALUE.test(value)) continue;
        if (mayBeRewritten(config, value)) continue;
        yield {
          at,
          severity: mayBeSingle ? 'info' : 'warning',
          message: `Every machine that joins gets the ${what} ${value}, so a second one clashes with the first.`,
          help: "Take it from the instance's metadata, as in {{ local_hostname }}, or leave it out.",
        };
      }
    },
  },
};

function identitiesIn(settings: KubeadmSettings): [what: string, at: Text | undefined][] {
  const joining = {
    ...settings,
    arguments: settings.join ? argumentBlocks(settings.join).flatMap(argumentsIn) : [],
  };
  return [
    ['node name', textAt(settings.join?.node, 'nodeRegistration', 'name')],
    [
      'advertised address',
      textAt(settings.join?.node, 'controlPlane', 'localAPIEndpoint', 'advertiseAddress'),
    ],
    ['node address', argumentOf(joining, 'kubelet', 'node-ip')?.value],
    ['provider id', argumentOf(joining, 'kubelet', 'provider-id')?.value],
  ];
}

function mayBeRewritten({ spec }: KubeadmConfig, value: string): boolean {
  const hidesContent = (key: string | undefined): boolean => key === 'contentFrom' || key === 'encoding';
  return valuesBelow(spec, ['bootCommands', 'preKubeadmCommands', 'files']).some(
    ({ key, text }) => hidesContent(key) || text.includes(value) || KUBEADM_FILE.test(text),
  );
}

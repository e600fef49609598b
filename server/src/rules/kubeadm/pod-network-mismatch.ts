import { posix } from 'node:path';
import { POD_NETWORKS, type PodNetwork } from '../../facts/pod-networks';
import { mayPrecede } from '../../model/boot/order';
import type { BootPlan } from '../../model/boot/plan';
import { hiddenCommandsOf } from '../../model/boot/query/flow';
import { kubectlCalls } from '../../model/boot/query/kubectl';
import type { Step } from '../../model/boot/step';
import { lacksPodRange, networksOf } from '../../model/kubeadm/networks';
import type { KubeadmSettings } from '../../model/kubeadm/settings';
import { contains, parseCidr } from '../../syntax/cidr';
import type { Text } from '../../text/text';
import type { Finding, Rule } from '../rule';

const MANIFEST = 'https://github.com/flannel-io/flannel/releases/latest/download/kube-flannel.yml';
const OUTCOME = 'so the plugin does not start and pods get no network';

/** They hold no pod range. */
const OTHER_KIND = /^(?:storageclass|sc|service|svc|deployment|deploy|secret|serviceaccount)s?(?:\/|$)/;

const example = (range: string): string => `#cloud-config
# bringup: image=prebuilt
runcmd:
  - kubeadm init --pod-network-cidr=${range}
  - kubectl --kubeconfig /etc/kubernetes/admin.conf apply -f ${MANIFEST}
`;

export const podNetworkMismatch: Rule = {
  id: 'kubeadm/pod-network-mismatch',
  severity: 'warning',
  docs: {
    summary: "A network plugin's published manifest does not fit the pod range that kubeadm is given.",
    why:
      "Flannel's manifest is written for 10.244.0.0/16, and the `custom-resources.yaml` of Calico's operator for " +
      "192.168.0.0/16. Each refuses to start if kubeadm's pod range is missing or does not fit. The rule looks at " +
      'a manifest that is applied from its address or right after its download, by the boot or script that runs `kubeadm init`. It is ' +
      'silent when `kubectl patch`, `edit`, `replace` or a filter into `apply` may change the result.',
    sources: [
      'https://github.com/projectcalico/calico/issues/3878',
      'https://github.com/tigera/operator/pull/943',
    ],
    bad: example('10.32.0.0/16'),
    good: example('10.244.0.0/16'),
  },
  check: {
    *kubeadm(settings) {
      const { plan, calls } = settings;
      const [init, other] = calls.filter(({ effect }) => effect.action === 'init');
      // Cluster API takes the range from the Cluster, and two calls may each have their own plugin.
      if (!plan || plan.config || !init || other || mayChangeObjects(plan, init.step)) return;
      const [applied, ...alternatives] = appliedNetworks(plan, init.step);
      if (applied && alternatives.length === 0) yield* mismatch(settings, init.step, applied);
    },
  },
};

interface Applied {
  readonly network: PodNetwork;
  readonly at: Text;
}

function mayChangeObjects(plan: BootPlan, init: Step): boolean {
  const changes = kubectlCalls(plan, ['patch', 'edit', 'replace']).filter(
    ({ command }) => !command.args.some(({ value }) => OTHER_KIND.test(value)),
  );
  return (
    changes.length > 0 ||
    hiddenCommandsOf(plan).some((hidden) => hidden.command && mayPrecede(init, hidden)) ||
    kubectlCalls(plan, ['apply']).some(({ command }) => /^(?:sed|[jy]q)$/.test(command.pipedFrom?.name ?? ''))
  );
}

/** A plugin in a branch of its own may be chosen together with the range. */
function appliedNetworks(plan: BootPlan, init: Step): Applied[] {
  return kubectlCalls(plan, ['apply', 'create'])
    .filter((step) => !step.branch || step.branch === init.branch)
    .flatMap(({ command }) => command.args)
    .flatMap(({ value, source }) => {
      const address = untouchedDownload(plan, value) ?? value;
      return POD_NETWORKS.filter(({ manifest }) => manifest.test(address)).map((network) => ({
        network,
        at: source,
      }));
    });
}

/** The address of a file that is downloaded and applied, with nothing between that may change it. */
function untouchedDownload(plan: BootPlan, path: string): string | undefined {
  const name = `/${posix.basename(path)}`;
  const download = plan.effects('download').find(({ effect }) => effect.source.endsWith(name));
  const next = download && plan.steps[download.step.index + 1];
  return next?.command?.args.some(({ value }) => value === path) && next.command.name === 'kubectl'
    ? download?.effect.source
    : undefined;
}

function mismatch(settings: KubeadmSettings, init: Step, { network, at }: Applied): Finding[] {
  const { name, range, podRange } = network;
  const related = [{ at, message: `${name} is applied here.` }];
  if (lacksPodRange(settings)) {
    const message = `kubeadm is given no pod range, which ${name} needs, ${OUTCOME}.`;
    return [
      {
        at: init.at,
        message,
        help: `Set --pod-network-cidr, or networking.podSubnet, to ${range}.`,
        related,
      },
    ];
  }
  const own = parseCidr(range);
  const given = networksOf(settings, undefined).pods.find(({ bits }) => bits === own?.bits);
  if (!own || !given?.at) return [];
  // Nodes get the first parts of the range, so a wider one that starts alike works for most clusters.
  const fits =
    podRange === 'within'
      ? contains(own, { ...given, prefix: Math.max(own.prefix, given.prefix) })
      : contains(given, own);
  if (fits) return [];
  const message = `The manifest of ${name} is written for ${range}, but the pod range is ${given.text}, ${OUTCOME}.`;
  return [
    { at: given.at, message, help: `Use ${range}, or download the manifest and change its range.`, related },
  ];
}

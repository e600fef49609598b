import type { CauseSignature } from '../signature';
import { KUBEADM_SUCCEEDED, NODE_CAME_UP } from './shared';

const VALIDATE = 'kubeadm config validate --config <file>';
const KUBEADM_STOPS = ['scripts-user-failed', 'kubelet-config-missing', 'installer-task-failed'];
const COMPONENT_EXITS = ['kubelet-crash-loop', 'kubeadm-wait-timeout', 'apiserver-connection-refused'];
const DESCRIBE_CLUSTER = 'clusterctl describe cluster <cluster> --show-conditions all';

/** Mistakes in kubeadm's and Cluster API's configuration, each of which a lint rule finds. */
export const KUBEADM_MISTAKES: readonly CauseSignature[] = [
  {
    id: 'feature-gate-unknown',
    role: 'cause',
    title: 'A feature gate does not exist in this release',
    messages: [
      { text: 'unrecognized feature gate{: <gate>|}', unless: ['Ignoring', 'Skipping'] },
      '<gate> is not a valid feature name',
    ],
    clearedBy: NODE_CAME_UP,
    explanation:
      'The program exits on {`<gate>`|a gate}, which it does not know. Kubernetes removes a gate a few releases after its feature is finished.',
    leadsTo: [...COMPONENT_EXITS, ...KUBEADM_STOPS],
    checks: ['sudo grep -rn <gate> /etc/kubernetes /var/lib/kubelet/config.yaml'],
    remedies: ['Take it out of `feature-gates` or `featureGates`.'],
    rules: ['kubeadm/removed-feature-gate'],
  },
  {
    id: 'cloud-provider-removed',
    role: 'cause',
    title: 'Kubernetes no longer has this cloud provider built in',
    messages: [
      'cloud provider "<provider>" was specified, but built-in cloud providers are disabled',
      "unknown cloud provider ''<provider>",
    ],
    clearedBy: NODE_CAME_UP,
    explanation:
      'The component exits because `cloud-provider` names {`<provider>`|a cloud}, for which it has no code.',
    leadsTo: COMPONENT_EXITS,
    checks: ['sudo grep -rn cloud-provider /etc/kubernetes/manifests /var/lib/kubelet/kubeadm-flags.env'],
    remedies: ["Set it to `external`, and install that cloud's controller manager."],
    rules: ['kubeadm/in-tree-cloud-provider'],
  },
  {
    id: 'kubeadm-extra-args-invalid',
    role: 'cause',
    title: 'extraArgs has the wrong form for its API version',
    messages: ['cannot unmarshal <type> into Go struct field <_>extraArgs'],
    clearedBy: KUBEADM_SUCCEEDED,
    explanation:
      "In kubeadm's v1beta4, `extraArgs` is a list of names and values; before that, it is a map. Each value has to be a string.",
    leadsTo: KUBEADM_STOPS,
    checks: [VALIDATE],
    remedies: ["Use the form of the file's `apiVersion`, and put numbers and booleans in quotes."],
    rules: ['kubeadm/extra-args-shape'],
  },
  {
    id: 'kubeadm-subnet-invalid',
    role: 'cause',
    title: 'kubeadm refuses the size of a subnet',
    messages: ['specified service subnet is too large', 'is smaller than the size of node subnet'],
    clearedBy: KUBEADM_SUCCEEDED,
    explanation:
      'The service subnet has an upper limit, and the pod subnet must have room for at least the range that one node gets.',
    leadsTo: KUBEADM_STOPS,
    checks: [VALIDATE],
    remedies: [
      'Narrow `networking.serviceSubnet` or widen `networking.podSubnet`, whichever the message names.',
    ],
    rules: ['kubeadm/subnet-conflict'],
  },
  {
    id: 'kubeadm-config-and-flags',
    role: 'cause',
    title: 'kubeadm was given both a configuration file and flags',
    messages: ["can not mix '--config' with arguments{ [<flag>|}"],
    clearedBy: KUBEADM_SUCCEEDED,
    explanation:
      'Beside `--config`, kubeadm refuses {`--<flag>`|flags} that the file could set, so it did nothing.',
    leadsTo: KUBEADM_STOPS,
    checks: ['sudo grep -n kubeadm /var/lib/cloud/instance/scripts/*'],
    remedies: ['Move the setting into the file.'],
    rules: ['kubeadm/config-mixed-with-flags'],
  },
  {
    id: 'apiserver-file-missing',
    role: 'cause',
    title: 'The API server cannot see a file that its flags name',
    messages: [
      'error opening encryption provider configuration file "<path>"…no such file',
      'loading audit policy file: failed to read file path "<path>"…no such file',
    ],
    clearedBy: KUBEADM_SUCCEEDED,
    explanation:
      'The API server runs in a container, which does not have {`<path>`|that file}. Either it is not mounted, or it is not on the node.',
    leadsTo: ['kubeadm-wait-timeout', 'apiserver-connection-refused'],
    checks: ['sudo ls -l <path>', 'sudo grep -A3 hostPath /etc/kubernetes/manifests/kube-apiserver.yaml'],
    remedies: ['Write the file before kubeadm runs, and mount it with `apiServer.extraVolumes`.'],
    rules: ['kubeadm/missing-extra-volume'],
  },
  {
    id: 'kube-vip-forbidden',
    role: 'cause',
    title: "kube-vip may not take its lease, so the cluster's address stays down",
    messages: ['"plndr-cp-lock" is forbidden: User "kubernetes-admin"'],
    clearedBy: [...KUBEADM_SUCCEEDED, 'successfully acquired lease kube-system/plndr-cp-lock'],
    explanation:
      'From Kubernetes 1.29, `admin.conf` gets its rights late in `kubeadm init`, which first waits for the address that kube-vip is to raise.',
    leadsTo: ['kubeadm-wait-timeout', 'capi-waiting-for-kubeadm-init'],
    checks: ['sudo grep -n admin.conf /etc/kubernetes/manifests/kube-vip.yaml'],
    remedies: ['On the first control-plane node, mount `super-admin.conf` until `kubeadm init` is done.'],
    rules: ['kubeadm/kube-vip-admin-conf'],
  },
  {
    id: 'clusterctl-variable-unset',
    role: 'cause',
    title: 'clusterctl has no value for a variable of the template',
    messages: ['value for variables [<names*>] is not set'],
    explanation:
      'clusterctl fills in every `${…}` of a template, also those meant for the shell on the node.{ It has no value for `<names>`.|}',
    leadsTo: [],
    checks: ['clusterctl generate yaml --from <file> --list-variables'],
    remedies: ['Export the variable. If it is for the node, write it without braces, as `$NAME`.'],
    rules: ['capi/clusterctl-shell-variable'],
  },
  {
    id: 'capi-template-missing',
    role: 'cause',
    title: 'Cluster API cannot find a template that an object refers to',
    messages: ['failed to retrieve <kind>Template …"<name>" not found'],
    explanation:
      'No machine can be made until {the `<kind>Template` `<name>`|the template} exists in the same namespace.',
    leadsTo: ['capi-waiting-for-kubeadm-init', 'capi-waiting-for-node'],
    checks: [DESCRIBE_CLUSTER],
    remedies: ["Correct the reference's name, kind and namespace, or apply the template."],
    rules: ['capi/dangling-ref'],
  },
  {
    id: 'capi-version-skew',
    role: 'cause',
    title: "The workers' version does not fit the control plane's",
    messages: [
      'do not conform to the kubernetes version skew policy',
      'kubeadm only supports joining with the same major+minor version',
    ],
    explanation: "Cluster API holds back new workers while their minor version is not the control plane's.",
    leadsTo: ['capi-waiting-for-node'],
    checks: ['kubectl get kubeadmcontrolplanes,machinedeployments -A'],
    remedies: ['Give both the same minor version. In an upgrade, the control plane goes first.'],
    rules: ['capi/version-skew'],
  },
  {
    id: 'capi-even-replicas',
    role: 'cause',
    title: 'The control plane has an even number of replicas',
    messages: ['cannot be an even number when etcd is stacked'],
    explanation: 'Cluster API rejected the object: an even etcd member adds no tolerance of failures.',
    leadsTo: [],
    checks: ['kubectl get kubeadmcontrolplanes -A'],
    remedies: ['Set `replicas` to 1, 3 or 5.'],
    rules: ['capi/even-replicas'],
  },
];

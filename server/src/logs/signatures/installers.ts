import type { Signature } from '../signature';
import { CLOUD_INIT_OUTPUT, NODE_CAME_UP } from './shared';

/** Cluster API, k3s, and the tools that run kubeadm over SSH. */
export const INSTALLERS: readonly Signature[] = [
  {
    id: 'k3s-node-password-rejected',
    role: 'cause',
    title: 'k3s already knows a node of this name',
    messages: [
      'Node password rej{ected, duplicate hostname|}',
      "Node password validation failed{ for '<node>|}",
    ],
    clearedBy: NODE_CAME_UP,
    explanation:
      'The server keeps a secret for each node name, and this machine has another. It was rebuilt, or a second machine is also called {`<node>`|`<machine>`|by that name}.',
    leadsTo: ['node-not-registered', 'installer-task-failed'],
    checks: ['kubectl -n kube-system get secret {<node>|<machine>|<node>}.node-password.k3s', 'hostname'],
    remedies: [
      'Delete the old Node and that secret, or give each machine a name of its own (`--with-node-id`).',
    ],
    rules: [],
  },
  {
    id: 'capi-waiting-for-kubeadm-init',
    role: 'symptom',
    title: 'Cluster API is waiting for the first control-plane machine',
    messages: [
      'WaitingForKubeadmInit',
      'WaitingForControlPlaneAvailable',
      'Scaling up control plane to',
      'does not have APIServerPodHealthy condition',
      'Control plane not yet initialized',
      'Waiting for Cluster control plane to be initialized',
      'Waiting for control plane to pass preflight checks',
    ],
    explanation:
      "That machine has not finished `kubeadm init`, or cannot be reached. The preflight checks named here are Cluster API's, not kubeadm's.",
    leadsTo: ['capi-waiting-for-node'],
    nextLog: {
      ...CLOUD_INIT_OUTPUT,
      name: "that machine's /var/log/cloud-init-output.log, or its console log",
    },
    checks: ['clusterctl describe cluster <cluster> --show-conditions all'],
    remedies: ["Explain that machine's log."],
    rules: [],
  },
  {
    id: 'capi-waiting-for-node',
    role: 'symptom',
    title: 'Cluster API is waiting for a Node to appear',
    messages: [
      'Waiting for a Node with spec.providerID',
      'NodeProvisioning',
      'WaitingForAvailableMachines',
      'Node failed to report startup',
      '://<_> Provisioned',
      ' Provisioned <_> v1.',
      { text: 'Phase: Provisioned', needs: ['Provider{ |}ID', 'Kind: Machine'] },
    ],
    explanation:
      "No Node has the Machine's provider id. If the Node exists, look at the cloud controller manager; if not, the machine failed to join.",
    leadsTo: [],
    nextLog: {
      ...CLOUD_INIT_OUTPUT,
      name: "that machine's /var/log/cloud-init-output.log, or its console log",
    },
    checks: ['kubectl --kubeconfig <workload> get nodes -o wide'],
    remedies: ["Check the cloud controller manager, or explain the machine's cloud-init log."],
    rules: [],
  },
  {
    id: 'installer-task-failed',
    role: 'symptom',
    title: 'A step of the installer failed',
    messages: [
      'Task failed',
      'Task <_*> failed, error was',
      'Retrying task',
      'fatal: [<_*>]: FAILED!',
      'Process exited with status <_#>',
    ],
    explanation: 'The installer only passes on the error of a command that it ran.',
    leadsTo: [],
    nextLog: {
      name: "the installer's verbose output",
      command: 'kubeone apply -v  # or: ansible-playbook -vv',
    },
    checks: ['kubeone apply -v  # or: ansible-playbook -vv'],
    remedies: ['Explain the inner error.'],
    rules: [],
  },
];

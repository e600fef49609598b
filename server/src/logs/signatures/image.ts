import type { Message, Signature } from '../signature';
import { INSTALL_CAUSES, NODE_CAME_UP } from './shared';

const NODE_PROGRAMS = ['kubeadm', 'kubelet', 'containerd'];
const NODE_UNITS = ['containerd', 'kubelet', 'crio'];

function missingProgram(command: string): Message[] {
  const values = { command };
  return [
    { text: `<script>: {|line }<line#>: {|<_>: }{|<_>/}${command}: {not found|command not found}`, values },
    { text: `${command}: {not found|command not found}`, unless: [`-${command}: `], values },
  ];
}

function missingUnit(unit: string): Message[] {
  const values = { unit };
  return [
    {
      text: `Unit ${unit}.service {not found|could not be found}`,
      unless: ['Failed to {stop|disable}'],
      values,
    },
    { text: `${unit}.service: Unit not found`, unless: ['Failed to {stop|disable}'], values },
    { text: `Unit file ${unit}.service does not exist`, unless: ['Failed to disable'], values },
  ];
}

export const IMAGE: readonly Signature[] = [
  {
    id: 'runtime-not-installed',
    role: 'cause',
    title: 'The container runtime or kubeadm is not installed',
    messages: [
      ...NODE_PROGRAMS.flatMap(missingProgram),
      ...NODE_UNITS.flatMap(missingUnit),
      { text: '/etc/containerd/config.toml: No such file or directory', strength: 'supporting' },
      { text: 'cannot create /etc/containerd/config.toml: Directory nonexistent', strength: 'supporting' },
    ],
    outrankedBy: INSTALL_CAUSES,
    explanation:
      "The boot commands need {`<unit>.service` and `<command>`|`<command>`|`<unit>.service`|containerd and kubeadm}, which the machine does not have. A stock distribution image has no containerd, kubeadm or kubelet, and Cluster API's kubeadm bootstrap provider does not add them.",
    leadsTo: [
      'runtime-not-running',
      'scripts-user-failed',
      'capi-waiting-for-kubeadm-init',
      'capi-waiting-for-node',
    ],
    clearedBy: NODE_CAME_UP,
    checks: [
      'for program in containerd kubeadm kubelet; do command -v "$program"; done',
      "systemctl list-unit-files 'containerd*' 'kubelet*'",
    ],
    remedies: [
      'Point the machine template at an image that has them, such as one made with image-builder.',
      'Or install containerd, kubeadm and the kubelet first, in `preKubeadmCommands` or `runcmd`.',
    ],
    rules: ['image/missing-runtime'],
  },
];

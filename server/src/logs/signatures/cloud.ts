import type { Signature } from '../signature';
import { MACHINE_LAUNCHED, POD_SCHEDULED } from './shared';

const UNINITIALIZED = 'node.cloudprovider.kubernetes.io/uninitialized';

export const CLOUD: readonly Signature[] = [
  {
    id: 'cloud-provider-uninitialized',
    role: 'cause',
    mustPersist: true,
    graceSeconds: 45,
    title: 'No cloud controller manager has initialised the node',
    messages: [
      `taint {${UNINITIALIZED}`,
      { text: `${UNINITIALIZED}=true:NoSchedule`, needs: ['Taints:'], unless: ['Tolerations:', 'op=Exists'] },
    ],
    clearedBy: [POD_SCHEDULED, 'Successfully initialized node'],
    explanation:
      'With `cloud-provider=external`, a node stays tainted and has no provider id until a cloud controller manager takes it on. That should take moments.',
    leadsTo: ['pod-unschedulable', 'capi-waiting-for-node'],
    checks: [
      'kubectl get pods -A | grep cloud-controller',
      'kubectl get nodes -o custom-columns=NAME:.metadata.name,ID:.spec.providerID',
    ],
    remedies: [
      "Install the cloud controller manager, or mend its credentials. Node names must match the cloud's. Removing the taint only hides the fault.",
    ],
    rules: [],
  },
  {
    id: 'cloud-quota-exceeded',
    role: 'cause',
    title: "The cloud account's quota is used up",
    messages: [
      { text: 'VcpuLimitExceeded', values: { quota: 'vCPU' } },
      { text: 'MaxSpotInstanceCountExceeded', values: { quota: 'Spot instance' } },
      'results in exceeding approved{ <quota*> quota|}',
      'exceeding quota limits of <quota>',
      "Quota ''<quota>' exceeded",
      { text: 'Quota exceeded for <quota>', unless: ['disk quota'] },
    ],
    explanation:
      "The cloud refused the machine because of the account's {`<quota>` |}quota. Waiting does not help, even where the message speaks of capacity.",
    leadsTo: ['pod-unschedulable', 'capi-waiting-for-node'],
    checks: [
      'aws service-quotas list-service-quotas --service-code ec2',
      'az vm list-usage -l <region>',
      'openstack limits show --absolute',
    ],
    remedies: ['Have the quota raised, or ask for another size or family, or for fewer replicas.'],
    rules: [],
  },
  {
    id: 'cloud-permission-denied',
    role: 'cause',
    title: "The controller's cloud role lacks a permission",
    messages: [
      {
        text: 'ServiceLinkedRoleCreationNotPermitted',
        note: 'The account has no service-linked role for Spot yet, and the controller may not create it.',
      },
      'UnauthorizedOperation',
      'is not authorized to perform{: <action>|}',
      "isn't authorized to call <action>",
    ],
    explanation: 'The cloud refused {`<action>`|a call} to the role that the controller runs with.',
    leadsTo: ['pod-unschedulable', 'pvc-pending', 'capi-waiting-for-node'],
    checks: ['aws iam get-role --role-name AWSServiceRoleForEC2Spot', 'kubectl describe ec2nodeclass'],
    remedies: [
      'Grant {`<action>`|the action that the message names} to that role.',
      'For Spot, create the role once: `aws iam create-service-linked-role --aws-service-name spot.amazonaws.com`.',
    ],
    rules: [],
  },
  {
    id: 'cloud-capacity-unavailable',
    role: 'cause',
    title: 'The cloud has no capacity for the allowed instance types',
    messages: [
      'all requested instance types were{ unavailable during launch|}',
      'InsufficientInstanceCapacity',
      'UnfulfillableCapacity',
    ],
    clearedBy: [MACHINE_LAUNCHED],
    outrankedBy: ['cloud-quota-exceeded', 'cloud-permission-denied', 'pvc-selected-node-gone'],
    explanation:
      'None of the instance types that {`<pool>`|the pool} allows was to be had in its zones at that time.',
    leadsTo: ['pod-unschedulable'],
    checks: [
      'kubectl get nodeclaims',
      'kubectl get events -A --field-selector reason=InsufficientCapacityError',
    ],
    remedies: ["Allow more families, more zones, and `on-demand`, in the pool's `requirements`."],
    rules: [],
  },
];

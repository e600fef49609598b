import type { CauseSignature } from '../signature';
import { MACHINE_LAUNCHED, VOLUME_PROVISIONED } from './shared';

const DRY_RUN = 'kubectl apply --dry-run=server -f <file>';

/** Mistakes in Karpenter's and storage manifests, each of which a lint rule finds. */
export const MANIFEST_MISTAKES: readonly CauseSignature[] = [
  {
    id: 'karpenter-disruption-invalid',
    role: 'cause',
    title: "The NodePool's disruption settings do not fit its API version",
    messages: [
      'spec.disruption.consolidationPolicy: Unsupported value',
      'spec.disruption.consolidateAfter: Required value',
      'consolidateAfter cannot be combined with consolidationPolicy',
    ],
    explanation: 'The API server rejected the pool. These settings changed between v1beta1 and v1.',
    leadsTo: [],
    checks: ['kubectl explain nodepool.spec.disruption', DRY_RUN],
    remedies: [
      'In v1, use `WhenEmptyOrUnderutilized` and set `consolidateAfter`. In v1beta1, use `WhenUnderutilized` without it.',
    ],
    rules: ['karpenter/wrong-version-field'],
  },
  {
    id: 'karpenter-nodeclass-missing',
    role: 'cause',
    title: "The NodePool's nodeClassRef leads to no node class",
    messages: [
      'NodeClass not found on cluster',
      'nodeClassRef.{group|kind}: Required value',
      'resolving node class, EC2NodeClass.karpenter.k8s.aws "<class>" not found',
    ],
    clearedBy: [MACHINE_LAUNCHED],
    explanation:
      'The reference is incomplete, or {`<class>`|the class that it names} does not exist, so the pool launches nothing.',
    leadsTo: ['pod-unschedulable'],
    checks: ['kubectl get nodepools,ec2nodeclasses'],
    remedies: ['Give `nodeClassRef` the `group`, `kind` and `name` of an existing class.'],
    rules: ['karpenter/nodeclass-ref'],
  },
  {
    id: 'karpenter-ami-family-missing',
    role: 'cause',
    title: 'The EC2NodeClass does not say what kind of image it selects',
    messages: ['must specify amiFamily if amiSelectorTerms does not contain an alias'],
    explanation: 'The API server rejected the class: Karpenter needs the family to write the user data.',
    leadsTo: [],
    checks: [DRY_RUN],
    remedies: ["Set `amiFamily` to the image's family, or select the image by `alias`."],
    rules: ['karpenter/ami-selector'],
  },
  {
    id: 'karpenter-user-data-invalid',
    role: 'cause',
    title: "The user data does not fit the node's image family",
    messages: [
      'bootstrap.sh has been removed from AL2023',
      { text: 'failed to decode node config', needs: ['nodeadm'] },
      { text: 'invalid UserData', needs: ['karpenter', 'nodeclaim', 'EC2NodeClass'] },
    ],
    explanation:
      'Each family reads its own format: TOML for Bottlerocket, and a NodeConfig, a script or multipart MIME for AL2023, which has no `bootstrap.sh`.',
    leadsTo: ['node-not-registered', 'pod-unschedulable'],
    checks: ['kubectl get ec2nodeclass -o yaml'],
    remedies: [
      "Write `userData` in the family's format. Put a cloud-config in a MIME part of type `text/cloud-config`.",
    ],
    rules: ['karpenter/userdata-format'],
  },
  {
    id: 'karpenter-label-restricted',
    role: 'cause',
    title: 'The NodePool uses a label that is reserved',
    messages: ['label {domain |}"<label>" is restricted'],
    explanation:
      '{`<label>`|The label} belongs to Kubernetes or Karpenter, so the pool is rejected or launches nothing.',
    leadsTo: ['pod-unschedulable'],
    checks: [DRY_RUN],
    remedies: ["Use a domain of your own, in the pool and in the pods' selectors."],
    rules: ['karpenter/restricted-label'],
  },
  {
    id: 'volume-access-mode-unsupported',
    role: 'cause',
    title: 'The driver cannot make a volume with that access mode',
    messages: [
      'Volume capabilities {|MULTI_NODE_MULTI_WRITER }not supported',
      'multi-attach is only supported for io2 volumes',
    ],
    clearedBy: VOLUME_PROVISIONED,
    explanation:
      'A block disk serves one node at a time, and {`<claim>`|the claim} most likely asks for `ReadWriteMany`.',
    leadsTo: ['pvc-pending', 'pod-unschedulable'],
    checks: ["kubectl get pvc <claim> -o jsonpath='{.spec.accessModes}'"],
    remedies: ['Ask for `ReadWriteOnce`, or use the class of a shared file system.'],
    rules: ['storage/rwx-on-block'],
  },
  {
    id: 'database-dir-not-empty',
    role: 'cause',
    title: "A database's data directory is not empty",
    messages: [
      { text: 'directory "<directory>" exists but is not empty', needs: ['initdb'], strength: 'likely' },
      { text: '--initialize specified but the data directory has files in it', strength: 'likely' },
      { text: "lost+found' is not in the form of topic-partition", strength: 'likely' },
    ],
    explanation:
      'The database refuses {`<directory>`|its directory} because it already holds something. At the root of a new ext4 volume, that is `lost+found`.',
    leadsTo: [],
    checks: ['kubectl get pod <pod> -o yaml | grep -A4 volumeMounts'],
    remedies: [
      'On a new volume, keep the data in a subdirectory, with `subPath` or `PGDATA`. Existing data has to be moved there first.',
    ],
    rules: ['storage/lost-found-data-dir'],
  },
];

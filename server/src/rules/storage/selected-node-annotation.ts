import type { Fix } from '../../fix/change';
import { removeEntries } from '../../fix/yaml';
import { backingOf, driverKindByName, type Backing } from '../../model/storage/backing';
import { claimsOf, namesVolume, SELECTED_NODE } from '../../model/storage/claim';
import type { Entry } from '../../syntax/yaml/nodes';
import { entryOf, get, isUnknown, placeOf, stringAt } from '../../syntax/yaml/read';
import type { Rule } from '../rule';
import { titleOfClaim } from '../../wording/objects';
import { EBS_CLAIM } from '../examples/objects';

const BIND_COMPLETED = 'pv.kubernetes.io/bind-completed';

export const selectedNodeAnnotation: Rule = {
  id: 'storage/selected-node-annotation',
  severity: 'warning',
  docs: {
    summary: 'A claim carries an annotation that Kubernetes wrote for an earlier copy of it.',
    why:
      'Claims exported from a cluster keep the notes of its controllers. With `selected-node`, the scheduler ' +
      'accepts only that node until the claim binds: the pod stays Pending if the node is gone, and otherwise the ' +
      "volume lands in that node's zone. With `bind-completed` and no `volumeName`, the claim is Lost at once, " +
      'which is an error. The rule is silent when the claim names its volume, and with a ' +
      'node-local provisioner, where people choose the node on purpose. If the class is not in the files, its name, ' +
      'such as `local-path`, stands for the provisioner, and removing `selected-node` is not a safe fix.',
    sources: [
      'https://github.com/kubernetes/kubernetes/issues/100485',
      'https://github.com/velero-io/velero/issues/9053',
    ],
    bad: EBS_CLAIM.replace('spec:', `  annotations:\n    ${SELECTED_NODE}: ip-10-0-3-7.ec2.internal\nspec:`),
    good: EBS_CLAIM,
  },
  check: {
    *resource(resource, { cluster }) {
      for (const claim of claimsOf(resource)) {
        const annotations = get(claim.node, 'metadata', 'annotations');
        if (!annotations || namesVolume(claim.node) !== 'no') continue;
        const backing = backingOf(claim, cluster);
        if (backing && mayBeNodeLocal(backing)) continue;
        const completed = entryOf(annotations, BIND_COMPLETED);
        if (completed && stringAt(completed.value) !== undefined) {
          yield {
            at: placeOf(completed.key),
            severity: 'error',
            message: `${titleOfClaim(claim)} is marked as bound but has no volumeName, so it becomes Lost and gets no volume.`,
            help: 'Delete the annotation, or name the volume in spec.volumeName.',
            fixes: () => [removal(completed, true)],
          };
        }
        const selected = entryOf(annotations, SELECTED_NODE);
        const node = stringAt(selected?.value);
        if (!selected || !node || backing?.preBound !== 'no') continue;
        if (driverKindByName(backing) === 'node-local') continue;
        yield {
          at: placeOf(selected.key),
          message: `${titleOfClaim(claim)} is tied to the node ${node} until it binds, so its pod can stay Pending once that node is gone.`,
          help: 'Delete the annotation: the scheduler writes it when it picks a node.',
          fixes: () => [removal(selected, backing.storageClass?.driver !== undefined)],
        };
      }
    },
  },
};

/** Also where a template decides the class or its provisioner. */
function mayBeNodeLocal({ claim, storageClass, driverKind: kind }: Backing): boolean {
  const deciders = [
    get(claim.node, 'spec', 'storageClassName'),
    get(storageClass?.resource.root, 'provisioner'),
  ];
  return kind === 'node-local' || deciders.some(isUnknown);
}

function removal(entry: Entry, safe: boolean): Fix {
  return { title: `Remove ${entry.name}`, safe, changes: [removeEntries([entry])] };
}

import { addEntries } from '../../fix/yaml';
import { containersOf } from '../../model/karpenter/containers';
import { type Workload } from '../../model/karpenter/workload';
import { listAt } from '../../model/objects/listing';
import { resolved, type ObjectScope } from '../../model/objects/scope';
import { driverKindByName, fsTypeOf, type Backing } from '../../model/storage/backing';
import { dataDirectoriesOf } from '../../model/storage/data-directories';
import { volumesOf } from '../../model/storage/pod-volumes';
import type { Mapping, Node } from '../../syntax/yaml/nodes';
import { get, isAbsent, itemsOf, nameAt, placeOf, scalarAt, stringAt } from '../../syntax/yaml/read';
import { isTemplated } from '../../syntax/yaml/scalar-types';
import type { Rule, Severity } from '../rule';
import { linksTo } from '../../wording/objects';
import { EBS_CLAIM, EBS_CLASS, manifests } from '../examples/objects';

const DATABASE = `apiVersion: v1
kind: Pod
metadata:
  name: postgres
spec:
  volumes:
    - { name: data, persistentVolumeClaim: { claimName: data } }
  containers:
    - name: postgres
      image: postgres:17
      volumeMounts:
        - name: data
          mountPath: /var/lib/postgresql/data
`;

export const lostFoundDataDir: Rule = {
  id: 'storage/lost-found-data-dir',
  severity: 'warning',
  docs: {
    summary: 'A database keeps its data at the root of a new disk, where `lost+found` stops it.',
    why:
      'A new ext4 filesystem holds `lost+found`. The official PostgreSQL and MySQL 5.7 images refuse to set up a ' +
      'directory that is not empty, and Kafka takes it for a broken topic, so the pod restarts for ever. It is a ' +
      'warning for a cloud disk, and info when the claim names a class that is not in the files. The rule is silent on xfs, on other ' +
      'drivers (also by the name of the class) and images, when the pod deals with `lost+found`, and when a command or an unseen `envFrom` may move the ' +
      'directory. Do not add `subPath` to a volume in use: the program would start with no data.',
    sources: [
      'https://github.com/docker-library/mysql/issues/186',
      'https://github.com/ches/docker-kafka/issues/28',
      'https://github.com/cybertec-postgresql/cybertec_migrator/issues/35',
    ],
    bad: manifests(EBS_CLASS, EBS_CLAIM, DATABASE),
    good: manifests(EBS_CLASS, EBS_CLAIM, `${DATABASE}          subPath: data\n`),
  },
  check: {
    *workload(workload, { cluster }) {
      for (const { mount, program } of mountsAtData(workload, cluster)) {
        const path = scalarAt(mount, 'mountPath');
        const volume = volumesOf(workload, cluster).find(({ name }) => name === nameAt(mount, 'name'));
        const severity = volume && severityOf(volume.backing);
        if (!path || !severity || mayCleanUp(workload)) continue;
        const condition =
          severity === 'warning' ? 'A new ext4 disk holds' : 'If this is a new ext4 disk, it holds';
        yield {
          at: placeOf(path),
          severity,
          message: `${condition} lost+found, so ${program} refuses ${path.value} as its data directory and does not start.`,
          help: 'Mount a subdirectory with subPath. If the volume holds data already, move it there first.',
          related: linksTo([volume.backing?.storageClass?.resource], 'makes the disk.'),
          fixes: () => [
            {
              title: 'Mount a subdirectory (for a new volume only)',
              safe: false,
              manual: true,
              changes: [addEntries(mount, { subPath: 'data' }, 'mountPath')],
            },
          ],
        };
      }
    },
  },
};

/** The mounts that put the root of a volume at a data directory. */
function* mountsAtData(
  workload: Workload,
  cluster: ObjectScope,
): Iterable<{ mount: Mapping; program: string }> {
  const withoutSlash = (path: string): string => path.replace(/\/$/, '');
  for (const container of containersOf(workload)) {
    const directories = dataDirectoriesOf(container, (name) =>
      resolved(cluster.resolve(workload.resource, name)),
    );
    if (!directories) continue;
    const paths = directories.paths.map(withoutSlash);
    for (const mount of itemsOf(get(container.node, 'volumeMounts'))) {
      const path = stringAt(mount, 'mountPath');
      if (mount.kind !== 'mapping' || path === undefined || !paths.includes(withoutSlash(path))) continue;
      if (isAbsent(mount, 'subPath') && isAbsent(mount, 'subPathExpr')) {
        yield { mount, program: directories.program };
      }
    }
  }
}

function severityOf(backing: Backing | undefined): Severity | undefined {
  if (!backing?.storageClass && !backing?.volume) {
    // The default class of k3s, kind and minikube makes directories.
    const mayBeDisk = backing !== undefined && driverKindByName(backing) === 'other';
    return (backing?.driverKind ? backing.driverKind === 'block' : mayBeDisk) ? 'info' : undefined;
  }
  const fsType = fsTypeOf(backing)?.toLowerCase();
  const isExt = fsType === '' || fsType === 'ext4' || fsType === 'ext3';
  return backing.driverKind === 'block' && isExt ? 'warning' : undefined;
}

function mayCleanUp({ podSpec }: Workload): boolean {
  const { known, complete } = listAt(podSpec, 'initContainers');
  const mayMention = (word: Node): boolean =>
    word.kind === 'scalar' && (/lost\\?\+found/.test(word.value) || isTemplated(word.value));
  const wordsOf = (container: Node): Node[] => [
    ...itemsOf(get(container, 'command')),
    ...itemsOf(get(container, 'args')),
  ];
  return !complete || known.flatMap(wordsOf).some(mayMention);
}

import { contractOf, publicFamilyOf } from '../../model/karpenter/image-family';
import { listAt } from '../../model/objects/listing';
import { changeValueTo } from '../../recipes/change-to';
import type { Node } from '../../syntax/yaml/nodes';
import { get, isAbsent, placeOf, stringAt } from '../../syntax/yaml/read';
import { nodeClassWith } from '../examples/node-class';
import type { Rule } from '../rule';

/** It handles disks, or runs what cannot be read. */
const MAY_MOUNT =
  /mount|mkfs|\/dev\/(?!null)|fs_setup|pvcreate|mdadm|zpool|nvme|xvd|ansible|\bgit\b|base64|disk|storage|bootstrap-co|curl|wget|\bs3\b|\.sh\b/i;

const example = (device: string): string =>
  nodeClassWith(`  amiSelectorTerms: [{ alias: al2023@latest }]
  blockDeviceMappings:
    - deviceName: ${device}
      ebs: { volumeSize: 100Gi }
`);

export const unusedVolume: Rule = {
  id: 'karpenter/unused-volume',
  severity: 'warning',
  docs: {
    summary: "A node class's only volume has a device name that its image family does not use.",
    why:
      'Amazon Linux keeps everything on `/dev/xvda`, Windows on `/dev/sda1`, and Bottlerocket keeps images and ' +
      'pods on `/dev/xvdb`. A volume with another name is not mounted, and the node keeps its default disk. ' +
      'The rule is silent if `userData` may mount it, and for images that are not the public ones.',
    sources: ['https://karpenter.sh/docs/concepts/nodeclasses/#specblockdevicemappings'],
    bad: example('/dev/xvdb'),
    good: example('/dev/xvda'),
  },
  check: {
    *nodeClass(nodeClass) {
      const contract = contractOf(nodeClass);
      if (!contract || nodeClass.isFragment || mayUseDisks(nodeClass.spec)) return;
      const { family = '', spec } = nodeClass;
      const { known, complete } = listAt(spec, 'blockDeviceMappings');
      const at = complete && known.length === 1 ? get(known[0], 'deviceName') : undefined;
      const device = stringAt(at);
      const { rootDevice, dataDevice } = contract;
      if (!at || !device || publicFamilyOf(nodeClass) !== family || get(known[0], 'ebs', 'snapshotID')) {
        return;
      }
      if ([rootDevice, dataDevice].some((own) => own.endsWith(device))) return;
      yield {
        at: placeOf(at),
        message: `${family} keeps images and pods on ${dataDevice}, and nothing mounts ${device}, so they do not get this volume.`,
        help: `Name it ${dataDevice}, or mount it from userData.`,
        fixes: () => [changeValueTo(at, dataDevice)],
      };
    },
  },
};

function mayUseDisks(spec: Node | undefined): boolean {
  const text = stringAt(spec, 'userData');
  return !isAbsent(spec, 'userData') && (text === undefined || MAY_MOUNT.test(text));
}

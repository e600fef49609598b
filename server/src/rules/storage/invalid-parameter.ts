import type { Format } from '../../facts/keys/shape';
import {
  DRIVER_PARAMETERS,
  SIDECAR_NAMES,
  SIDECAR_PARAMETER,
  SIDECAR_PREFIX,
  type DriverParameters,
} from '../../facts/storage-parameters';
import { renameKey, setValue } from '../../fix/yaml';
import { isUndecided } from '../../model/keys/fit';
import { nearMisses } from '../../model/keys/near-miss';
import { surelyDiffer } from '../../model/objects/labels';
import { mapAt } from '../../model/objects/listing';
import { mayBePartial, type Resource } from '../../model/objects/resource';
import type { ObjectScope } from '../../model/objects/scope';
import { storageClassOf } from '../../model/storage/storage-class';
import { usesOf } from '../../model/storage/usage';
import { isToBeFilledIn } from '../../syntax/template/stand-ins';
import type { Entry } from '../../syntax/yaml/nodes';
import { get, isAbsent, isNull, nameAt, placeOf, stringAt } from '../../syntax/yaml/read';
import type { Finding, Rule } from '../rule';

const CONSEQUENCE = 'so it makes no volume for this class';

const example = (parameter: string): string => `apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: fast
provisioner: ebs.csi.aws.com
volumeBindingMode: WaitForFirstConsumer
parameters:
  ${parameter}
`;

export const invalidParameter: Rule = {
  id: 'storage/invalid-parameter',
  severity: 'error',
  docs: {
    summary: 'A StorageClass has a parameter that its CSI driver refuses.',
    why:
      'The API server takes any parameters. The driver reads them only for the first claim, which then stays ' +
      'Pending. The rule knows the EBS, EFS, Azure Disk and Persistent Disk drivers, and for any CSI driver the names ' +
      'below `csi.storage.k8s.io/`, where a secret needs both its name and its namespace. A name that is unknown ' +
      'but no near miss may be new, and gets a warning. The driver of EKS Auto Mode is taken to work like that of EBS, and gets ' +
      'warnings for near misses and values. No parameter is missing where the files have a volume for each claim of the class.',
    sources: [
      'https://github.com/kubernetes-sigs/aws-ebs-csi-driver',
      'https://github.com/kubernetes-sigs/azuredisk-csi-driver',
    ],
    bad: example('encypted: "true"'),
    good: example('encrypted: "true"'),
  },
  check: {
    *resource(resource, { cluster }) {
      const { driver = '', driverAt } = storageClassOf(resource) ?? {};
      if (/\bcsi\b|longhorn/.test(driver)) yield* sidecarFaults(resource, driver);
      const facts = DRIVER_PARAMETERS.get(driver);
      if (!facts || !driverAt) return;
      const parameters = mapAt(resource.root, 'parameters').known.filter(
        ({ name }) =>
          !SIDECAR_PARAMETER.test(name) && !facts.prefixes?.some((start) => name.startsWith(start)),
      );
      const fold = (name: string): string => (facts.refusesOthers ? name.toLowerCase() : name);
      for (const entry of parameters) {
        const name = Object.keys(facts.names).find((known) => fold(known) === fold(entry.name));
        const findings =
          name === undefined
            ? unknownName(entry, driver, Object.keys(facts.names), facts)
            : badValue(entry, driver, facts.names[name]);
        for (const found of findings) yield facts.isClosedSource ? { ...found, severity: 'warning' } : found;
      }
      const missing = facts.required?.find(
        (name) =>
          isAbsent(get(resource.root, 'parameters'), name) &&
          !parameters.some((entry) => entry.name.startsWith(name)),
      );
      if (missing === undefined || parameters.length === 0 || isOnlyStatic(resource, cluster)) return;
      yield {
        at: placeOf(driverAt),
        severity: 'warning',
        message: `${driver} needs the parameter ${missing}, ${CONSEQUENCE}.`,
        help: `Set ${missing} to ${facts.names[missing]?.name ?? 'a value'}, unless all volumes are made by hand.`,
      };
    },
  },
};

/** The files have a volume for each claim of the class, so the driver need make none. */
function isOnlyStatic(storageClass: Resource, cluster: ObjectScope): boolean {
  const { name = '' } = storageClass;
  if (usesOf(storageClass, cluster).some(({ backing }) => backing?.claim.source !== 'object')) return false;
  const classesOf = (kind: string): string[] =>
    cluster.all(kind).flatMap(({ root }) => nameAt(root, 'spec', 'storageClassName') ?? []);
  const volumes = classesOf('PersistentVolume').filter((other) => !surelyDiffer(name, other));
  const claims = classesOf('PersistentVolumeClaim').filter((other) => other === name);
  return volumes.length >= Math.max(claims.length, 1);
}

function* sidecarFaults(resource: Resource, driver: string): Iterable<Finding> {
  const { known, complete } = mapAt(resource.root, 'parameters');
  const own = known.filter(({ name }) => name.startsWith(SIDECAR_PREFIX));
  const strays = own.filter(({ name }) => !SIDECAR_NAMES.includes(name));
  for (const entry of strays) yield* unknownName(entry, driver, SIDECAR_NAMES, { refusesOthers: true });
  // A deprecated name, which has no prefix, may be the other half.
  const mayHoldPartner = known.some((entry) => SIDECAR_PARAMETER.test(entry.name) && !own.includes(entry));
  if (strays.length > 0 || mayHoldPartner || !complete || mayBePartial(resource)) return;
  for (const { name, key } of own.filter((entry) => entry.name.includes('secret-name'))) {
    const partner = name.endsWith('space') ? name.replace(/space$/, '') : `${name}space`;
    if (own.some((entry) => entry.name === partner)) continue;
    yield {
      at: placeOf(key),
      severity: 'warning',
      message: `${driver} needs both the name and the namespace of a secret, ${CONSEQUENCE}.`,
      help: `Add ${partner}.`,
    };
  }
}

function* unknownName(
  entry: Entry,
  driver: string,
  names: readonly string[],
  facts: Omit<DriverParameters, 'names'>,
): Iterable<Finding> {
  const [meant] = nearMisses(entry.name, names);
  if (!facts.refusesOthers || (facts.isClosedSource && meant === undefined)) return;
  const at = placeOf(entry.key);
  if (meant === undefined) {
    yield {
      at,
      severity: 'warning',
      message: `"${entry.name}" is not a known parameter of ${driver}; unless it is a recent addition, the driver makes no volume for this class.`,
      help: "Remove it, or look up its name in the driver's documentation.",
    };
    return;
  }
  yield {
    at,
    message: `${driver} has no parameter "${entry.name}", ${CONSEQUENCE}.`,
    help: `Rename it to ${meant}.`,
    fixes: () => [{ title: `Rename to "${meant}"`, safe: false, changes: [renameKey(entry, meant)] }],
  };
}

function* badValue({ name, value }: Entry, driver: string, format: Format | undefined): Iterable<Finding> {
  const text = stringAt(value);
  if (!format || text === undefined || isNull(value) || isUndecided(value) || format.test(text)) return;
  if (isToBeFilledIn(text)) return;
  const repaired = format.repair?.(text) ?? text;
  yield {
    at: placeOf(value),
    message: `${driver} does not take "${text}" for ${name}, ${CONSEQUENCE}.`,
    help: `Write ${format.name}.`,
    fixes: () =>
      repaired === text
        ? []
        : [{ title: `Change to "${repaired}"`, safe: false, changes: [setValue(value, repaired)] }],
  };
}

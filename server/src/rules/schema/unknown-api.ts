import {
  API_VERSIONS,
  apiVersionName,
  apiVersionsIn,
  SHARED_GROUP,
  type ApiVersion,
} from '../../facts/keys/api-versions';
import { alternatives } from '../../facts/keys/wording';
import type { Fix } from '../../fix/change';
import { renameKey, setValue } from '../../fix/yaml';
import { misspeltApiVersion } from '../../model/keys/api-version-key';
import { missingKind } from '../../model/keys/missing-kind';
import { nearMisses } from '../../model/keys/near-miss';
import { mayBePatch, resourceOf, type Resource } from '../../model/objects/resource';
import { retiredUses } from '../../model/objects/retired-apis';
import type { ObjectScope } from '../../model/objects/scope';
import { isChartValuesName } from '../../model/reading/recognition';
import { mayHoldPlaceholder } from '../../syntax/template/stand-ins';
import type { Entry, Node, Scalar } from '../../syntax/yaml/nodes';
import { placeOf, scalarAt } from '../../syntax/yaml/read';
import type { Finding, Rule } from '../rule';

/** Many projects have a kind of these names. */
const COMMON_KIND = /^(?:Cluster|Machine\w*|Node(?:Pool|Claim|Class|Config)|Provisioner|\w+Configuration)$/;
const BUILT_IN_GROUP = /^(?:|core|apps|batch|extensions|storage\.k8s\.io)$/;

const example = (version: string): string => `apiVersion: kubelet.config.k8s.io/${version}
kind: KubeletConfiguration
maxPods: 110
`;

export const unknownApi: Rule = {
  id: 'schema/unknown-api',
  severity: 'error',
  docs: {
    summary: 'No release has this kind in this `apiVersion`, `apiVersion` is misspelt, or `kind` is missing.',
    why:
      'Nothing can read such a document. A version that may be newer than Bringup knows is a warning. A version ' +
      'that was served once is one info for all its objects, unless a file pins a release that serves it; kubeadm and Karpenter have rules of ' +
      "their own for that. The rule is silent on other projects' groups and kinds.",
    sources: [],
    bad: example('v1'),
    good: example('v1beta1'),
  },
  yieldsTo: 'any',
  check: {
    *file({ documents }) {
      for (const { document } of documents) {
        if (document.error) continue;
        const misspelt = misspeltApiVersion(document.root);
        if (misspelt) yield misspeltKey(misspelt, 'apiVersion');
        yield* withoutKind(document.root);
      }
    },
    resource: (resource, { cluster }) => unknownType(resource, cluster),
    // A NodeConfig in a MIME part is no object of the workspace.
    writtenFile: ({ kind, written, roots }, { cluster }) =>
      kind === 'objects' && !written
        ? roots
            .flatMap((root) => resourceOf(root) ?? [])
            .flatMap((resource) => [...unknownType(resource, cluster)])
        : [],
  },
};

function* unknownType(resource: Resource, scope: ObjectScope): Iterable<Finding> {
  const { root, group, version, kind } = resource;
  const [apiVersion, kindNode] = [scalarAt(root, 'apiVersion'), scalarAt(root, 'kind')];
  if (!apiVersion || !kindNode || group === undefined || version === undefined) return;
  if (mayHoldPlaceholder(apiVersion.value)) return;
  const homes = API_VERSIONS.filter(({ kinds }) => kinds.includes(kind));
  const own = homes.find((home) => home.group === group && home.version === version);
  if (own) yield* retired(own, apiVersion, resource, scope);
  else if (homes.length > 0) yield* wrongVersion(homes, apiVersion, kind, group, version);
  else yield* misspeltKind(kindNode, apiVersion.value);
}

const changeTo = (node: Scalar, value: string): Fix => ({
  title: `Change to "${value}"`,
  safe: false,
  changes: [setValue(node, value)],
});

function misspeltKey(entry: Entry, meant: 'apiVersion' | 'kind'): Finding {
  return {
    at: placeOf(entry.key),
    message: `"${entry.name}" is not ${meant}, so the document has none and cannot be read.`,
    help: `Rename it to "${meant}".`,
    fixes: () => [{ title: `Rename to "${meant}"`, safe: false, changes: [renameKey(entry, meant)] }],
  };
}

function* withoutKind(root: Node | undefined): Iterable<Finding> {
  const [missing, apiVersion] = [missingKind(root), scalarAt(root, 'apiVersion')];
  if (!missing || !apiVersion || root?.kind !== 'mapping') return;
  if (mayBePatch(root) || isChartValuesName(root.source.file)) return;
  const { kinds, misspelt } = missing;
  yield misspelt
    ? misspeltKey(misspelt, 'kind')
    : {
        at: placeOf(apiVersion),
        message: 'This document has no kind, so it cannot be read.',
        help: `Add the key "kind". Its spec fits ${alternatives(kinds)}.`,
      };
}

function* retired(api: ApiVersion, at: Scalar, resource: Resource, scope: ObjectScope): Iterable<Finding> {
  const { group, version, product, last } = api;
  const hasOwnRule =
    product === 'Karpenter' || (group === 'kubeadm.k8s.io' && !/^(?:Master|Node)Conf/.test(resource.kind));
  if (last === undefined || hasOwnRule) return;
  const count = retiredUses(resource, api, scope);
  if (count === 0) return;
  yield {
    at: placeOf(at),
    severity: 'info',
    message: `${product} ${last} was the last release to read ${version} of this API${count > 1 ? `, which ${count} objects use` : ''}.`,
    help: 'Migrate the document before you use it with a later one.',
  };
}

function* wrongVersion(
  homes: readonly ApiVersion[],
  at: Scalar,
  kind: string,
  group: string,
  version: string,
): Iterable<Finding> {
  if (!isMeantForOurs(homes, kind, group)) return;
  const newest = homes.at(-1) as ApiVersion;
  const served = homes.filter(({ last }) => last === undefined);
  const sameVersion = served.filter((home) => home.version === version);
  const names = ([sameVersion, served].find(({ length }) => length > 0) ?? homes).map(apiVersionName);
  const mayBeNew = mayBeLaterVersion(homes, group, version);
  const since =
    newest.first === undefined ? '' : ` ${newest.product} has had ${newest.version} since ${newest.first}.`;
  yield {
    at: placeOf(at),
    severity: mayBeNew ? 'warning' : 'error',
    message: `${mayBeNew ? 'No release that Bringup knows' : 'No release'} has ${kind} in ${at.value}, so the document cannot be read.`,
    help: `Use ${alternatives(names)}.${mayBeNew ? since : ''}`,
    // Another version may have other keys, so only a choice of one is made for the user.
    fixes: () =>
      sameVersion.length === 1 || homes.length === 1 ? names.map((name) => changeTo(at, name)) : [],
  };
}

/** Whether the kind is the one that `homes` have, and not another project's of the same name. */
function isMeantForOurs(homes: readonly ApiVersion[], kind: string, group: string): boolean {
  const groups = homes.map((home) => home.group);
  if (groups.includes(group) || (group !== '' && nearMisses(group, groups).length > 0)) return true;
  const isOfSameProduct = apiVersionsIn(group).some((other) =>
    homes.some(({ product }) => product === other.product),
  );
  if (isOfSameProduct && !SHARED_GROUP.test(group)) return true;
  return !COMMON_KIND.test(kind) && (isOfSameProduct || BUILT_IN_GROUP.test(group));
}

/** The kind is still served in this group, and the version is later than its newest. The core group gets none. */
function mayBeLaterVersion(homes: readonly ApiVersion[], group: string, version: string): boolean {
  const newest = homes.at(-1) as ApiVersion;
  if (group === '' || newest.last !== undefined || !homes.some((home) => home.group === group)) return false;
  const isRetired = apiVersionsIn(group).some(
    (other) => other.version === version && other.last !== undefined,
  );
  return !isRetired && maturity(version) > maturity(newest.version);
}

/** Orders `v1alpha2`, `v1beta1`, `v1` and `v2alpha1`. */
function maturity(version: string): number {
  const [, major, stage, step = '0'] = /^v(\d)(?:(alpha|beta)(\d))?$/.exec(version) ?? [];
  return major === undefined ? 0 : Number(`${major}${['alpha', 'beta', undefined].indexOf(stage)}${step}`);
}

function* misspeltKind(at: Scalar, apiVersion: string): Iterable<Finding> {
  const kinds = API_VERSIONS.find((known) => apiVersionName(known) === apiVersion)?.kinds ?? [];
  const near = nearMisses(at.value, kinds);
  if (near.length === 0) return;
  yield {
    at: placeOf(at),
    message: `${apiVersion} has no kind ${at.value}, so the document cannot be read.`,
    help: `Use ${alternatives(near)}.`,
    fixes: () => near.map((kind) => changeTo(at, kind)),
  };
}

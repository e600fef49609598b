import { LIMITS } from '../../facts/limits';
import { flattenTemplate } from '../../syntax/template/template';
import type { Mapping } from '../../syntax/yaml/nodes';
import { parseYaml } from '../../syntax/yaml/parse';
import { mappingAt } from '../../syntax/yaml/read';
import { withoutCodeFence } from '../../syntax/yaml/repairs';
import { fileText } from '../../text/file-text';
import { lineEnd } from '../../text/lines';
import type { Text } from '../../text/text';
import {
  bootFile,
  emptyContents,
  type BootFile,
  type Contents,
  type Source,
  type Surroundings,
} from '../files/file';
import { k3sFoundersIn } from '../kubeadm/k3s-words';
import { emptyUsage, type Evaluation, type TerraformUsage } from '../files/evaluation';
import { ALTERED } from '../files/user-data';
import { chartsInstalledBy } from './charts';
import { templateOf } from './dialects';
import { uncheckedFormatOf, type UncheckedPart } from './formats';
import { inlineDocumentsOf, inlinePatchLists, patchesOf } from './inline-patches';
import { provisioningTasks, provisioningTemplate } from './provisioning';
import {
  isKustomization,
  isOwnResource,
  isShellScriptName,
  isTerraformCode,
  isUserDataName,
  isUserDataScriptName,
} from './recognition';
import { uncheckedRemoteExec } from './remote-exec';
import { readTemplate } from './renderings';
import { additionalUserDataIn } from './rke2-user-data';
import { clusterVersionsIn, readTerraformCode, unparsedCode } from './terraform';
import { noRulesFor, uncheckedKeys, uncheckedParts } from './unchecked';

/** Enough of an oversized file to tell whether it is ours. */
const SAMPLE_SIZE = 64 * 1024;

export function readFile(path: string, source: Source, surroundings: Surroundings): BootFile {
  const isTooLarge = source.oversized === true || Buffer.byteLength(source.content) > LIMITS.fileSize;
  const text = fileText(path, isTooLarge ? source.content.slice(0, SAMPLE_SIZE) : source.content);
  const kustomization = isKustomization(path) ? mappingAt(parseYaml(text)[0]?.root) : undefined;
  const unfenced = withoutCodeFence(text);
  const contents = kustomization
    ? patchesIn(kustomization)
    : contentsOf(unfenced?.text ?? text, surroundings);
  const evaluated = surroundings.terraform?.evaluations ?? [];
  const kinds = kindsOfFile(path, contents, surroundings.terraform ?? emptyUsage());
  const unchecked = uncheckedIn(text, kinds);
  const isUnchecked = unchecked !== undefined && kinds.length === 0;
  const isEvaluated = surroundings.chart !== undefined || evaluated.length > 0;
  for (const part of [...uncheckedParts(contents), ...uncheckedKeys(contents, isEvaluated)]) {
    contents.skipped.push(part);
  }
  if (unchecked) contents.skipped.push(noRulesFor(unchecked.name, unchecked.at));
  const file = {
    path,
    source,
    text,
    surroundings,
    fence: unfenced?.error,
    kustomization,
    charts: chartsInstalledBy(text, kustomization),
    clusterVersions: isTerraformCode(path) ? clusterVersionsIn(text) : [],
    k3sFounders: kinds.length > 0 ? k3sFoundersIn(text) : [],
    kinds: isUnchecked ? [unchecked.kind] : kinds,
    isUnchecked,
  };
  if (!isTooLarge) return bootFile(contents, file);
  const at = text.slice(0, Math.min(lineEnd(text.value, 0), 80));
  return bootFile({ ...emptyContents(), exceeded: [{ limit: 'fileSize', at }] }, file);
}

function patchesIn(kustomization: Mapping): Contents {
  const userData = patchesOf(kustomization).flatMap(inlineDocumentsOf).flatMap(additionalUserDataIn);
  return { ...emptyContents(), patchLists: inlinePatchLists(kustomization), userData };
}

function uncheckedIn(text: Text, kinds: readonly string[]): UncheckedPart | undefined {
  if (isTerraformCode(text.file)) return uncheckedRemoteExec(text);
  return kinds.length === 0 && !isShellScriptName(text.file) ? uncheckedFormatOf(text) : undefined;
}

function contentsOf(text: Text, surroundings: Surroundings): Contents {
  const usage = surroundings.terraform ?? emptyUsage();
  const { callers, uses, evaluations } = usage;
  if (isTerraformCode(text.file)) {
    const code = readTerraformCode(text, usage);
    code.skipped.push(...unparsedCode(text, evaluations.length + kindsOf(code).length > 0));
    return code;
  }
  const isScript = /^#! ?\//.test(text.value);
  const isNamed = isScript ? isUserDataScriptName(text.file) : isUserDataName(text.file);
  // Inside other user-data, it is no user-data by itself.
  const named = uses.length > 0 || (isNamed && evaluations.length === 0);
  const terraform = uses.length === 0 && callers.length > 0 ? [ALTERED] : uses;
  const contents = readTemplate(templateOf(text, surroundings), { kind: 'file', named, terraform });
  const isRendered = callers.some(({ renders }) => renders);
  const { destination } = surroundings;
  contents.provisioning.push(
    ...(destination
      ? provisioningTemplate(text, destination)
      : provisioningTasks(isRendered ? flattenTemplate(text, 'terraform') : text)),
  );
  return contents;
}

/** A file that is only inserted into user-data is not of that kind itself. */
function kindsOfFile(
  path: string,
  contents: Contents,
  { evaluations, uses, problems }: TerraformUsage,
): string[] {
  const own = kindsOf(contents);
  const isInserted = own.length + uses.length === 0 && !isTerraformCode(path);
  const evaluated = evaluations.flatMap(kindsOfEvaluation);
  if (own.length + evaluated.length === 0 && problems.length > 0) return ['Terraform code'];
  return [...new Set([...own, ...evaluated.map((kind) => (isInserted ? `part of ${kind}` : kind))])];
}

function kindsOfEvaluation({ contents, unindented }: Evaluation): string[] {
  return unindented.length > 0 ? ['user-data'] : kindsOf(contents);
}

function kindsOf({
  resources,
  userData,
  provisioning,
  fragments,
  patchLists,
  documents,
  standalone,
  skipped,
  exceeded,
}: Contents): string[] {
  const kinds = new Set(resources.filter(isOwnResource).map(({ kind }) => kind));
  for (const { parts } of userData) {
    kinds.add(parts.some(({ format }) => format === 'cloud-config') ? 'cloud-config' : 'user-data');
  }
  for (const { kind, path } of standalone) {
    kinds.add(path ? 'node configuration' : kind === 'network-config' ? kind : 'user-data');
  }
  for (const { kind } of provisioning) kinds.add(kind);
  if (fragments.length > 0) kinds.add('KubeadmConfigSpec');
  if (
    patchLists.some(({ source }) => /kubeadm|\/spec\/template\/spec\/(?:files|mounts)/i.test(source.value))
  ) {
    kinds.add('JSON patch');
  }
  if (kinds.size === 0 && documents.length > 0) kinds.add('manifest');
  if (kinds.size === 0 && skipped.length + exceeded.length > 0) kinds.add('user-data');
  return [...kinds];
}

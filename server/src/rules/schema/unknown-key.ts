import { isFrozen } from '../../facts/keys';
import { readingOf } from '../../facts/keys/readers';
import { keyText, pathOf, placesOf } from '../../model/keys/places';
import { restatesDefault, strayKeysOf, type StrayKey } from '../../model/keys/stray-keys';
import { treesOfObject, type KeyedTree } from '../../model/keys/trees';
import type { KubeadmSettings } from '../../model/kubeadm/settings';
import { minorOf, programVersion } from '../../model/kubeadm/version';
import { entriesOf, isNull, scalarAt } from '../../syntax/yaml/read';
import { harmlessSlip } from '../../wording/harmless-slip';
import { versionSource } from '../../wording/version-source';
import {
  intendedByIgnoredKey,
  isCheckable,
  isUserDataNetwork,
  onKeyedTrees,
  plainAdvice,
  renamingHelp,
  corrections,
} from '../key-checks';
import type { Context, Finding, Rule } from '../rule';

export const unknownKey: Rule = {
  id: 'schema/unknown-key',
  severity: 'warning',
  docs: {
    summary: 'A key does not exist at this place, in this format and API version.',
    why:
      'cloud-init and `kubeadm init` log a warning and carry on without the setting. The API server rejects the ' +
      'object under strict validation and otherwise drops the key. The finding is a warning if the key is a near ' +
      'miss, belongs at another level, to a related kind or to another API version, ' +
      'follows the YAML in a `content` block, or if the API version is frozen. Any other key ' +
      "may be newer than Bringup's tables, and is only an info. So is a leftover that changes nothing, and a key " +
      'of the kubelet or kube-proxy that your Kubernetes release does not have. ' +
      'Nothing is checked under an `apiVersion` that is unknown or ' +
      'templated. Only near misses and misplaced keys are reported in a fragment with no `kind`, and in the ' +
      'files that the boot writes for systemd, containerd, Docker, k3s, sshd and the kernel.',
    sources: [],
    bad: `apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfig
metadata:
  name: worker
spec:
  preKubeadmCommand:
    - swapoff -a
`,
    good: `apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfig
metadata:
  name: worker
spec:
  preKubeadmCommands:
    - swapoff -a
`,
  },
  yieldsTo: 'any',
  foldsInfos: true,
  check: {
    kubeadm: keysOfOtherReleases,
    ...onKeyedTrees(function* (tree) {
      const strays = strayKeysOf(tree).filter(
        (stray) => !isUserDataNetwork(stray, tree) && !intendedByIgnoredKey(stray, tree),
      );
      for (const [first, ...others] of runsOf(strays)) {
        if (tree.basis === 'guessed' && first.reason.is !== 'misspelt') continue;
        const finding = { at: keyText(first.entry), ...explain(first, tree) };
        yield withFollowers(finding, first, others);
        for (const other of others) yield { at: keyText(other.entry), ...explain(other, tree) };
      }
    }),
  },
};

/** A lost line or a wrong indent misplaces several keys in a row. */
function runsOf(strays: readonly StrayKey[]): [StrayKey, ...StrayKey[]][] {
  const runs: [StrayKey, ...StrayKey[]][] = [];
  for (const stray of strays) {
    const run = runs.at(-1);
    if (run && belongsWith(stray, run[0]) && follows(stray, run.at(-1) ?? run[0])) run.push(stray);
    else runs.push([stray]);
  }
  return runs;
}

/** It belongs beside the first, or below it if that is indented as far as its own keys. */
function belongsWith({ reason }: StrayKey, first: StrayKey): boolean {
  if (reason.is !== 'misplaced' || first.reason.is !== 'misplaced') return false;
  const home = isNull(first.entry.value) ? [...first.reason.home, first.entry.name] : first.reason.home;
  return reason.home.join() === home.join();
}

function follows({ entry, holder }: StrayKey, previous: StrayKey): boolean {
  const entries = entriesOf(holder.node);
  return entries[entries.indexOf(entry) - 1] === previous.entry;
}

function withFollowers(finding: Finding, { entry: { key } }: StrayKey, others: readonly StrayKey[]): Finding {
  const last = others.at(-1)?.entry.key;
  if (last?.source !== key.source) return finding;
  return {
    ...finding,
    help: `${finding.help} This also concerns ${others.map(({ entry }) => entry.name).join(', ')}.`,
    garbles: key.source.slice(key.start, last.end),
  };
}

/** The kubelet and kube-proxy have kept one API version for years, while keys came and went. */
function* keysOfOtherReleases(settings: KubeadmSettings, context: Context): Iterable<Finding> {
  const sections = settings.sections.filter(({ kind }) => kind === 'kubelet' || kind === 'proxy');
  const version = sections.length > 0 && programVersion(settings, context);
  if (!version) return;
  const trees = sections.flatMap(({ node }) => treesOfObject(node, node));
  for (const { entry, shape } of trees.filter((tree) => isCheckable(tree, context)).flatMap(placesOf)) {
    if (!entry || !shape?.releases) continue;
    const { added, removed } = shape.releases;
    const isEarly = version.minor < (minorOf(added) ?? 0);
    if (!isEarly && version.minor < (minorOf(removed) ?? Infinity)) continue;
    const change = isEarly ? `added in Kubernetes ${added ?? ''}` : `removed in Kubernetes ${removed ?? ''}`;
    yield {
      at: keyText(entry),
      severity: 'info',
      message: `"${entry.name}" was ${change}, so 1.${version.minor} ignores it.`,
      help: isEarly ? 'Upgrade, or remove the key.' : 'Remove it.',
      related: versionSource(version),
    };
  }
}

/** A line that is indented too little ends the block of a written file, and becomes a key beside `content`. */
function followsYamlContent({ entry, holder }: StrayKey): boolean {
  const content = scalarAt(holder.node, 'content');
  return (
    content !== undefined && content.start < entry.key.start && /^[\w-]+:(?: .*)?\n/m.test(content.value)
  );
}

function explain(stray: StrayKey, tree: KeyedTree): Omit<Finding, 'at'> {
  const { entry, holder, reason } = stray;
  const key = `"${entry.name}"`;
  const holderName = pathOf(holder).slice(-2).join('.') || tree.kind;
  const outcome = readingOf(tree.reader).onUnknownKey;
  const message = `${key} is not a key of ${holderName}, so ${outcome}.`;
  const format = tree.apiVersion ?? tree.kind;
  const inThisVersion =
    format === holderName ? message : `${key} is not a key of ${holderName} in ${format}, so ${outcome}.`;
  switch (reason.is) {
    case 'absent':
      return { message: inThisVersion, help: plainAdvice(reason.advice) };
    case 'leftover':
      return {
        severity: 'info',
        message: `${key} is left over from an earlier API version; kubeadm logs a warning and does the same without it.`,
        help: 'Remove it.',
      };
    case 'other-version':
      return {
        message: inThisVersion,
        help: `It belongs to ${reason.apiVersion}. Remove it, or migrate the whole document.`,
      };
    case 'other-kind':
      return { message: inThisVersion, help: `It is a setting of ${reason.kind}: move it there.` };
    case 'misspelt':
      return {
        message,
        ...(restatesDefault(stray, tree) && harmlessSlip(entry.name)),
        help: renamingHelp(stray, reason.names),
        fixes: () => corrections(stray, reason.names, tree),
      };
    case 'misplaced': {
      const home = reason.home.length > 0 ? `under ${reason.home.join('.')}` : 'at the top level';
      return { message, help: `Check its indentation: a key of that name belongs ${home}.` };
    }
    case 'unknown':
      if (followsYamlContent(stray)) {
        return { message, help: 'If it is a line of the file, indent it as far as the rest of content.' };
      }
      if (isFrozen(tree.apiVersion) || readingOf(tree.reader).strayKeys === 'all') {
        return { message: inThisVersion, help: 'Remove it.' };
      }
      return {
        severity: 'info',
        message: `${key} is not a known key of ${holderName}; unless it is a recent addition, ${outcome}.`,
        help: 'Check it against the reference for the release that you run.',
      };
  }
}

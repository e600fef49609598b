/** What one Terraform module, with the local modules that it calls, says about each file that it uses. */
import { writtenAttribute, fileOfOrigin, type Block } from '../../syntax/hcl/nodes';
import { PLACEHOLDER } from '../../syntax/template/substitution';
import type { Text } from '../../text/text';
import { cached, firstOfEach, isDefined } from '../../util/collections';
import { emptyUsage, type Evaluation, type TerraformUsage } from '../files/evaluation';
import { emptyContents } from '../files/file';
import type { TerraformUse, UserDataHost } from '../files/user-data';
import { hasClash, readTemplate } from '../reading/renderings';
import { addressOf, type ModuleFiles, type TerraformModule } from './module';
import { ModuleRuns, MOST_RUNS, type Outcome, type TargetResult } from './runs';
import type { Found } from './targets';
import { unindentedValueIn } from './unindented';
import { unloadedIn } from './unloaded';

type Known = Outcome & { readonly found: Exclude<Found, { kind: 'unknown' }> };

/** A variable that is only passed on: its caller defines the boot. */
const PASSED_ON = /^(?:base64\w+\()?var\./;

export function usageByFile(
  module: TerraformModule,
  files: ModuleFiles,
): ReadonlyMap<string, TerraformUsage> {
  const usage = new Map<string, TerraformUsage>();
  const of = (path: string): TerraformUsage => cached(usage, path, emptyUsage);
  const { loads, results, problems, exceeded } = new ModuleRuns(module, files);
  if (exceeded) of(exceeded.at.file).exceeded.push(exceeded);
  const calls = firstOfEach(loads, ({ path, call, variables }) =>
    JSON.stringify([path, call.span(), variables]),
  );
  const hasOldProvider = module.blocks.some(pinsOldTemplateProvider);
  for (const load of calls) {
    of(load.path).callers.push({ ...load, isOldLanguage: load.isByProvider && hasOldProvider });
  }
  const unloaded = results
    .flatMap(({ outcomes }) => outcomes)
    .flatMap(({ found, run }) => unloadedIn(found, run));
  for (const problem of [...problems, ...unloaded]) of(problem.at.span().file).problems.push(problem);
  for (const result of results) addResult(result, of);
  return usage;
}

function pinsOldTemplateProvider(block: Block): boolean {
  const isProvider = block.type === 'provider' && block.labels[0] === 'template';
  return isProvider && /^"(?:=|~>)? *[01]\./.test(writtenAttribute(block, 'version'));
}

function addResult(result: TargetResult, of: (path: string) => TerraformUsage): void {
  const { at } = result.target;
  // A called module's own objects, and what it leaves unknown, are listed when that module is read by itself.
  const isOwn = result.calls.length === 0;
  const distinct = firstOfEach(withoutFallbackImages(result.outcomes.filter(isKnown)), ({ found, machine }) =>
    [machine.image.name, machine.serverType, found.value.at.value].join('\n'),
  );
  const evaluations: Evaluation[] = [];
  for (const outcome of distinct) {
    const { found, run } = outcome;
    const evaluation = evaluationOf(outcome, result);
    evaluations.push(evaluation);
    const paths = filesBehind(found.value.at).add(at.file).add(evaluation.call.file);
    for (const path of paths) of(path).evaluations.push(evaluation);
    if (found.kind === 'user-data') {
      for (const use of usesOf(outcome)) of(fileOfOrigin(use.origin)).uses.push(use);
    } else if (found.isBuilt && isOwn && !run.usesDefaults && outcome === distinct[0]) {
      of(at.file).resources.push(...evaluation.contents.resources);
    }
  }
  if (!isOwn) return;
  for (const reason of new Set(reasonsSkipped(result, evaluations))) {
    of(at.file).skipped.push({ at: at.find(/.+/) ?? at, reason });
  }
}

/** Where the user may give an image of their own for the same user-data, the one that the code falls back on proves nothing. */
function withoutFallbackImages(outcomes: readonly Known[]): Known[] {
  const keyOf = ({ found, run }: Known): string => `${run.usesDefaults} ${found.value.at.value}`;
  const isNamed = ({ machine }: Known): boolean => machine.image.name !== undefined;
  const onAnyImage = new Set(outcomes.filter((outcome) => !isNamed(outcome)).map(keyOf));
  return outcomes.filter((outcome) => !isNamed(outcome) || !onAnyImage.has(keyOf(outcome)));
}

function isKnown(outcome: Outcome): outcome is Known {
  return outcome.found.kind !== 'unknown';
}

function shownAddress(block: Block): string {
  return addressOf(block).replace(/^resource\./, '');
}

function reasonsSkipped(
  { target, outcomes, isComplete }: TargetResult,
  evaluations: readonly Evaluation[],
): string[] {
  const address = shownAddress(target.block);
  if (evaluations.length > 0) {
    if (evaluations.every(({ contents }) => contents.skipped.length > 0)) {
      return evaluations.flatMap(({ contents }) => contents.skipped.map(({ reason }) => reason));
    }
    return isComplete ? [] : [`${address} has too many branches; ${MOST_RUNS} combinations were checked`];
  }
  if (target.block.type === 'locals' || target.block.type === 'output') return [];
  return outcomes.flatMap(({ found }) =>
    found.kind === 'unknown' && !PASSED_ON.test(found.value.name)
      ? `${found.name} of ${address} is only known when Terraform runs`
      : [],
  );
}

function evaluationOf({ found, machine, run }: Known, { target, calls }: TargetResult): Evaluation {
  const isUserData = found.kind === 'user-data';
  const isFragment = isUserData && found.isFragment && !found.value.parts;
  const use = {
    origin: '',
    attribute: isUserData ? found.attribute : undefined,
    machine,
    isUnchanged: !isFragment,
    contentType: undefined,
    hasSiblings: isFragment,
  };
  const source = found.value.at;
  const address = [...calls, target.block].map(shownAddress).join('.');
  const host: UserDataHost = {
    address,
    kind: 'expression',
    named: isUserData,
    consumer: isUserData ? found.consumer : undefined,
    terraform: [use],
  };
  const read = readTemplate(
    { source, dialects: PLACEHOLDER.test(source.value) ? ['placeholder'] : [], certain: true },
    host,
  );
  const unindented = read.documents.map(({ document }) => unindentedValueIn(document)).filter(isDefined);
  // What follows from a reported value, or from guesses that do not fit together, is no fault of its own.
  const isSound = unindented.length === 0 && !read.documents.some(hasClash);
  return {
    contents: isSound
      ? { ...read, templates: [] }
      : { ...emptyContents(), skipped: unindented.length > 0 ? [] : read.skipped },
    call: (calls[0] ?? target.block).header,
    address,
    usesDefaults: run.usesDefaults,
    unindented,
    emptyTags: run.emptyTags,
    collectionTags: run.collectionTags,
  };
}

/** For each file or heredoc that is the whole user-data, or a whole part of it. */
function usesOf({ found, machine, run }: Known): TerraformUse[] {
  if (found.kind !== 'user-data') return [];
  const parts = found.value.parts ?? [{ content: found.value, contentType: undefined }];
  return parts.flatMap(({ content, contentType }) => {
    if (content.kind !== 'string' || content.origin === undefined) return [];
    return {
      origin: content.origin,
      attribute: found.attribute,
      // What only a default says of the machine is left to the evaluation that uses it.
      machine: run.usesDefaults ? undefined : machine,
      isUnchanged: !found.isFragment && (contentType?.value ?? 'text/plain') === 'text/plain',
      contentType,
      hasSiblings: found.isFragment || parts.length > 1,
    };
  });
}

/** The files that some of the text is written in. */
function filesBehind(text: Text): Set<string> {
  const reached = new Set([text]);
  for (const { derivation } of reached) {
    if (derivation?.plain) reached.add(derivation.plain);
    for (const { source } of derivation?.pieces() ?? []) reached.add(source);
  }
  return new Set([...reached].map(({ file }) => file));
}

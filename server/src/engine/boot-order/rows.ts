/** Turns the steps of a plan into rows: one for each declared step, and one for each line of shell. */
import { itemAt } from '../../model/boot/command-list';
import type { Effect } from '../../model/boot/effects';
import type { BootPlan } from '../../model/boot/plan';
import { isCommandStep, type Command, type CommandStep, type Step } from '../../model/boot/step';
import type { Node } from '../../syntax/yaml/nodes';
import { get } from '../../syntax/yaml/read';
import { cached, isDefined } from '../../text/collections';
import { reveal } from '../../text/holes';
import { lineEnd, lineStart } from '../../text/lines';
import type { Span } from '../../text/text';

export interface Row {
  /** The first step on it. */
  readonly step: Step;
  readonly text: string;
  readonly depth: number;
  readonly span: Span;
  /** The stretches of the user's files whose findings belong to it. */
  readonly extents: readonly Span[];
  unreadable: string | undefined;
}

const LONGEST_TEXT = 100;
const KUBEADM_SECTIONS = ['clusterConfiguration', 'initConfiguration', 'joinConfiguration'];

export function rowsOf(plan: BootPlan): Row[] {
  const rows = new Set<Row>();
  const rowOfStep = new Map<Step, Row>();
  const linesByRun = new Map<object, Map<number, Row>>();

  function rowOfCommand(step: CommandStep): Row {
    const { script, functionCall, syntax } = step.command;
    const source = script.syntax.text.value;
    const caller = functionCall ?? script.caller;
    const parent = caller && rowOfStep.get(caller);
    // The caller's own line already shows a short `sh -c`.
    if (parent && !functionCall && script.kind === 'inline' && !source.includes('\n')) return parent;
    const lines = cached(linesByRun, functionCall ?? script, () => new Map<number, Row>());
    const start = lineStart(source, syntax.statement.start);
    return cached(lines, start, () => commandRow(step, start, parent ? parent.depth + 1 : 0));
  }

  for (const step of plan.steps) {
    const why = step.effects.find((effect) => effect.type === 'opaque')?.why;
    if (step.command?.syntax.inSubstitution && why === undefined) continue;
    const row = isCommandStep(step) ? rowOfCommand(step) : declaredRow(step, plan);
    row.unreadable ??= why && reveal(why);
    rowOfStep.set(step, row);
    rows.add(row);
  }
  return [...rows];
}

function commandRow(step: CommandStep, start: number, outerDepth: number): Row {
  const { command } = step;
  const { text } = command.script.syntax;
  const statement = text
    .slice(start, lineEnd(text.value, Math.max(command.syntax.statement.end - 1, start)))
    .trim();
  const span = statement.span();
  // All that is inside base64 has one span, so a finding there cannot be given to one line.
  const isEncoded =
    statement.length > 1 && span.end - span.start > 0 && spansAll(statement.slice(0, 1).span(), text.span());
  const previousLine = text.value.slice(lineStart(text.value, Math.max(start - 1, 0)), start);
  const shown = (previousLine.trim() === 'else' ? 'else ' : '') + firstLine(statement.value);
  return {
    step,
    text: shortened(isListForm(command) ? shown.replace(/(?<!\S)'([\w./=:@-]+)'(?!\S)/g, '$1') : shown),
    depth: outerDepth + nestingOf(command, start),
    span,
    extents: isEncoded ? [] : [span],
    unreadable: undefined,
  };
}

function spansAll(part: Span, whole: Span): boolean {
  return part.start === whole.start && part.end === whole.end;
}

function isListForm({ script: { list }, syntax }: Command): boolean {
  return list !== undefined && itemAt(list, syntax.start)?.node.kind === 'sequence';
}

/** How many tests and loops that begin on earlier lines are around a command. */
function nestingOf({ syntax }: Command, start: number): number {
  let depth = 0;
  for (let guard = syntax.guard; guard; guard = guard.outer) {
    if (guard.kind === 'test' && (guard.commands[0]?.start ?? 0) < start) depth++;
  }
  return depth === 0 && syntax.inLoop && syntax.topStatement.start < start ? 1 : depth;
}

/** With the lines that `\`, `|` or `&&` join to it. */
function firstLine(statement: string): string {
  const joined = statement.slice(0, 4 * LONGEST_TEXT).replace(/\s*\\\n\s*|(?<=\||&&)[ \t]*\n\s*/g, ' ');
  return joined.slice(0, lineEnd(joined, 0));
}

function shortened(text: string): string {
  return reveal(text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT - 1)}…` : text);
}

function declaredRow(step: Step, { config }: BootPlan): Row {
  const sections = step.implicit ? KUBEADM_SECTIONS.map((key) => get(config?.spec, key)) : [];
  const described = step.effects.map(describe).filter(isDefined);
  const isUnknown = step.effects.some(({ unknown }) => unknown);
  // A step that stands for keys we cannot see is declared by the whole document.
  const nodes = isUnknown ? [] : [step.node, ...sections].filter(isDefined);
  const joinsLater =
    step.implicit === true && config?.resource?.kind.startsWith('KubeadmControlPlane') === true;
  const text = joinsLater
    ? 'kubeadm init on the first machine, kubeadm join on the others'
    : described.join(', ');
  return {
    step,
    text: shortened(text || '…'),
    depth: 0,
    span: step.at.span(),
    extents: step.effects.some(({ type }) => type === 'opaque') ? [] : nodes.map(extentOf),
    unreadable: isUnknown ? 'it is only known later' : undefined,
  };
}

export function extentOf({ source, start, end }: Node): Span {
  return source.slice(start, end).span();
}

function describe(effect: Effect): string | undefined {
  const known = (name: string | undefined): string => (effect.unknown || name === undefined ? '…' : name);
  switch (effect.type) {
    case 'write':
      return `${effect.append ? 'append to' : 'write'} ${known(effect.path)}`;
    case 'format': {
      const filesystem = effect.filesystem === undefined ? '' : ` as ${effect.filesystem}`;
      return `format ${known(effect.device)}${filesystem}${effect.label === undefined ? '' : `, label ${effect.label}`}`;
    }
    case 'mount':
      return effect.unknown ? 'mount …' : `mount ${effect.device} on ${effect.path}`;
    case 'swap':
      return `turn swap ${effect.on ? 'on' : 'off'}`;
    case 'account':
      return `create the ${effect.kind} ${known(effect.name)}`;
    case 'refresh':
      return 'update the package index';
    case 'install':
      return `install ${known(effect.name)} ${effect.version ?? ''}`.trim();
    case 'kubeadm':
      return `kubeadm ${effect.action}`;
    case 'reboot':
      return 'reboot';
    default:
      return undefined;
  }
}

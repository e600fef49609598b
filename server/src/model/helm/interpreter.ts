/** Runs one template of a chart. What cannot be known prints as a hole, and nothing outside the chart is read. */
import { LIMITS } from '../../facts/limits';
import { parseGoTemplate, type Action, type Block, type Pipeline } from '../../syntax/template/go-parse';
import { TextBuilder } from '../../text/builder';
import { hasHole, isHole } from '../../text/holes';
import type { Text } from '../../text/text';
import { memoize } from '../../util/lazy';
import type { Chart } from './chart';
import { evaluate, nounOf, type Run, type Scope } from './expressions';
import type { Arguments } from './arguments';
import { misplacedOutput } from './indents';
import type { ChartProblem } from './problems';
import { gluedLine, unformattedValue } from './misprints';
import { missedKey, missedObject } from './missed-keys';
import {
  integer,
  isUnset,
  NIL,
  printed,
  sortedMembers,
  string,
  truthOf,
  UNKNOWN,
  weightOf,
  weightOfText,
  type Dict,
  type Value,
} from './values';

const DEEPEST_INCLUDE = 50;
const LONGEST_KEY = 400;
/** Where a template has such a test, a branch that is only guessed may be for another type. */
const TESTS_TYPE = /\b(?:type|kind)(?:Of|Is)/;
const TESTS_PRESENCE = /\b(?:empty|hasKey|len|kindIs|nil)\b|""/;
const MAY_END_LINE = /include|template|tpl|Yaml|indent|Files/;

export class OverBudget extends Error {
  constructor(readonly at: Text) {
    super('The template is over its budget.');
  }
}

/** `every` goes through all branches for the faults that need no rendering, and follows no `include`. */
export type Branches = 'taken' | 'every';

type Jump = 'break' | 'continue' | undefined;

export class Interpreter implements Run {
  readonly problems: ChartProblem[] = [];
  /** The template's own actions that printed something known. */
  readonly filled: Text[] = [];
  /** The keys in or right above the blocks that were skipped for want of a value, which users may be meant to supply. */
  readonly awaitedKeys = new Set<string>();
  /** No branch was guessed, and the chart asks for no value that is missing. */
  isCertain = true;
  /** One of the template's own branches was guessed, so it may hold parts that exclude each other. */
  hasGuessedBranch = false;
  private steps = 0;
  /** The start of the template's last line of output. Empty where that is unknown. */
  private line = '';
  /** How many branches were guessed, and how many of those are still open. */
  private guesses = 0;
  private openGuesses = 0;
  private readonly callers: Text[] = [];

  constructor(
    private readonly chart: Chart,
    private readonly source: Text,
    private readonly branches: Branches,
  ) {}

  render(body: readonly Action[], dot: Value, origin: Text = this.source): Text {
    const output = new TextBuilder(origin);
    this.list(body, { dot, variables: [{ name: '$', value: dot }] }, output);
    return output.build();
  }

  spend(steps: number, at: Text): void {
    this.steps += steps;
    if (this.steps > LIMITS.evaluationSteps) throw new OverBudget(this.callers[0] ?? at);
  }

  fail(at: Text, cause: string, always?: 'always', mistake?: string): void {
    const isReached = this.isSurelyReached();
    if (isReached || (always && this.branches === 'every')) this.addFailure(at, cause, isReached, mistake);
  }

  miss(dict: Dict, name: Text, further: Text | undefined): void {
    if (dict.isRoot && this.branches === 'taken' && this.callers.length === 0) {
      this.problems.push(...missedObject(dict, name, this.source, this.chart));
    }
    const missed = missedKey(dict, name.value, this.chart);
    if (!missed) return;
    if (missed.meant && this.callers.length === 0) {
      this.problems.push({ kind: 'near-miss', at: name, meant: missed.meant });
    } else if (further && this.isSurelyReached()) {
      // Not certain, since whoever installs the chart may pass it.
      const lack = `the values have no ${name.value}`;
      this.addFailure(name, `${lack} to read ${further.value} from`, false, lack);
    }
  }

  callBuiltIn(name: string, args: Arguments): Value | undefined {
    switch (name) {
      case 'include':
        if (args.all.length === 2) return this.include(args.text(0), args.value(1), args.at);
        this.fail(args.at, `include takes a name and a context, and is given ${args.all.length}`, 'always');
        return UNKNOWN;
      case 'tpl': {
        const parsed = args.text(0).literal === undefined ? undefined : parseGoTemplate(args.text(0));
        return parsed && !parsed.error ? this.nested(parsed.body, args.value(1), args.at) : UNKNOWN;
      }
      case 'required':
      case 'fail':
        if (name === 'required' && !isUnset(args.value(1))) return args.value(1);
        this.isCertain = false;
        return UNKNOWN;
      case 'Files.Get': {
        const text = this.chart.file(args.literal(0) ?? '');
        return text ? string(text) : UNKNOWN;
      }
      default:
        return undefined;
    }
  }

  private isSurelyReached(): boolean {
    return this.branches === 'taken' && this.isCertain;
  }

  /** A failure in a named template is reported at the outermost `include`. */
  private addFailure(at: Text, cause: string, isCertain: boolean, mistake: string | undefined): void {
    const [caller] = this.callers;
    this.problems.push({ kind: 'failure', at: caller ?? at, inner: caller && at, cause, mistake, isCertain });
  }

  private include(name: Text, dot: Value, at: Text): Value {
    // A name with a slash is that of a whole file.
    const body =
      name.literal === undefined || name.value.includes('/') ? undefined : this.chart.definition(name.value);
    if (body === 'missing') {
      this.fail(at, `the chart defines no template "${name.value}"`, 'always', 'lost helpers');
    }
    return body && body !== 'missing' ? this.nested(body, dot, at) : UNKNOWN;
  }

  private nested(body: readonly Action[], dot: Value, at: Text): Value {
    if (this.branches === 'every' || this.callers.length >= DEEPEST_INCLUDE) return UNKNOWN;
    const { guesses } = this;
    this.callers.push(at);
    const text = this.render(body, dot, at);
    this.callers.pop();
    return this.guesses === guesses ? string(text) : UNKNOWN;
  }

  private list(actions: readonly Action[], outer: Scope, output: TextBuilder): Jump {
    const declared = outer.variables.length;
    let jump: Jump;
    for (const action of actions) if ((jump = this.action(action, outer, output))) break;
    outer.variables.length = declared;
    return jump;
  }

  private action(action: Action, scope: Scope, output: TextBuilder): Jump {
    const { at } = action;
    this.spend(1 + (action.kind === 'text' ? weightOfText(at) : 0), at);
    switch (action.kind) {
      case 'break':
      case 'continue':
        return this.branches === 'taken' && this.openGuesses === 0 ? action.kind : undefined;
      case 'text':
        output.copy(at);
        if (this.callers.length > 0) return undefined;
        if (this.branches === 'taken') this.problems.push(...gluedLine(this.source, at, this.line));
        this.extendLine(at.value);
        return undefined;
      case 'template':
        this.print(
          this.include(action.name, action.pipeline ? evaluate(action.pipeline, scope, this) : NIL, at),
          at,
          output,
        );
        return undefined;
      case 'print': {
        const value = evaluate(action.pipeline, scope, this);
        if (action.pipeline.variables.length > 0) this.bind(action.pipeline, [value], scope);
        else this.print(value, at, output);
        return undefined;
      }
      default:
        return this.block(action, { ...scope, variables: [...scope.variables] }, output);
    }
  }

  private print(value: Value, at: Text, output: TextBuilder): void {
    this.spend(weightOf(value), at);
    const text = printed(value, at);
    output.fill(text, at);
    if (this.callers.length > 0) return;
    if (!isHole(text.value.replace(/[\s"']/g, ''))) this.filled.push(at);
    this.problems.push(
      ...misplacedOutput(this.source, at, text),
      ...(this.openGuesses > 0 && TESTS_TYPE.test(this.source.value)
        ? []
        : unformattedValue(this.source, at, value)),
    );
    this.extendLine(hasHole(text.value) && MAY_END_LINE.test(at.value) ? '\n' : text.value);
  }

  private extendLine(output: string): void {
    const start = output.lastIndexOf('\n') + 1;
    this.line = ((start > 0 ? '' : this.line) + output.slice(start)).slice(0, LONGEST_KEY);
  }

  private bind({ variables, assigns }: Pipeline, values: readonly Value[], scope: Scope): void {
    variables.forEach((name, index) => {
      const value = values.at(index - variables.length) ?? UNKNOWN;
      const earlier = assigns ? scope.variables.findLast((variable) => variable.name === name) : undefined;
      if (!earlier) scope.variables.push({ name, value });
      else earlier.value = this.openGuesses > 0 || this.branches === 'every' ? UNKNOWN : value;
    });
  }

  private block(block: Block, scope: Scope, output: TextBuilder): Jump {
    const { kind, pipeline, body, otherwise } = block;
    const subject = evaluate(pipeline, scope, this);
    const holds = truthOf(subject);
    const enter = (key: Value, dot: Value): Jump => {
      const movedBy = kind === 'if' ? scope.movedBy : this.moverOf(block);
      const inner = { dot: kind === 'if' ? scope.dot : dot, variables: [...scope.variables], movedBy };
      this.spend(1, block.at);
      this.bind(pipeline, [key, dot], inner);
      return this.list(body, inner, output);
    };
    const isEvery = this.branches === 'every';
    let jump: Jump;
    if (holds === undefined || (!holds && isEvery)) this.guess(() => enter(UNKNOWN, UNKNOWN));
    else if (holds && kind !== 'range') jump = enter(NIL, subject);
    else if (holds) this.turnsOf(subject, block.at).some(([key, item]) => enter(key, item) === 'break');
    if (holds !== false && !isEvery) return jump;
    if (!isEvery && (subject.kind !== 'boolean' || TESTS_PRESENCE.test(block.at.value))) {
      const holder = /[\w-]+(?=:\s*$)/.exec(this.line) ?? [];
      for (const key of [...holder, ...keysIn(block)]) this.awaitedKeys.add(key);
    }
    this.bind(pipeline, [UNKNOWN, subject], scope);
    return this.list(otherwise, scope, output);
  }

  /** An unknown condition counts as true, as it does where templates are masked. */
  private guess(enter: () => void): void {
    this.isCertain = false;
    this.hasGuessedBranch ||= this.callers.length === 0;
    this.guesses++;
    this.openGuesses++;
    enter();
    this.openGuesses--;
  }

  private turnsOf(subject: Value, at: Text): [Value, Value][] {
    if (subject.kind === 'list') return subject.items.map((item, index) => [integer(index, at), item]);
    if (subject.kind === 'dict') return sortedMembers(subject).map(({ key, value }) => [string(key), value]);
    if (subject.kind !== 'number') this.fail(at, `range cannot go through ${nounOf(subject)}`);
    this.isCertain = false;
    return [[UNKNOWN, UNKNOWN]];
  }

  /** Some charts put the root's objects into the dot themselves. */
  private moverOf({ kind, pipeline: { commands }, at }: Block): string | undefined {
    const isOverValues = commands.length === 1 && /^\$?\.Values\./.test(commands[0]?.[0].at.value ?? '');
    const isOwn = at.file === this.source.file && !/\b(?:set|[mM]erge\w*) +[.$]/.test(this.source.value);
    return isOverValues && isOwn ? kind : undefined;
  }
}

const keysIn = memoize(({ body }: Block): string[] =>
  body.flatMap((action) => {
    if (action.kind === 'text') return action.at.value.match(/\b\w+(?=:)/g) ?? [];
    return 'body' in action ? keysIn(action) : [];
  }),
);

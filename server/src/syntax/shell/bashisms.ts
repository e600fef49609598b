/** Finds what bash understands and dash does not. */
import { forEachChild } from 'unbash';
import type * as Bash from 'unbash';
import type { BashismKind } from '../../facts/bashisms';
import type { Text } from '../../text/text';

export interface Bashism {
  readonly kind: BashismKind;
  readonly at: Text;
  /** The file of `source` or of a redirection, as written. */
  readonly operand?: Text | undefined;
}

interface Place {
  readonly pos: number;
  readonly end: number;
}

const BUILTINS = ['pushd', 'popd', 'declare', 'typeset', 'shopt', 'let', 'mapfile', 'readarray', 'disown'];
const INSPECTED = new Set([...BUILTINS, 'exec', 'source', 'echo', 'set', '[', 'test']);
/** A list or a range. `key={a,b}` and JSON are meant to reach the program as they are, which dash does. */
const BRACES = /^\{(?:[^":]*,[^":]*|-?\w+\.\.-?\w+(?:\.\.-?\d+)?)\}$/;
/** In the words, assignments and redirections of a command. */
const MAY_HOLD_BASHISM = /[$`({&<]|[\]+]=/;

export function findBashisms(text: Text, script: Bash.ParsedScript): Bashism[] {
  const search = new Search(text);
  try {
    search.visit(script);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  return search.found;
}

class Search {
  readonly found: Bashism[] = [];
  private hasLeftForBash = false;

  constructor(private readonly text: Text) {}

  visit(node: Bash.SyntaxNode): void {
    // A script with a source of its own has offsets of its own.
    if (this.hasLeftForBash || (node.type === 'Script' && node.source !== undefined)) return;
    if (node.type === 'Word' && !/[$`(]/.test(node.text)) return;
    if (node.type === 'Command' && this.isPlain(node)) return;
    this.inspect(node);
    const isBashOnly = this.asksForBash(node);
    const firstInside = this.found.length;
    forEachChild(node, (child) => this.visit(child));
    if (isBashOnly) this.found.length = firstInside;
  }

  /** As most commands are, so their words need not be looked at. */
  private isPlain({ name, pos, end }: Bash.Command): boolean {
    return !INSPECTED.has(name?.value ?? '') && !MAY_HOLD_BASHISM.test(this.text.value.slice(pos, end));
  }

  /** Code that first checks whether this shell can run it. */
  private asksForBash(node: Bash.SyntaxNode): boolean {
    if (node.type !== 'If' && node.type !== 'AndOr') return false;
    const test = node.type === 'If' ? node.clause : node.commands[0];
    return test !== undefined && /\$\{?BASH|^\(\s*set -o pipefail\s*\)/.test(this.slice(test).value);
  }

  private inspect(node: Bash.SyntaxNode): void {
    switch (node.type) {
      case 'Command':
        return this.command(node);
      case 'Assignment':
        if (node.value.type === 'ArrayValue' || node.index) return this.addUpTo('array', node, /=\(?/);
        return node.append ? this.addUpTo('append', node, /=/) : undefined;
      case 'ParameterExpansion':
        return this.parameter(node);
      case 'Redirect':
        return this.redirect(node);
      case 'HereString':
        return this.addMatch('here-string', node, '<<<');
      case 'ProcessSubstitution':
        return this.addUpTo('process-substitution', node, /\(/);
      case 'Pipeline':
        return this.pipeline(node);
      case 'Function':
        if (node.pos === node.name.pos && /[-.:]/.test(node.name.value)) this.add('function-name', node.name);
        return this.addMatch('function-keyword', { pos: node.pos, end: node.name.pos }, 'function');
      case 'ArithmeticFor':
        return this.addUpTo('arithmetic-for', node, /\(\(/);
      case 'ArithmeticCommand':
        return this.addUpTo('arithmetic-command', node, /\(\(/);
      case 'TestCommand':
        return this.addUpTo('double-bracket', node, /\[\[/);
      case 'For':
        return node.wordlist?.forEach((word) => this.braces(word));
      case 'AnsiCQuoted':
        return this.add('ansi-quotes', node);
      default:
        return;
    }
  }

  private command({ name, args }: Bash.Command): void {
    if (!name) return;
    const words = args.filter((argument) => argument.type === 'Word');
    const [first] = words;
    if (name.value === 'exec' && /(?:^|\/)bash$/.test(first?.value ?? '')) this.hasLeftForBash = true;
    if (BUILTINS.includes(name.value)) this.add('builtin', name);
    if (name.value === 'source' && first && !first.text.startsWith('<(')) this.add('source', name, first);
    if (name.value === 'echo' && first && /^-n?en?$/.test(first.value)) this.add('echo-escapes', first);
    // curl expands a list in an address by itself. It may follow sudo or env.
    const expandsLists = name.value === 'curl' || first?.value === 'curl';
    for (const word of words) {
      if (name.value === 'set' && word.value === 'pipefail') this.add('pipefail', word);
      if ((name.value === '[' || name.value === 'test') && word.value === '==') {
        this.add('double-equals', word);
      }
      if (!expandsLists || !word.text.includes(',')) this.braces(word);
    }
  }

  private braces(word: Bash.Word): void {
    if (!word.text.includes('{') || word.text.includes('={')) return;
    const part = word.parts?.find(({ type, text }) => type === 'BraceExpansion' && BRACES.test(text));
    if (part) this.add('brace-expansion', part);
  }

  private parameter(node: Bash.ParameterExpansionPart): void {
    const { index, operation } = node;
    if (index) this.add('array-element', node);
    else if (/^\$\{!\w/.test(node.text)) this.add('indirection', node);
    else if (operation?.type === 'Replace') this.add('replacement', node);
    else if (operation?.type === 'CaseModification') this.add('case-change', node);
    // `${AWS::Region}` is CloudFormation's.
    else if (operation?.type === 'Slice' && !/::[A-Z]/.test(node.text)) this.add('substring', node);
  }

  private redirect({ operator, descriptor, target, pos }: Bash.Redirect): void {
    if (!target) return;
    const at = { pos, end: pos + operator.length };
    if (operator === '&>' || operator === '&>>') this.add('redirect-both', at, target);
    if (operator === '>&' && !descriptor && target.value.includes('/')) {
      this.add('duplicate-to-file', at, target);
    }
  }

  private pipeline({ commands, operators }: Bash.Pipeline): void {
    commands.forEach((command, index) => {
      const next = commands[index + 1];
      if (next && operators[index] === '|&') {
        this.addMatch('pipe-both', { pos: command.end, end: next.pos }, '|&');
      }
    });
  }

  private add(kind: BashismKind, place: Place, operand?: Place): void {
    this.found.push({ kind, at: this.slice(place), operand: operand && this.slice(operand) });
  }

  private addMatch(kind: BashismKind, within: Place, wanted: string): void {
    const at = this.slice(within).find(wanted);
    if (at) this.found.push({ kind, at });
  }

  /** Marks the start of a construct, through the first match of `last`. */
  private addUpTo(kind: BashismKind, place: Place, last: RegExp): void {
    const match = last.exec(this.slice(place).value);
    if (match) this.add(kind, { pos: place.pos, end: place.pos + match.index + match[0].length });
  }

  private slice({ pos, end }: Place): Text {
    return this.text.slice(pos, end);
  }
}

import type { SingleQuotedPart, WordPart } from 'unbash';
import { rewrite, TextBuilder } from '../../text/builder';
import { escaping, readOnly } from '../../text/encoders';
import { conceal, hasHole } from '../../text/holes';
import type { Encoder, Text } from '../../text/text';
import type { Expansion, Variables, Word } from './types';

export type Quoting = 'none' | 'double' | 'heredoc' | 'quoted-heredoc';

export interface WordSyntax {
  readonly pos: number;
  readonly end: number;
  readonly parts?: readonly WordPart[] | undefined;
}

const ESCAPES: Record<Quoting, { pattern: RegExp; encoder: Encoder }> = {
  none: {
    pattern: /\\[^]/g,
    encoder: escaping((insert) => (/^[\w@%+=:,./-]*$/.test(insert) ? insert : undefined)),
  },
  double: { pattern: /\\["$`\\\n]/g, encoder: escaping((insert) => insert.replace(/["$`\\]/g, '\\$&')) },
  heredoc: { pattern: /\\[$`\\\n]/g, encoder: escaping((insert) => insert.replace(/[$`\\]/g, '\\$&')) },
  'quoted-heredoc': { pattern: /(?!)/g, encoder: (edits) => edits },
};

const SINGLE_QUOTED = escaping((insert) => insert.replaceAll("'", String.raw`'\''`));
const NO_VARIABLES: Variables = () => undefined;

export class ShellWord implements Word {
  readonly value: string;
  readonly literal: string | undefined;
  private readonly mayExpand: boolean;
  private decoded: Text | undefined;

  constructor(
    private readonly script: Text,
    private readonly syntax: WordSyntax,
    private readonly quoting: Quoting = 'none',
    variables: Variables = NO_VARIABLES,
  ) {
    const written = script.value.slice(syntax.pos, syntax.end);
    // Most words are simple, and are never pointed at: their map is made only when it is asked for.
    const simple = simpleValue(written, quoting);
    this.decoded = simple === undefined ? this.decode(variables) : undefined;
    this.value = simple ?? this.text.value;
    this.literal = hasHole(this.value) ? undefined : this.value;
    this.mayExpand = simple === undefined && written.includes('$');
  }

  get source(): Text {
    return this.script.slice(this.syntax.pos, this.syntax.end);
  }

  get text(): Text {
    return (this.decoded ??= this.decode(NO_VARIABLES));
  }

  get expansions(): Expansion[] {
    if (!this.mayExpand) return [];
    const parts = this.parts().flatMap<WordPart>((part) =>
      part.type === 'DoubleQuoted' ? part.parts : [part],
    );
    return parts.flatMap((part) => {
      const at = this.script.slice(part.pos, part.end);
      if (part.type === 'SimpleExpansion')
        return { name: part.text.slice(1), at, hasDefault: false, assigns: false };
      if (part.type !== 'ParameterExpansion') return [];
      const fallback = part.operation?.type === 'Default' ? part.operation.operator : undefined;
      return {
        name: part.parameter,
        at,
        hasDefault: fallback !== undefined,
        assigns: fallback?.endsWith('=') === true,
      };
    });
  }

  resolve(variables: Variables): Word {
    const knowsAny = hasHole(this.value) && this.expansions.some(({ name }) => variables(name) !== undefined);
    return knowsAny ? new ShellWord(this.script, this.syntax, this.quoting, variables) : this;
  }

  private parts(): readonly WordPart[] {
    return this.quoting === 'quoted-heredoc' ? [] : (this.syntax.parts ?? []);
  }

  private decode(variables: Variables): Text {
    const parts = this.parts();
    if (parts.length === 0) return this.unescape(this.syntax, this.quoting);
    const [only] = parts;
    if (parts.length === 1 && only?.type === 'SingleQuoted') return this.singleQuoted(only);
    const builder = new TextBuilder(this.source);
    this.addParts(builder, parts, this.quoting, variables);
    return builder.build();
  }

  private addParts(
    builder: TextBuilder,
    parts: readonly WordPart[],
    quoting: Quoting,
    variables: Variables,
  ): void {
    const { script } = this;
    for (const part of parts) {
      switch (part.type) {
        case 'DoubleQuoted':
        case 'LocaleString':
          this.addParts(builder, part.parts, 'double', variables);
          break;
        case 'SingleQuoted':
          builder.copy(this.singleQuoted(part));
          break;
        case 'AnsiCQuoted':
          builder.substitute(part.value, script.slice(part.pos, part.end, readOnly));
          break;
        case 'Literal':
        case 'Glob':
        case 'ExtendedGlob':
        case 'BraceExpansion':
          builder.copy(this.unescape(part, quoting));
          break;
        default:
          builder.substitute(expand(part, variables), script.slice(part.pos, part.end, readOnly));
      }
    }
  }

  private singleQuoted({ pos, value }: SingleQuotedPart): Text {
    return this.script.slice(pos + 1, pos + 1 + value.length, SINGLE_QUOTED);
  }

  private unescape({ pos, end }: WordSyntax, quoting: Quoting): Text {
    const { pattern, encoder } = ESCAPES[quoting];
    const written = this.script.slice(pos, end, encoder);
    if (!written.value.includes('\\')) return written;
    return rewrite(written, pattern, ([escape]) => (escape === '\\\n' ? '' : escape.slice(1)));
  }
}

function simpleValue(written: string, quoting: Quoting): string | undefined {
  if (!/["'$`\\(]/.test(written)) return written;
  return quoting === 'none' && /^(?:'[^']*'|"[^"$`\\]*")$/.test(written) ? written.slice(1, -1) : undefined;
}

/** The words that a variable with this value gives where it is used without quotes. */
export function splitWords({ text }: Word): Word[] {
  return [...text.value.matchAll(/\S+/g)].map(
    ({ index, 0: field }) => new ShellWord(text, { pos: index, end: index + field.length }, 'quoted-heredoc'),
  );
}

function expand(part: WordPart, variables: Variables): string {
  const name = /^\$(?:(\w+)|\{(\w+)\})$/.exec(part.text);
  return variables(name?.[1] ?? name?.[2] ?? '') ?? conceal(part.text);
}

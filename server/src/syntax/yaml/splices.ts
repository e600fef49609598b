import { TextBuilder } from '../../text/builder';
import { hasHole, isHole } from '../../text/holes';
import type { Text } from '../../text/text';
import { outline, type OutlineLine } from './outline';

interface OpenCollection {
  readonly kind: 'mapping' | 'sequence';
  readonly column: number;
}

/**
 * A line that is only a hole may print list items, keys or text. This rewrites it as YAML that says so:
 * an unknown item, an unknown key, an unknown value, or unknown text in the block scalar around it.
 */
export function fitSplices(source: Text): Text {
  if (!hasHole(source.value)) return source;
  const lines = outline(source.value, isHole);
  const following = nextRealLines(lines);
  const output = new TextBuilder(source);
  const context = new Context();
  let copied = 0;
  lines.forEach((line, index) => {
    if (!isHole(line.content)) return context.read(line);
    const replacement = context.fit(line, following[index]).join('\n');
    if (replacement === source.value.slice(line.start, line.end)) return;
    output.copy(source, copied, line.start).substitute(replacement, source, line.start, line.end);
    copied = line.end;
  });
  return copied === 0 ? source : output.copy(source, copied).build();
}

function nextRealLines(lines: readonly OutlineLine[]): (OutlineLine | undefined)[] {
  let next: OutlineLine | undefined;
  return lines
    .toReversed()
    .map((line) => {
      const found = next;
      if (isDocumentMarker(line)) next = undefined;
      else if (!line.isEmpty && !isHole(line.content)) next = line;
      return found;
    })
    .reverse();
}

function isDocumentMarker(line: OutlineLine): boolean {
  return line.indent === 0 && /^(?:---|\.\.\.)(?:\s|$)/.test(line.content);
}

/** The collections that are open at a line. */
class Context {
  private open: OpenCollection[] = [];
  /** The last line was `key:` or `-`, and its value is still to come. */
  private awaitsValue = false;
  /** Inside a block scalar; `indent` is known once it has a line. */
  private block: { indent?: number } | undefined;
  private flowDepth = 0;

  read(line: OutlineLine): void {
    if (line.isEmpty) return;
    if (line.inBlockScalar) {
      this.block = { indent: this.block?.indent ?? line.indent };
    } else if (isDocumentMarker(line)) {
      this.open = [];
      this.block = undefined;
      this.awaitsValue = false;
      this.flowDepth = 0;
    } else if (this.flowDepth > 0) {
      this.flowDepth += bracketBalance(line.content);
    } else {
      this.enter(line);
    }
  }

  fit(line: OutlineLine, next: OutlineLine | undefined): string[] {
    const hole = line.content;
    const inner = (this.open.at(-1)?.column ?? -2) + 2;
    if (this.flowDepth > 0) {
      return [`${indented(inner, hole)}${next && /^[,\]}]/.test(next.content) ? '' : ','}`];
    }
    if (this.block) return this.fitInBlockScalar(line, next, this.block, inner);
    if (this.awaitsValue && !this.startsChild(next)) {
      this.awaitsValue = false;
      const isSibling = line.indent > 0 && line.indent < inner - 2;
      if (!isSibling) return [indented(Math.max(line.indent, inner), hole)];
    }
    if (next && (this.awaitsValue || this.open.length === 0)) {
      if (next.dashes.length === 0 && !next.key) return [indented(next.indent, hole)];
      return [member({ kind: next.dashes.length > 0 ? 'sequence' : 'mapping', column: next.indent }, hole)];
    }
    return this.extendCollections(line, next);
  }

  private enter(line: OutlineLine): void {
    const startsItem = line.dashes.length > 0;
    if (startsItem || line.key) {
      const continued = this.open.filter(
        ({ kind, column }) =>
          column < line.indent || (column === line.indent && kind === 'mapping' && startsItem),
      );
      this.open = [...continued, ...line.dashes.map((column) => ({ kind: 'sequence' as const, column }))];
      if (line.key) this.open.push({ kind: 'mapping', column: line.key.column });
    }
    this.awaitsValue = line.value === '';
    this.block = line.opensBlockScalar ? {} : undefined;
    this.flowDepth = /^[[{]/.test(line.value) ? bracketBalance(line.value) : 0;
  }

  private fitInBlockScalar(
    line: OutlineLine,
    next: OutlineLine | undefined,
    block: { indent?: number },
    inner: number,
  ): string[] {
    const continues = next?.inBlockScalar === true;
    const belongs = continues || line.inBlockScalar || block.indent === undefined;
    block.indent ??= continues ? next.indent : Math.max(line.indent, inner);
    const asText = indented(Math.max(line.indent, block.indent), line.content);
    if (belongs) return [asText];
    this.block = undefined;
    // At the margin it may be the scalar's last lines or what comes after it.
    return [...(line.indent === 0 ? [asText] : []), ...this.extendCollections(line, next)];
  }

  private startsChild(next: OutlineLine | undefined): boolean {
    const parent = this.open.at(-1);
    if (!next || !parent) return false;
    const isUnindentedList = parent.kind === 'mapping' && next.dashes.length > 0;
    return next.indent > parent.column || (next.indent === parent.column && isUnindentedList);
  }

  /** Adds an unknown member to each collection that the splice could continue, innermost first. */
  private extendCollections(line: OutlineLine, next: OutlineLine | undefined): string[] {
    const floor = next?.indent ?? 0;
    if (next && !next.key && next.dashes.length === 0) return [indented(floor, line.content)];
    const reachable = this.open.filter(
      ({ kind, column }) =>
        column > floor || (column === floor && (kind === 'sequence' || !next?.dashes.length)),
    );
    const aligned = line.indent > 0 ? reachable.filter(({ column }) => column === line.indent) : [];
    const extended = aligned.length > 0 ? aligned : reachable;
    const outermost = extended[0];
    if (outermost) this.open = this.open.slice(0, this.open.indexOf(outermost) + 1);
    return extended.map((collection) => member(collection, line.content)).reverse();
  }
}

/** Keys are limited in length, and any part of a hole is a hole. */
const KEY_LENGTH = 200;

function member({ kind, column }: OpenCollection, hole: string): string {
  return indented(column, kind === 'sequence' ? `- ${hole}` : `${hole.slice(0, KEY_LENGTH)}: ${hole}`);
}

function indented(column: number, text: string): string {
  return ' '.repeat(column) + text;
}

function bracketBalance(text: string): number {
  const unquoted = text.replace(/"[^"]*"|'[^']*'/g, '');
  return (unquoted.match(/[[{]/g)?.length ?? 0) - (unquoted.match(/[\]}]/g)?.length ?? 0);
}

/** One mistake gives one finding. */
import { RULES } from '../rules/index';
import { partitionPoint } from '../util/collections';
import type { FixableFinding } from './placing';

/** How many earlier findings may still reach over a later one. */
const OVERLAP_WINDOW = 20;

const yieldsTo = new Map(RULES.map((rule) => [rule.id, rule.yieldsTo]));

export function withoutYielded(sorted: readonly FixableFinding[]): FixableFinding[] {
  return sorted.filter((finding, index) => {
    const winners = yieldsTo.get(finding.rule);
    if (!winners) return true;
    const { start, end } = finding.span;
    const last = partitionPoint(sorted, ({ span }) => span.start < Math.max(end, start + 1));
    const wins = ({ rule }: FixableFinding): boolean =>
      winners === 'any' ? yieldsTo.get(rule) !== 'any' : winners.includes(rule);
    return !sorted
      .slice(Math.max(index - OVERLAP_WINDOW, 0), last)
      .some((other) => wins(other) && (other.span.end > start || other.span.start === start));
  });
}

/** For the findings that are shown, since one that is ignored must hide nothing. Of two that garble each other, the first stays. */
export function withoutGarbled(sorted: readonly FixableFinding[]): FixableFinding[] {
  const kept = new Set(sorted);
  const indexAt = (offset: number): number => partitionPoint(sorted, ({ span }) => span.start < offset);
  for (const cause of sorted) {
    const { garbles, span } = cause;
    if (garbles?.file !== span.file || !kept.has(cause)) continue;
    for (const other of sorted.slice(indexAt(garbles.start), indexAt(garbles.end))) {
      if (other !== cause) kept.delete(other);
    }
  }
  return [...kept];
}

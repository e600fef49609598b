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

/** To ignore a mistake is to ignore what follows from it. Of two findings that garble each other, the first stays. */
export function withoutGarbled(
  sorted: readonly FixableFinding[],
  ignored: readonly FixableFinding[],
): FixableFinding[] {
  const hidden = new Set<FixableFinding>();
  const indexAt = (offset: number): number => partitionPoint(sorted, ({ span }) => span.start < offset);
  for (const cause of [...ignored, ...sorted]) {
    const { garbles, span } = cause;
    if (garbles?.file !== span.file || hidden.has(cause)) continue;
    for (const other of sorted.slice(indexAt(garbles.start), indexAt(garbles.end))) {
      if (other !== cause) hidden.add(other);
    }
  }
  return sorted.filter((finding) => !hidden.has(finding));
}

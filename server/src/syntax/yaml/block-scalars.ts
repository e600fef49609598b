import type { Extent } from './nodes';

/** Finds a block scalar's `|` or `>` from the start of its text, and trims blank lines from its end. */
export function blockScalarExtent(
  source: string,
  searchFrom: number,
  bodyStart: number,
  bodyEnd: number,
): Extent {
  const lead = source.slice(searchFrom, bodyStart).replace(/#.*/g, (comment) => ' '.repeat(comment.length));
  const header = /[|>][-+\d]*(?=\s*$)/.exec(lead);
  const start = searchFrom + (header?.index ?? 0);
  const body = source.slice(bodyStart, bodyEnd);
  const lastVisible = body.trimEnd().length;
  if (lastVisible === 0) return { start, end: start + (header?.[0].length ?? 0) };
  const lastLineEnd = body.indexOf('\n', lastVisible);
  return { start, end: bodyStart + (lastLineEnd < 0 ? body.length : lastLineEnd) };
}

import type { Range } from '../../text/lines';

const WIDTH = 120;
const LEAD = 40;
const WIDE =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}\u3000-\u303f\uff01-\uff60]/gu;

export interface Excerpt {
  readonly text: string;
  /** Carets under the range, with the spaces before them. */
  readonly marker: string;
}

/** A long line is cut down to the part around the range. */
export function excerptOf(line: string, { start, end }: Range): Excerpt {
  const from = start.column - 1;
  const to = end.line === start.line ? end.column - 1 : line.length;
  const first = line.length > WIDTH && to > WIDTH ? Math.max(from - LEAD, 0) : 0;
  const last = first + WIDTH;
  const before = (first > 0 ? '…' : '') + line.slice(first, from).replace(/^\ufeff/, '');
  const marked = line.slice(from, Math.min(to, last));
  const after = line.slice(from + marked.length, last) + (line.length > last ? '…' : '');
  return {
    text: (before + marked + after).trimEnd(),
    marker: ' '.repeat(cellsOf(before)) + '^'.repeat(Math.max(cellsOf(marked), 1)),
  };
}

/** How many cells of a terminal the text takes. */
function cellsOf(text: string): number {
  if (!/[^ -~]/.test(text)) return text.length;
  return text
    .replace(WIDE, '  ')
    .replace(/\p{Mark}/gu, '')
    .replace(/./gsu, ' ').length;
}

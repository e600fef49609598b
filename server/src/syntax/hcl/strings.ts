/** Terraform's two kinds of string: quoted, and heredocs. */
import { rewrite } from '../../text/builder';
import { indenting } from '../../text/encoders';
import { lineEnd } from '../../text/lines';
import type { Text } from '../../text/text';
import { endOfInterpolation } from '../template/terraform';

export function endOfString(source: string, opening: number): number {
  for (let at = opening + 1; at < source.length; at++) {
    if (source[at] === '"') return at + 1;
    if (source[at] === '\n') return at;
    if (source[at] === '\\') at++;
    else if (source.startsWith('$${', at)) at += 2;
    else if (source.startsWith('${', at)) at = (endOfInterpolation(source, at) ?? lineEnd(source, at)) - 1;
  }
  return source.length;
}

export function readHeredoc(
  source: Text,
  start: number,
  terminator: string,
  strips: boolean,
): { body: Text; end: number } {
  const closing = new RegExp(String.raw`^[ \t]*${terminator}[ \t]*$`, 'gm');
  closing.lastIndex = start;
  const match = closing.exec(source.value);
  const raw = source.slice(start, match?.index);
  return { body: strips ? dedent(raw) : raw, end: match ? closing.lastIndex : source.length };
}

function dedent(raw: Text): Text {
  let shortest: string | undefined;
  for (const [indent] of raw.value.matchAll(/^[ \t]*(?=\S)(?!%\{)/gm)) {
    if (shortest === undefined || indent.length < shortest.length) shortest = indent;
  }
  if (!shortest) return raw;
  return rewrite(
    raw,
    new RegExp(String.raw`^[ \t]{1,${shortest.length}}`, 'gm'),
    () => '',
    indenting(shortest),
  );
}

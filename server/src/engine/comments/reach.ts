/** Which lines an ignore comment covers. It goes by layout, which YAML, shell and Terraform have in common. */
import type { Extent } from '../../syntax/yaml/nodes';
import { indentOf, lineEnd, lineStart } from '../../text/lines';

/** Blank lines, comments and template directives neither begin nor end a node. */
const TRANSPARENT = /^\s*(?:$|#|\{[%#]|%\{|\{\{-?\s*(?:if|else|end|range|with|\/\*)(?![\w.]).*\}\}\s*$)/;
const OPENS_BLOCK_SCALAR = /[:-]\s+(?:[&!]\S*\s+)*[|>][-+\d]{0,2}\s*$/;
const HEREDOC = /(?<!<)<<[-~]?\s*\\?["']?([A-Za-z_][\w-]*)/;
const CONTINUES = /(?:\\|&&|\|\||[^\s:-]\s*\|)\s*$/;

/** For the comment that starts at `offset`. */
export function reachOf(text: string, offset: number): Extent {
  const start = lineStart(text, offset);
  const before = text.slice(start, offset);
  if (before.trim() === '') return nodeAfter(text, lineEnd(text, offset) + 1);
  const opensMore = OPENS_BLOCK_SCALAR.test(before) || HEREDOC.test(before);
  return { start: commandStart(text, start), end: opensMore ? nodeEnd(text, start) : lineEnd(text, offset) };
}

/** The node that begins on the first line from `from` on that holds anything. */
export function nodeAfter(text: string, from: number): Extent {
  let start = from;
  while (start < text.length && TRANSPARENT.test(lineAt(text, start))) start = lineEnd(text, start) + 1;
  return { start, end: nodeEnd(text, start) };
}

export function lineAt(text: string, start: number): string {
  return text.slice(start, lineEnd(text, start));
}

/** A comment can only stand on the last line of a command that `\` continues. */
function commandStart(text: string, lastLine: number): number {
  let start = lastLine;
  while (text[start - 2] === '\\') start = lineStart(text, start - 1);
  return start;
}

function nodeEnd(text: string, start: number): number {
  const first = lineAt(text, start);
  if (/^---(?:\s|$)/.test(first)) return documentEnd(text, start);
  const indent = indentOf(first);
  // A key's list may stand at the key's own indent.
  const ownsDashes = /^\s*[^\s-].*:\s*(?:[&#].*)?$/.test(first);
  let end = heredocEnd(text, start);
  let previous = lineAt(text, lineStart(text, end));
  for (let next = end + 1; next < text.length; next = Math.max(end, lineEnd(text, next)) + 1) {
    const line = lineAt(text, next);
    const isDeeper = line.search(/\S/) > indent;
    if (!isDeeper && TRANSPARENT.test(line)) continue;
    const isItem = ownsDashes && indentOf(line) === indent && /^\s*-(?:\s|$)/.test(line);
    if (!isDeeper && !isItem && !CONTINUES.test(previous)) break;
    end = lineEnd(text, next);
    previous = line;
  }
  return end;
}

function documentEnd(text: string, start: number): number {
  const next = text.indexOf('\n---', start);
  return next < 0 ? text.length : next;
}

/** The end of the line, or of the heredoc that it opens. */
function heredocEnd(text: string, start: number): number {
  const end = lineEnd(text, start);
  const delimiter = HEREDOC.exec(text.slice(start, end))?.[1];
  if (delimiter === undefined) return end;
  const terminator = new RegExp(String.raw`^[ \t]*${delimiter}[ \t]*$`, 'gm');
  terminator.lastIndex = end;
  return terminator.test(text) ? terminator.lastIndex : end;
}

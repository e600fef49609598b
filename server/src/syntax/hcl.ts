/** Just enough of Terraform's language to find heredocs and the calls that load files. */
import { rewrite } from '../text/builder';
import { addTo } from '../text/collections';
import { indenting } from '../text/encoders';
import { lineEnd } from '../text/lines';
import type { Text } from '../text/text';
import { endOfInterpolation } from './template/terraform';

export interface HclPlace {
  /** The attributes that it is the value of, outermost first. */
  readonly attributes: readonly string[];
  /** The text of the blocks around it, outermost first, each from its header line on. */
  readonly blocks: readonly Text[];
  /** For a local value or a `template_file`: the attributes of the same file that refer to it. */
  readonly usedBy: readonly string[];
}

export interface Heredoc extends HclPlace {
  /** Without the indent that `<<-` strips. Still a template. */
  readonly body: Text;
}

export interface HclCall extends HclPlace {
  readonly name: string;
  readonly at: Text;
  /** The first argument, if it is a string, as written. */
  readonly path: string | undefined;
  /** The keys of the second argument, if it is a literal map. */
  readonly variables: readonly string[] | undefined;
  /** The call is part of a longer string or heredoc. */
  readonly interpolated: boolean;
}

export interface HclFile {
  readonly heredocs: readonly Heredoc[];
  readonly calls: readonly HclCall[];
}

const CALL = /\b(templatefile|file|filebase64|yamlencode)\s*\(\s*/g;
const TOKEN = new RegExp(
  String.raw`#.*|//.*|/\*[^]*?(?:\*/|$)|"(?:([\w-]+)"[ \t]*=(?![=>]))?|<<(-?)([A-Za-z_][\w-]*)[ \t]*\n|[{}()[\]\n,]|` +
    String.raw`(?<![\w-])([A-Za-z_][\w-]*)[ \t]*=(?![=>])|${CALL.source}`,
  'g',
);

interface Level {
  readonly start: number;
  readonly isBlock: boolean;
  attribute: string | undefined;
  end: number;
}

interface Found<T> {
  readonly item: T;
  readonly levels: readonly Level[];
  readonly attributes: readonly string[];
}

export function scanHcl(source: Text): HclFile {
  const { value } = source;
  const levels: Level[] = [{ start: 0, isBlock: false, attribute: undefined, end: value.length }];
  const heredocs: Found<{ body: Text }>[] = [];
  const calls: Found<Omit<HclCall, keyof HclPlace>>[] = [];
  const here = <T>(item: T): Found<T> => ({
    item,
    levels: [...levels],
    attributes: levels.flatMap((level) => level.attribute ?? []),
  });
  const addCallsInside = (from: number, to: number): void => {
    for (const call of value
      .slice(from, to)
      .matchAll(new RegExp(String.raw`(?<=\$\{[^}\n]{0,80})${CALL.source}`, 'g'))) {
      const interpolated = !/^"\$\{\s*$/.test(value.slice(from, from + call.index));
      calls.push(
        here({ ...readCall(source, from + call.index, call[1] ?? '', call[0].length), interpolated }),
      );
    }
  };

  const search = new RegExp(TOKEN);
  let lineStart = 0;
  for (let token; (token = search.exec(value));) {
    const [text, quotedAttribute, strips, terminator, attribute = quotedAttribute, called] = token;
    const level = levels.at(-1) as Level;
    if (text === '"') {
      search.lastIndex = endOfString(value, token.index);
      addCallsInside(token.index, search.lastIndex);
    } else if (terminator !== undefined) {
      const { body, end } = readHeredoc(source, search.lastIndex, terminator, strips === '-');
      heredocs.push(here({ body }));
      addCallsInside(search.lastIndex, end);
      search.lastIndex = end;
    } else if (attribute !== undefined) {
      level.attribute = attribute;
    } else if (called !== undefined || '{(['.includes(text)) {
      if (called !== undefined) {
        calls.push(here({ ...readCall(source, token.index, called, text.length), interpolated: false }));
      }
      const isBlock = text === '{' && levels.every((outer) => outer.attribute === undefined);
      levels.push({ start: lineStart, isBlock, attribute: undefined, end: value.length });
    } else if (text === '\n' || text === ',') {
      level.attribute = undefined;
      if (text === '\n') lineStart = search.lastIndex;
    } else if ('})]'.includes(text) && levels.length > 1) {
      level.end = search.lastIndex;
      levels.pop();
    }
  }

  const users = attributesByReference(value);
  const place = <T>({ item, levels: around, attributes }: Found<T>): T & HclPlace => {
    const blocks = around.filter(({ isBlock }) => isBlock).map(({ start, end }) => source.slice(start, end));
    return { ...item, attributes, blocks, usedBy: users.get(referenceTo(blocks[0], attributes[0])) ?? [] };
  };
  return { heredocs: heredocs.map(place), calls: calls.map(place) };
}

function attributesByReference(source: string): Map<string, string[]> {
  const users = new Map<string, string[]>();
  for (const [, attribute = '', expression = ''] of source.matchAll(/^[ \t]*"?([\w-]+)"?[ \t]*=(.*)/gm)) {
    for (const [reference] of expression.matchAll(/\b(?:local|template_file)\.[\w-]+/g))
      addTo(users, reference, attribute);
  }
  return users;
}

function referenceTo(block: Text | undefined, attribute = ''): string {
  const [, isLocal, label = ''] =
    /^\s*(?:(locals)\b|data "template_file" "([\w-]+)")/.exec(block?.value ?? '') ?? [];
  return isLocal ? `local.${attribute}` : `template_file.${label}`;
}

function endOfString(source: string, opening: number): number {
  for (let at = opening + 1; at < source.length; at++) {
    if (source[at] === '"') return at + 1;
    if (source[at] === '\n') return at;
    if (source[at] === '\\') at++;
    else if (source.startsWith('$${', at)) at += 2;
    else if (source.startsWith('${', at)) at = (endOfInterpolation(source, at) ?? lineEnd(source, at)) - 1;
  }
  return source.length;
}

function readHeredoc(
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

function readCall(
  source: Text,
  start: number,
  name: string,
  length: number,
): Omit<HclCall, keyof HclPlace | 'interpolated'> {
  const { value } = source;
  const at = source.slice(start, start + name.length);
  const argument = start + length;
  if (value[argument] !== '"') return { name, at, path: undefined, variables: undefined };
  const pathEnd = endOfString(value, argument);
  const map = /^\s*,\s*\{/.exec(value.slice(pathEnd, pathEnd + 200));
  const variables = map ? keysOfMap(value, pathEnd + map[0].length) : undefined;
  return { name, at, path: value.slice(argument + 1, pathEnd - 1), variables };
}

/** Nothing for a map that is computed, or whose keys are. */
function keysOfMap(source: string, start: number): string[] | undefined {
  const keys: string[] = [];
  const search = /#.*|\/\/.*|(?<=[{,\n][ \t]*)(?:"?([\w-]+)"?[ \t]*[=:](?![=>])|(\(|for\s))|["{}()[\]]/g;
  search.lastIndex = start;
  let depth = 0;
  for (let token; (token = search.exec(source));) {
    const [text, key, computed] = token;
    if (computed !== undefined && depth === 0) return undefined;
    if (key !== undefined && depth === 0) keys.push(key);
    else if (text === '"') search.lastIndex = endOfString(source, token.index);
    else if ('{(['.includes(text)) depth++;
    else if ('})]'.includes(text) && depth-- === 0) return keys;
  }
  return undefined;
}

/** The `chart` of each `helm_release`. In formatted code, a resource ends at the first brace in the margin. */
export function helmReleaseCharts(text: Text): Text[] {
  const charts: Text[] = [];
  let isInRelease = false;
  for (const match of text.value.matchAll(
    /^(?:(resource "helm_release")|\}|[ \t]+chart[ \t]*=[ \t]*"([^"\n]*)")/gm,
  )) {
    const [whole, header, chart] = match;
    const end = match.index + whole.length - '"'.length;
    if (chart === undefined) isInRelease = header !== undefined;
    else if (isInRelease) charts.push(text.slice(end - chart.length, end));
  }
  return charts;
}

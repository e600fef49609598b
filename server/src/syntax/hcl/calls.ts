/** The arguments of a call that loads a file. */
import type { Text } from '../../text/text';
import { endOfString } from './strings';
import type { HclCall, HclPlace } from './types';

export function readCall(
  source: Text,
  start: number,
  name: string,
  length: number,
): Omit<HclCall, keyof HclPlace | 'interpolated'> {
  const { value } = source;
  const argument = start + length;
  if (value[argument] !== '"') return { name, path: undefined, variables: undefined };
  const pathEnd = endOfString(value, argument);
  const map = /^\s*,\s*\{/.exec(value.slice(pathEnd, pathEnd + 200));
  const variables = map ? keysOfMap(value, pathEnd + map[0].length) : undefined;
  return { name, path: value.slice(argument + 1, pathEnd - 1), variables };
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

/** Shapes in words, for messages and hovers. */
import type { Shape, ValueType } from './shape';

export const TYPE_NAMES: Record<ValueType, string> = {
  string: 'a string',
  integer: 'an integer',
  number: 'a number',
  boolean: 'a boolean',
  null: 'nothing',
  list: 'a list',
  mapping: 'a mapping',
};

/** `a string or a list` */
export function typeNames({ types }: Shape): string {
  return listWithOr(types.filter((type) => type !== 'null').map((type) => TYPE_NAMES[type]));
}

/** `"a" or "b"` */
export function alternatives(words: readonly string[]): string {
  return listWithOr(words.map((word) => `"${word}"`));
}

function listWithOr(phrases: readonly string[]): string {
  const last = phrases.slice(-1).join('');
  return phrases.length > 1 ? `${phrases.slice(0, -1).join(', ')} or ${last}` : last;
}

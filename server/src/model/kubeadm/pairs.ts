import type { Text } from '../../text/text';

/** One member of a value such as `a=1,b=2`, as `node-labels` and `feature-gates` take it. */
export interface Pair {
  readonly key: Text;
  readonly value: string;
  /** The whole value, and the member's place among its commas. */
  readonly list: Text;
  readonly index: number;
}

export function pairsIn(list: Text | undefined): Pair[] {
  if (!list) return [];
  return list.split(',').flatMap((member, index) => {
    const [key, value] = member.split('=').map((part) => part.trim());
    return key && key.length > 0 ? [{ key, value: value?.value ?? '', list, index }] : [];
  });
}

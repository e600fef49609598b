import type { Shape } from './shape';

/** A shape that allows what either version allows. Descriptions are the newer one's. */
export function unite(older: Shape, newer: Shape): Shape {
  if (newer.absent !== undefined) return older;
  if (older.absent !== undefined) return newer;
  const keys = { ...older.keys };
  for (const [name, shape] of Object.entries(newer.keys ?? {})) keys[name] = uniteWith(keys[name], shape);
  return {
    ...older,
    ...newer,
    types: [...new Set([...older.types, ...newer.types])],
    values: newer.values && [...new Set([...(older.values ?? []), ...newer.values])],
    keys,
    items: newer.items ? uniteWith(older.items, newer.items) : older.items,
  };
}

function uniteWith(older: Shape | undefined, newer: Shape): Shape {
  return older ? unite(older, newer) : newer;
}

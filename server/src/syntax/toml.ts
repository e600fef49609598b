import { parse } from 'smol-toml';

/** The top-level keys of a TOML document; nothing if it is not one. */
export function tomlKeys(text: string): string[] | undefined {
  try {
    return Object.keys(parse(text));
  } catch {
    return undefined;
  }
}

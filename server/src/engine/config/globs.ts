import picomatch from 'picomatch';

/** Gives the part of a relative path that matches: the path itself, or the outermost folder above it. */
export type Globs = (relativePath: string) => string | undefined;

/** As in `.gitignore`, a glob with no `/` matches at any depth, and `!` takes a match back. Throws on a bad glob. */
export function compileGlobs(globs: readonly string[]): Globs {
  const matchers = globs.map((glob) => {
    const negated = glob.startsWith('!');
    const body = glob.slice(negated ? 1 : 0).replace(/\/$/, '');
    const anchored = body.includes('/') ? body.replace(/^\.?\//, '') : `**/${body}`;
    return { negated, matches: picomatch(anchored, { dot: true, windows: false, strictBrackets: true }) };
  });
  return (path) => {
    const prefixes = path.split('/').map((_, index, names) => names.slice(0, index + 1).join('/'));
    for (const { negated, matches } of matchers.toReversed()) {
      const match = prefixes.find((prefix) => matches(prefix));
      if (match !== undefined) return negated ? undefined : match;
    }
    return undefined;
  };
}

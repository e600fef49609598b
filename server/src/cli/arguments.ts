import { parseArgs, type ParseArgsConfig } from 'node:util';
import { closest } from 'fastest-levenshtein';
import { reasonOf } from '../host/errors';
import { kindOfInput } from '../host/input';

type Options = NonNullable<ParseArgsConfig['options']>;
type Parsed<T extends Options> = ReturnType<typeof parseArgs<{ options: T; allowPositionals: true }>>;

/** Like `parseArgs`, with one-line errors in our words. */
export function readArguments<const T extends Options>(args: string[], options: T): Parsed<T> {
  for (const token of parseArgs({ args, options, strict: false, tokens: true }).tokens) {
    if (token.kind !== 'option') continue;
    const type = Object.hasOwn(options, token.name) ? options[token.name]?.type : undefined;
    const lacksValue = token.value === undefined || (!token.inlineValue && /^-./.test(token.value));
    if (!type) throw new Error(unknownOption(token.rawName, Object.keys(options)));
    if (type === 'string' && lacksValue) throw new Error(`${token.rawName} needs a value.`);
    if (type === 'boolean' && token.inlineValue) throw new Error(`${token.rawName} takes no value.`);
  }
  return parseArgs({ args, options, allowPositionals: true });
}

/** The first choice is the default. */
export function choice<const T extends string>(
  option: string,
  value: string | undefined,
  choices: readonly [T, ...T[]],
): T {
  const chosen = value === undefined ? choices[0] : choices.find((name) => name === value);
  if (!chosen) throw new Error(`${option} takes one of ${choices.join(', ')}; not "${value ?? ''}".`);
  return chosen;
}

/** Throws if the path cannot be read. */
export function kindOfNamed(name: string): ReturnType<typeof kindOfInput> {
  try {
    return kindOfInput(name);
  } catch (error) {
    throw new Error(`cannot read ${name}: ${reasonOf(error)}.`, { cause: error });
  }
}

function unknownOption(given: string, names: readonly string[]): string {
  const known = [...names, 'help'].map((name) => `--${name}`);
  return `unknown option ${given}. The nearest is ${closest(given, known)}.`;
}

#!/usr/bin/env node
import { closest } from 'fastest-levenshtein';
import { version } from '../../package.json';
import { readArguments } from './cli/arguments';
import { HELP, USAGE } from './cli/help';
import { EXIT, tell } from './cli/terminal';
import { reasonOf } from './host/errors';

type Command = (args: string[]) => number | Promise<number>;

/** Each `import()` is a bundle of its own, so that a command loads only what it uses. */
const COMMANDS: Record<keyof typeof USAGE, () => Command | Promise<Command>> = {
  lint: async () => (await import('./cli/linter-commands')).lint,
  explain: async () => (await import('./cli/explain')).explain,
  plan: async () => (await import('./cli/linter-commands')).plan,
  rules: async () => (await import('./cli/linter-commands')).rules,
  lsp: () => lsp,
};

async function lsp(args: string[]): Promise<number> {
  // Editors' client libraries add these two.
  const options = { stdio: { type: 'boolean' }, clientProcessId: { type: 'string' } } as const;
  if (readArguments(args, options).positionals.length > 0) throw new Error('lsp takes no file.');
  await import('./lsp/main');
  return EXIT.done;
}

function isCommand(name: string): name is keyof typeof USAGE {
  return Object.hasOwn(COMMANDS, name);
}

function print(text: string): number {
  process.stdout.write(text);
  return EXIT.done;
}

async function run([name, ...args]: string[]): Promise<number> {
  if (name === undefined) {
    process.stderr.write(HELP);
    return EXIT.trouble;
  }
  if (['--help', '-h', 'help'].includes(name)) return print(HELP);
  if (['--version', '-V'].includes(name)) return print(`bringup ${version}\n`);
  if (!isCommand(name)) {
    const nearest = closest(name, Object.keys(COMMANDS));
    throw new Error(`unknown command "${name}". The nearest is "${nearest}"; see bringup --help.`);
  }
  if (args.includes('--help') || args.includes('-h')) return print(USAGE[name]);
  const command = await COMMANDS[name]();
  return command(args);
}

function fail(error: unknown): void {
  tell(reasonOf(error));
  process.exitCode = EXIT.trouble;
}

process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // A reader such as `head` may leave early.
  if (error.code !== 'EPIPE') fail(new Error(`cannot write the output: ${reasonOf(error)}.`));
});
process.stderr.on('error', () => undefined);

run(process.argv.slice(2)).then((status) => (process.exitCode ??= status), fail);

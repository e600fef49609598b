import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

/** The project's root folder. */
export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/**
 * Runs a program to its end, by default in the project's root and on this terminal.
 * Throws unless it exits with one of `allowedStatuses`. Returns what `spawnSync` does.
 */
export function run(program, args, { allowedStatuses = [0], ...options } = {}) {
  // On Windows npm is a batch file, which only a shell starts.
  const shell = program === 'npm' && process.platform === 'win32';
  const result = spawnSync(program, args, {
    cwd: ROOT,
    stdio: 'inherit',
    encoding: 'utf8',
    shell,
    ...options,
  });
  if (result.error) throw new Error(`Could not run ${program}: ${result.error.message}`);
  if (!allowedStatuses.includes(result.status)) {
    const command = [program, ...args].join(' ');
    throw new Error(`${command} ended with ${result.signal ?? result.status}\n${result.stderr ?? ''}`);
  }
  return result;
}

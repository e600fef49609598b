import { getSystemErrorMap } from 'node:util';

/** Told about a file or folder that is there and cannot be read. */
export type UnreadableListener = (path: string, reason: string) => void;

/** Such as "permission denied", without the call and the path that Node adds. */
export function reasonOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const { errno = 0, code } = error as NodeJS.ErrnoException;
  const [name, description = error.message] = getSystemErrorMap().get(errno) ?? [];
  return name === code ? description : error.message;
}

/** The path leads nowhere, as when a file vanished or a link is broken. */
export function isMissing(error: unknown): boolean {
  return ['ENOENT', 'ENOTDIR', 'ELOOP'].includes((error as NodeJS.ErrnoException).code ?? '');
}

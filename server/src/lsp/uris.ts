import { URI } from 'vscode-uri';
import { enginePath } from '../host/paths';
import { RULE_SCHEME } from './protocol';

/** A document that is not a file, such as an untitled one, has its URI for a path. */
export function pathOf(uri: string): string {
  return uri.startsWith('file:') ? enginePath(URI.parse(uri).fsPath) : uri;
}

export function isOnDisk(path: string): boolean {
  return !/^[a-z][\w+.-]+:/i.test(path);
}

export function uriOf(path: string): string {
  return isOnDisk(path) ? URI.file(path).toString() : path;
}

/** The link that pages use for a place. Both numbers start at 1. */
export function linkTo(uri: string, { line, column }: { line: number; column: number }): string {
  return `${uri}#L${line},${column}`;
}

export function linkToRule(id: string): string {
  return `${RULE_SCHEME}:${id}`;
}

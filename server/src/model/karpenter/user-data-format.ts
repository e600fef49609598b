import { isMime } from '../../syntax/mime';
import { parseToml } from '../../syntax/config/toml';
import { parseYaml } from '../../syntax/yaml/parse';
import { entriesOf, get, stringAt } from '../../syntax/yaml/read';
import { isTemplated } from '../../syntax/yaml/scalar-types';
import { reveal } from '../../text/holes';
import type { Text } from '../../text/text';
import type { Command } from '../boot/step';
import { planOfUserData } from '../boot/build/user-data-plan';
import { emptyContents } from '../files/file';
import { readUserData } from '../reading/read-user-data';
import type { UserDataHost } from '../files/user-data';

/** `text` is none of the others, and `unknown` is empty or up to a template. */
export type UserDataFormat =
  'mime' | 'script' | 'cloud-config' | 'node-config' | 'yaml' | 'toml' | 'base64' | 'text' | 'unknown';

export function formatOf(userData: Text): UserDataFormat {
  const content = userData.value.trim();
  const lines = content.split('\n').map((line) => line.trim());
  const firstStatement = lines.find((line) => line !== '' && !line.startsWith('#'));
  if (firstStatement === undefined || /^(?:[$%]\{|\{[{%]|<<)/.test(reveal(firstStatement))) {
    return content.startsWith('#!') && firstStatement ? 'script' : 'unknown';
  }
  if (isMime(content)) return 'mime';
  if (isBase64(content)) return 'base64';
  // A header such as `#!/bin/bash` is a comment to TOML.
  if (parseToml(userData).roots.length > 0) return 'toml';
  if (content.startsWith('#!')) return 'script';
  if (/^#cloud-config\s*$/m.test(content.slice(0, content.indexOf(firstStatement)))) return 'cloud-config';
  if (/^(?:\[\[?\s*settings\b|settings\.)/.test(firstStatement) && isTemplated(content)) return 'toml';
  return yamlFormatOf(userData) ?? (isTemplated(content) ? 'unknown' : 'text');
}

/** Of a format that some family reads. */
export function isBase64(content: string): boolean {
  const start = /^[A-Za-z\d+/]{16}/.exec(content)?.[0];
  return start !== undefined && /^(?:#!|#cloud-|MIME-|Content-|\[settings)/i.test(atob(start));
}

function yamlFormatOf(userData: Text): UserDataFormat | undefined {
  const documents = parseYaml(userData).filter(({ root }) => entriesOf(root).length > 0);
  if (documents.some(({ root }) => stringAt(root, 'kind') === 'NodeConfig')) return 'node-config';
  const [first] = documents;
  if (!first || first.error || first.root?.kind !== 'mapping') return undefined;
  const mayBeNodeConfig = first.root.open || (get(first.root, 'kind') && !stringAt(first.root, 'kind'));
  return mayBeNodeConfig ? 'unknown' : 'yaml';
}

/** On AL2023 Karpenter tries YAML first, to which `#!` is a comment. */
export function isScriptReadAsYaml(userData: Text, format: UserDataFormat): boolean {
  if (format !== 'script' || isTemplated(userData.value)) return false;
  const [first] = parseYaml(userData);
  return !first?.error && first?.root?.kind === 'mapping' && !get(first.root, 'kind');
}

/** The commands that it runs. Karpenter hands text with no header to the node as a shell script. */
export function commandsIn(userData: Text): Command[] {
  const contents = emptyContents();
  const host: UserDataHost = { kind: 'value', named: true };
  readUserData(userData, host, contents);
  if (contents.userData.length === 0 && !isMime(userData.value.trim())) {
    const part = { source: userData, text: userData, jinja: false, mime: undefined, root: undefined };
    const parts = [{ ...part, format: 'script', declaredBy: 'nothing' } as const];
    contents.userData.push({ source: userData, host, parts, partial: false });
  }
  return contents.userData.flatMap((read) => planOfUserData(read).commands.map(({ command }) => command));
}

/** TOML in Bottlerocket's own terms: shell assignments can be TOML too. */
export function isBottlerocketSettings(userData: Text, format: UserDataFormat): boolean {
  return format === 'toml' && /^\s*(?:\[\[?\s*settings\b|settings\.)/m.test(userData.value);
}

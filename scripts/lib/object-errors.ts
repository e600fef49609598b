// Holds the objects that Bringup reads against the upstream CRDs.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Node } from '../../server/src/syntax/yaml/nodes';
import { booleanAt, isNull, isUnknown, numberAt } from '../../server/src/syntax/yaml/read';
import { crdValidator, type CrdValidator } from './crd';

const SCHEMAS = join(__dirname, '../../../shared/upstream/schemas');

/** A validator for the CRDs whose file names match. Where the schemas are absent, it ends the check as skipped. */
export function upstreamValidatorOrSkip(fileName: RegExp): CrdValidator {
  if (!existsSync(SCHEMAS)) {
    console.log('Skipped: the upstream schemas (../shared/upstream) are not here.');
    process.exit();
  }
  const names = readdirSync(SCHEMAS).filter((name) => fileName.test(name));
  return crdValidator(names.map((name) => join(SCHEMAS, name)));
}

/** The errors of each object that a CRD describes, by its content. A value that a template decides has none. */
export function errorsByObject(roots: readonly Node[], validate: CrdValidator): Map<string, string[]> {
  const errors = new Map<string, string[]>();
  for (const root of roots) {
    const unknown = new Set<string>();
    const object = dataOf(root, '', unknown);
    const known = validate(object)?.filter((error) => !unknown.has(error.split(' ')[0]));
    if (known) errors.set(JSON.stringify(object), known);
  }
  return errors;
}

/** The plain data that a validator takes. Adds to `unknown` the paths of the values that a template decides. */
function dataOf(node: Node, path: string, unknown: Set<string>) {
  if (node.kind === 'sequence') {
    return node.items.map((item, index) => dataOf(item, `${path}/${index}`, unknown));
  }
  if (node.kind === 'mapping') {
    // kustomize consumes its directive.
    const entries = node.entries.filter(({ name }) => name !== '$patch');
    return Object.fromEntries(
      entries.map(({ name, value }) => [name, dataOf(value, `${path}/${name}`, unknown)]),
    );
  }
  if (isUnknown(node)) unknown.add(path);
  return isNull(node) ? null : (numberAt(node) ?? booleanAt(node) ?? node.value);
}

// The projects' own schemas, as validators that reject unknown keys the way strict validation does.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv, { type ValidateFunction } from 'ajv';
import { parse } from 'yaml';

export const CLOUD_CONFIG = 'cloud-config';

/** By `CLOUD_CONFIG`, or by `apiVersion kind`. */
export function loadValidators(folder: string): Map<string, ValidateFunction> {
  const ajv = new Ajv({ strict: false, validateFormats: false, validateSchema: false, unicodeRegExp: false });
  const read = (name: string) => readFileSync(join(folder, name), 'utf8');
  const validators = new Map([[CLOUD_CONFIG, ajv.compile(JSON.parse(read('cloud-config.json')))]]);
  for (const name of readdirSync(folder).filter((file) => file.endsWith('.yaml'))) {
    const { group, names, versions } = parse(read(name)).spec;
    for (const { name: version, schema } of versions) {
      validators.set(`${group}/${version} ${names.kind}`, ajv.compile(closed(schema.openAPIV3Schema)));
    }
  }
  return validators;
}

function closed(schema) {
  for (const child of Object.values(schema.properties ?? {})) closed(child);
  if (schema.items) closed(schema.items);
  if (schema.properties && !schema['x-kubernetes-preserve-unknown-fields'])
    schema.additionalProperties ??= false;
  return schema;
}

import { plainType } from './scalar-types';

/** Whether `value`, written with no quotes, is read back as the same characters. */
export function isPlainSafe(value: string, inFlow: boolean): boolean {
  if (/^$|^[\s!"#%&'*,>@[\]`{|}]|^[-?:](?: |$)|^(?:---|\.\.\.)|[ :]$|: | #|[\n\t]/.test(value)) return false;
  return !inFlow || !/[,[\]{}?]|^:/.test(value);
}

export function escapeDoubleQuoted(value: string): string {
  return JSON.stringify(value).slice(1, -1);
}

export function escapeSingleQuoted(value: string): string {
  return value.replaceAll("'", "''");
}

/** Quotes with whichever kind needs fewer escapes. */
export function quote(value: string): string {
  const prefersSingle = /["\\]/.test(value) && !/[\n\t]/.test(value);
  return prefersSingle ? `'${escapeSingleQuoted(value)}'` : `"${escapeDoubleQuoted(value)}"`;
}

/** A string on one line, quoted only if either YAML version would otherwise misread it. */
export function stringScalar(value: string, inFlow: boolean): string {
  const staysString =
    plainType(value) === 'string' && !/^(?:[yYnN=]|<<)$/.test(value) && Number.isNaN(Number(value));
  return staysString && isPlainSafe(value, inFlow) ? value : quote(value);
}

import { writtenAttribute, type Block } from '../../syntax/hcl/nodes';
import { asksToBeSet } from '../../syntax/template/stand-ins';
import { setOf } from './sets';
import {
  isEmpty,
  isNull,
  printedOrHole,
  string,
  stringOf,
  unknown,
  type Unknown,
  type Value,
} from './values';

const SECRET_NAME = /(?:passw(?:or)?d|secret|token|(?:private|secret|access|api|auth)[-_]?key)$/i;

/** Its value is never read, so that no message or boot order can show it. */
export function isSecret(declaration: Block): boolean {
  return writtenAttribute(declaration, 'sensitive') === 'true' || SECRET_NAME.test(declaration.labels.join());
}

export function declaresCollection(declaration: Block): boolean {
  return /^(?:list|set|map|object|tuple)\b/.test(writtenAttribute(declaration, 'type'));
}

/** An empty default, or a placeholder, only stands in for what the user sets. */
export function isUsableDefault(value: Value): boolean {
  return !isEmpty(value) && !asksToBeSet(stringOf(value) ?? '');
}

/** Such values inside a default are unknown too. */
export function withoutStandIns(value: Value, { at, name }: Unknown): Value {
  const convert = (child: Value): Value =>
    isNull(child) || isUsableDefault(child)
      ? mapChildren(child, convert)
      : unknown(at, `${name}@${child.at.span().start}`);
  return convert(value);
}

/** The value after conversion to the variable's type, as far as that shows in user-data. */
export function asDeclared(value: Value, declaration: Block): Value {
  const type = writtenAttribute(declaration, 'type');
  if (type.includes('optional(')) return opened(value);
  return /^(?:(?:list|set|map)\()*string\)*$/.test(type) ? withStrings(value, type.startsWith('set')) : value;
}

/** The type may add attributes. */
function opened(value: Value): Value {
  const inner = mapChildren(value, opened);
  return inner.kind === 'object' ? { ...inner, open: true } : inner;
}

function withStrings(value: Value, isSet = false): Value {
  if (value.kind === 'primitive') return isNull(value) ? value : string(printedOrHole(value));
  const inner = mapChildren(value, withStrings);
  return inner.kind === 'list' && isSet ? (setOf(inner) ?? { ...inner, isSet, open: true }) : inner;
}

function mapChildren(value: Value, convert: (child: Value) => Value): Value {
  if (value.kind === 'list') return { ...value, items: value.items.map((item) => convert(item)) };
  if (value.kind !== 'object') return value;
  const members = [...value.members].map(
    ([name, { key, value: child }]) => [name, { key, value: convert(child) }] as const,
  );
  return { ...value, members: new Map(members) };
}

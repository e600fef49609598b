/** Edits to the operations of a JSON patch. */
import { scanTemplate } from '../syntax/template/template';
import type { Entry, Node, Scalar } from '../syntax/yaml/nodes';
import { entryOf, get, scalarAt, stringAt } from '../syntax/yaml/read';
import { textOf } from '../syntax/yaml/scalar-text';
import { columnAt, lineEnd, lineStart } from '../text/lines';
import type { Text } from '../text/text';
import { combine, insertAfter, replaceText, type Change } from './change';
import { extentOf } from './members';
import { blockValue, dedent, indent, itemAsWritten, Verbatim, type Value } from './values';
import { insertItems, renameKey, setValue } from './yaml';

/** One of the operations that take the place of another. */
export interface Addition {
  /** What it adds to the path, such as `/-`. */
  readonly suffix: string;
  readonly value: Value;
}

/** Turns one `add` into several. Their values go where its own is, under `value` or `valueFrom.template`. */
export function splitOperation(operation: Node, [first, ...rest]: readonly Addition[]): Change {
  const path = scalarAt(operation, 'path');
  const literal = entryOf(operation, 'value');
  const holder = literal ?? entryOf(get(operation, 'valueFrom'), 'template');
  if (!first || !path || !holder || operation.alias) return undefined;
  const others = rest.map(({ suffix, value }) => ({
    op: 'add',
    path: path.value + suffix,
    ...(literal ? { value } : { valueFrom: { template: value } }),
  }));
  return combine([
    insertAfter(textOf(path), first.suffix),
    replaceWithComments(holder, first.value),
    others.length > 0 ? insertItems(operation, 'after', others) : [],
  ]);
}

/** The comment after the old value's last item goes too, since it moves with that item. */
function replaceWithComments({ key, value: old }: Entry, value: Value): Change {
  if (old.alias || old.propertiesStart !== undefined) return undefined;
  if (old.kind === 'scalar' || old.flow) return setValue(old, value);
  const { source } = key;
  const afterColon = source.value.indexOf(':', key.end) + 1;
  const ownComment = source.value.slice(afterColon, lineEnd(source.value, afterColon));
  const { inline, lines } = blockValue(value, source);
  const head = `${inline && ` ${inline}`}${ownComment}`;
  const text = [head, ...indent(lines, columnAt(source.value, key.start))].join('\n');
  return replaceText(source, text, afterColon, lineEnd(source.value, old.end));
}

/** A list item as the value of a key, with the comments above it. */
export function itemAsValue(item: Node): Verbatim {
  const { inline, lines } = itemAsWritten(item);
  const comments = item.parent?.flow ? [] : commentsAbove(item);
  const isBlock = item.kind !== 'scalar' && !item.flow && !item.alias;
  if (!isBlock && comments.length === 0) return new Verbatim(inline, lines);
  return new Verbatim('', [...indent([...comments, inline], 2), ...(isBlock ? lines : indent(lines, 2))]);
}

function commentsAbove(item: Node): string[] {
  const source = item.source.value;
  const siblings = item.parent?.kind === 'sequence' ? item.parent.written : [];
  const previous = siblings[siblings.indexOf(item) - 1];
  const floor = previous ? extentOf(previous).end : 0;
  const comments: string[] = [];
  for (let end = lineStart(source, extentOf(item).start) - 1; end > floor; end = lineStart(source, end) - 1) {
    const line = source.slice(lineStart(source, end), end).trim();
    if (lineStart(source, end) < floor || !/^(?:#|$)/.test(line)) break;
    if (line !== '') comments.unshift(line);
  }
  return comments;
}

/** A `valueFrom.template` for each item of one that prints a block list, if each can stand by itself. */
export function splitListTemplate(template: Scalar): string[] | undefined {
  const text = template.value.replace(/^\n+/, '');
  const items = text.split(/^(?=- )/m);
  const isPlain = scanTemplate(textOf(template), 'go').every(({ kind }) =>
    ['value', 'literal'].includes(kind),
  );
  if (!text.startsWith('- ') || !isPlain || /\bn?indent \d/.test(text)) return undefined;
  return items.map((item) => {
    const [first = '', ...lines] = item.slice('- '.length).trimEnd().split('\n');
    const isCollection = /^(?:- |[\w-]+:(?: |$))/.test(first);
    const rest = isCollection ? dedent(lines, 2) : lines;
    return `${[first, ...rest].join('\n')}\n`;
  });
}

/** Turns `add …/NAME`, which sets a key of a map, into an append of `name` and `value`. */
export function keyToAppend(operation: Node): Change {
  const key = lastSegmentOfAdd(operation);
  const literal = scalarAt(operation, 'value');
  const variable = entryOf(get(operation, 'valueFrom'), 'variable');
  if (!key) return undefined;
  const append = replaceText(key, '-');
  if (literal) return combine([append, setValue(literal, { name: key.value, value: literal.value })]);
  const name = stringAt(variable?.value) ?? '';
  if (!variable || !/^[\w.]+$/.test(name)) return undefined;
  const template = `name: ${key.value}\nvalue: {{ .${name} | quote }}\n`;
  return combine([append, renameKey(variable, 'template'), setValue(variable.value, template)]);
}

/** The other way round, for a literal item. */
export function appendToKey(operation: Node): Change {
  const index = lastSegmentOfAdd(operation);
  const item = get(operation, 'value');
  const [name, value] = [scalarAt(item, 'name'), scalarAt(item, 'value')];
  if (!index || !item || !name || !value) return undefined;
  return combine([replaceText(index, name.value), setValue(item, value.value)]);
}

/** Nothing for other operations, and for a path that reaches into an item. */
function lastSegmentOfAdd(operation: Node): Text | undefined {
  const path = scalarAt(operation, 'path');
  const isWhole = path && stringAt(operation, 'op') === 'add' && !/\/\d+\/[^/]*$/.test(path.value);
  return isWhole ? textOf(path).split('/').at(-1) : undefined;
}

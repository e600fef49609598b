/** Converts between a map and a list of `name` and `value`, member by member, so that comments stay. */
import type { Entry, Mapping, Node, Scalar, Sequence } from '../syntax/yaml/nodes';
import { entryOf, isNull, scalarAt } from '../syntax/yaml/read';
import { scalarType } from '../syntax/yaml/scalar-types';
import { isHole } from '../text/holes';
import { placeEdits } from '../text/edits';
import { columnAt, lineEnd } from '../text/lines';
import { combine, replaceText, type Change } from './change';
import { extentOf } from './members';
import { entryLines, indent, itemLines, valueAsWritten, Verbatim } from './values';
import { removeItems, setValue } from './yaml';

export function isUnquotedNonString(node: Node | undefined): node is Scalar {
  return node?.kind === 'scalar' && ['integer', 'float', 'boolean'].includes(scalarType(node));
}

/** An entry's value as written, but a string. */
function stringAsWritten(entry: Entry): Verbatim {
  const { inline, lines } = valueAsWritten(entry);
  const { value } = entry;
  if (isNull(value)) return new Verbatim(`"" ${inline.replace(/^[^#]*/, '')}`.trim());
  if (!isUnquotedNonString(value)) return new Verbatim(inline, lines);
  const comment = /\s+#.*/.exec(inline)?.[0] ?? '';
  return new Verbatim(`"${value.value}"${comment}`);
}

export function mapToList(map: Mapping): Change {
  const { source, written } = map;
  const isPlain = ({ name, value }: Entry): boolean =>
    name !== '<<' && !isHole(name) && value.kind === 'scalar';
  if (!written.every(isPlain) || !isWhollyInSight(map)) return undefined;
  const itemOf = (entry: Entry): Record<string, string | Verbatim> => ({
    name: entry.name,
    value: stringAsWritten(entry),
  });
  if (map.flow) return setValue(map, map.entries.map(itemOf));
  const column = columnAt(source.value, map.start);
  return combine(
    written.map((entry) => {
      const text = indent(itemLines(itemOf(entry), source), column).join('\n');
      return replaceText(
        source,
        text.trimStart(),
        entry.key.start,
        lineEnd(source.value, extentOf(entry.value).end),
      );
    }),
  );
}

/** Of items with the same name, only the last is kept. */
export function listToMap(list: Sequence): Change {
  const { source, written, parent } = list;
  const pairs = written.flatMap(pairOf);
  if (pairs.length < written.length || !isWhollyInSight(list)) return undefined;
  const last = new Map(pairs.map((pair) => [pair.name, pair]));
  const kept = pairs.filter((pair) => last.get(pair.name) === pair);
  if (list.flow) return setValue(list, Object.fromEntries(kept.map(({ name, value }) => [name, value])));

  const column = columnAt(source.value, list.start);
  // A list may stand in its key's column; a map may not.
  const shift = parent && columnAt(source.value, parent.start) === column ? 2 : 0;
  const repeated = pairs.filter((pair) => last.get(pair.name) !== pair).map(({ item }) => item);
  const conversions = kept.map(({ item, name, value }) => {
    const lines = indent([...commentsBetween(item), ...entryLines(name, value, source)], column + shift);
    const end = item.flow ? item.end : lineEnd(source.value, item.end);
    return replaceText(
      source,
      lines.join('\n').slice(column),
      source.value.lastIndexOf('-', item.start - 1),
      end,
    );
  });
  return combine([...conversions, repeated.length > 0 ? removeItems(repeated) : []]);
}

function pairOf(item: Node): { item: Mapping; name: string; value: Verbatim }[] {
  const name = scalarAt(item, 'name')?.value;
  const entry = entryOf(item, 'value');
  if (item.kind !== 'mapping' || item.alias || item.propertiesStart !== undefined || name === undefined)
    return [];
  if (item.written.length > (entry ? 2 : 1)) return [];
  return [{ item, name, value: entry ? stringAsWritten(entry) : new Verbatim('""') }];
}

/** The comments of an item, but for the one after its value, which moves with the value. */
function commentsBetween({ source, written, flow }: Mapping): string[] {
  if (flow) return [];
  return written.flatMap(({ name, value }, index) => {
    const { end } = extentOf(value);
    const from = name === 'value' ? lineEnd(source.value, end) : end;
    const to = written[index + 1]?.key.start ?? lineEnd(source.value, end);
    return source.value.slice(from, to).match(/#.*/g) ?? [];
  });
}

/** Members in another branch of a template would be left in the old shape. */
function isWhollyInSight({ source, start, end, parent }: Mapping | Sequence): boolean {
  const holder =
    parent?.kind === 'mapping' ? parent.written.findLast(({ key }) => key.start < start) : undefined;
  const from = holder?.key.start ?? start;
  const across = replaceText(source, '', from, end);
  return (
    source.branch(from) === source.branch(start) && across !== undefined && placeEdits(across) !== undefined
  );
}

import { rewrite } from './builder';
import { escaping } from './encoders';
import { lineEnd } from './lines';
import { Text, type Edit } from './text';

/** A file with LF line ends and no byte order mark. Edits to it get the line ends of their surroundings back. */
export function fileText(path: string, content: string): Text {
  return withUnixLineEnds(new Text(content, path));
}

function withUnixLineEnds(raw: Text): Text {
  if (!raw.value.includes('\r') && !raw.value.startsWith('\ufeff')) return raw;
  return rewrite(
    raw,
    /^\ufeff|\r\n?/g,
    ([found]) => (found === '\ufeff' ? '' : '\n'),
    escaping((insert, edit) => insert.replaceAll('\n', lineEndNear(edit))),
  );
}

function lineEndNear({ text: { value }, from }: Edit): string {
  const following = lineEnd(value, from);
  const newline = following < value.length ? following : value.lastIndexOf('\n');
  if (newline < 0) return value.includes('\r') ? '\r' : '\n';
  return value[newline - 1] === '\r' ? '\r\n' : '\n';
}

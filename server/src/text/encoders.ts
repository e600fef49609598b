import { lineStart } from './lines';
import type { Edit, Encoder } from './text';

export const readOnly: Encoder = () => undefined;

/** Escapes each inserted string by itself; `escape` refuses one by returning nothing. */
export function escaping(escape: (insert: string, edit: Edit) => string | undefined): Encoder {
  return (edits) => {
    const escaped: Edit[] = [];
    for (const edit of edits) {
      const insert = escape(edit.insert, edit);
      if (insert === undefined) return undefined;
      escaped.push({ ...edit, insert });
    }
    return escaped;
  };
}

/** For a text that was read by stripping `indent` from every line. */
export function indenting(indent: string): Encoder {
  return (edits) => edits.map((edit) => indentEdit(edit, indent));
}

function indentEdit(edit: Edit, indent: string): Edit {
  const source = edit.text.value;
  const indented = edit.insert.replace(/\n(?=[^\n])/g, `\n${indent}`);
  const stopsBeforeIndent = edit.to === lineStart(source, edit.to);
  const leavesLineOpen = edit.insert.endsWith('\n') && !stopsBeforeIndent && source[edit.to] !== '\n';
  const insert = leavesLineOpen ? indented + indent : indented;

  const start = lineStart(source, edit.from);
  const takesWholeLines = stopsBeforeIndent && edit.from <= start + indent.length;
  if (!takesWholeLines && edit.from !== start) return { ...edit, insert };
  return { ...edit, from: start, insert: /^[^\n]/.test(insert) ? indent + insert : insert };
}

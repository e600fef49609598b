/** Commands that YAML misreads because they have no quotes around them. */
import { combine, insertAfter, insertBefore, replaceText, type Change } from '../../fix/change';
import { hasOpenQuote } from '../../model/boot/command-list';
import { lineEnd } from '../../text/lines';
import type { Text } from '../../text/text';

/** The rest of the line as the shell would read it: a `#` inside its quotes starts no comment. */
export function commandLineAt(source: Text, start: number): Text {
  const line = source.slice(start, lineEnd(source.value, start));
  const comment = [...line.value.matchAll(/\s#/g)].find(
    ({ index }) => !hasOpenQuote(line.value.slice(0, index)),
  );
  return line.slice(0, comment?.index).trim();
}

export function quoteCommand(line: Text): Change {
  const mark = line.value.includes("'") && !/["\\]/.test(line.value) ? '"' : "'";
  const inner = [...line.value.matchAll(new RegExp(mark, 'g'))];
  return combine([
    insertBefore(line, mark),
    ...inner.map(({ index }) => replaceText(line, mark + mark, index, index + 1)),
    insertAfter(line, mark),
  ]);
}

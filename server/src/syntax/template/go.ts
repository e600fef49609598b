import {
  delimited,
  endOfTag,
  quotedLiteral,
  scanTags,
  type Language,
  type Tag,
  type TagMeaning,
} from './tags';

/** Go's text/template, as Helm and ClusterClass patches use it. */
export const go: Language = {
  scan: (template) => scanTags(template, /\{\{(?!\{)/g, (start) => readAction(template, start)),
  escape: (text) => text.replaceAll('{{', '{{ "{{" }}'),
};

function readAction(template: string, start: number): Tag | undefined {
  const isComment = /^\{\{-?\s*\/\*/.test(template.slice(start, start + 12));
  const codeFrom = isComment ? template.indexOf('*/', start) : start + 2;
  const end = codeFrom < 0 ? -1 : endOfTag(template, codeFrom, '}}', '"`');
  if (end < 0) return undefined;
  const { place, code, codeStart } = delimited(template, start, end);
  return {
    ...place,
    ...(isComment ? { kind: 'silent' } : (quotedLiteral(code, codeStart) ?? meaningOf(code))),
  };
}

function meaningOf(code: string): TagMeaning {
  const [, keyword, rest = ''] = /^(else\s+(?:if|with)|[a-z]+)\b\s*([^]*)/.exec(code) ?? [];
  if (keyword === 'if' || keyword === 'with' || keyword === 'range' || keyword === 'block') {
    return { kind: 'open', condition: rest };
  }
  if (keyword === 'define') return { kind: 'define' };
  if (keyword === 'end') return { kind: 'end' };
  if (keyword === 'else') return { kind: 'else' };
  if (keyword?.startsWith('else')) return { kind: 'else', condition: rest };
  if (/^(?:\$\w*\s*:?=|fail\b|break$|continue$)/.test(code)) return { kind: 'silent' };
  const filter = /\b(n?)indent\s+(\d{1,3})\b/.exec(code);
  return filter
    ? { kind: 'value', indent: Number(filter[2]), onNewLine: filter[1] === 'n' }
    : { kind: 'value' };
}

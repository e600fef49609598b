import { endOfTag, scanTags, type Language, type Tag } from './tags';

/** clusterctl replaces `${VAR}` with its operators, turns `$$` into `$`, and leaves `$VAR` alone. */
export const clusterctl: Language = {
  scan: (template) =>
    scanTags(template, /\$[${]/g, (start, opener) =>
      opener === '$$'
        ? { kind: 'literal', start, end: start + 2, from: start + 1, to: start + 2 }
        : bracedVariable(template, start),
    ),
  escape: (text) => text.replace(/\$(?=[${])/g, '$$$$'),
};

/** GNU envsubst replaces both `${VAR}` and `$VAR`, and has no escape. */
export const envsubst: Language = {
  scan: (template) =>
    scanTags(template, /\$(?:\{|[A-Za-z_]\w*)/g, (start, opener) =>
      opener === '${'
        ? bracedVariable(template, start)
        : { kind: 'value', start, end: start + opener.length },
    ),
  escape: (text) => (/\$[{A-Za-z_]/.test(text) ? undefined : text),
};

/**
 * `<<NAME>>`, `@NAME@`, `@@name@@`, `@@{name}@@`, `%%NAME%%` and `##NAME##`, for a person or for sed to fill in, the `<%= name %>` of ERB and EJS, the
 * `#{name}#` of build pipelines, a Go template in square brackets, as in Scaleway's `[[[ .NodeIP ]]]`, `[your name]`, and
 * ytt's `#@ value`.
 */
export const PLACEHOLDER =
  /<<[A-Z][\w-]*>>|@(?<![\w@]@)[A-Z][A-Z\d_]+@|@@(?:\w+|\{[\w.]+\})@@|%%[A-Z][A-Z\d_]+%%|##(?<=(?:[^\s#]|[:=-] )##)[A-Z][A-Z\d_]+##|<%=.{1,200}?%>|#\{[\w.-]+\}#|\[{2,3} ?\.[A-Z][\w.]* ?\]{2,3}|\[(?:your|YOUR|Your)[-_ ][^\][,\n]{1,200}\]|#@(?<=[:-] #@) .+/;

export const placeholder: Language = {
  scan: (template) =>
    scanTags(template, new RegExp(PLACEHOLDER, 'g'), (start, opener) => ({
      kind: 'value',
      start,
      end: start + opener.length,
    })),
  escape: (text) => text,
};

function bracedVariable(template: string, start: number): Tag | undefined {
  const end = endOfTag(template, start + 2, '}', '');
  return end < 0 ? undefined : { kind: 'value', start, end };
}

import { insertAfter, insertBefore } from '../../fix/change';
import { scanTemplate } from '../../syntax/template/template';
import type { Text } from '../../text/text';
import type { Finding, Rule } from '../rule';

export const jinjaSyntaxClash: Rule = {
  id: 'cloud-init/jinja-syntax-clash',
  severity: 'error',
  docs: {
    summary: 'Shell or Go template syntax breaks the Jinja that cloud-init renders.',
    why: '`${#` opens a Jinja comment, `{{.Id}}` is no Jinja expression, and a hyphen in a key subtracts. The rule is silent inside raw blocks.',
    sources: ['https://github.com/jitsi/infra-configuration/pull/902'],
    bad: '## template: jinja\n#cloud-config\nruncmd:\n  - echo ${#PATH} > /run/length\n',
    good: '## template: jinja\n#cloud-config\nruncmd:\n  - echo {% raw %}${#PATH}{% endraw %} > /run/length\n',
  },
  check: {
    *userData({ parts }, { file }) {
      if (file.templates.some(({ dialects }) => dialects.includes('jinja'))) return;
      for (const { jinja, source } of parts) if (jinja) yield* clashesIn(source);
    },
  },
};

function* clashesIn(source: Text): Iterable<Finding> {
  let from = 0;
  for (const tag of [...scanTemplate(source, 'jinja'), undefined]) {
    const between = source.slice(from, tag?.start);
    for (const { index, 0: found } of between.value.matchAll(/\$\{#[^}\n]*\}/g))
      yield clash(source, from + index, from + index + found.length);
    if (!tag) return;
    from = tag.end;
    const at = source.slice(tag.start, tag.end);
    if (tag.kind !== 'value') continue;
    if (/^\{\{-?\s*(?:\w+ +)?[.$]/.test(at.value)) yield clash(source, tag.start, tag.end);
    else if (/^\{\{\s*(?:v1|ds)\.[\w.]+-[a-z]/.test(at.value))
      yield {
        at,
        message: 'Jinja reads the hyphen as a subtraction, so cloud-init drops the whole part.',
        help: 'Write the key with underscores.',
      };
  }
}

function clash(source: Text, start: number, end: number): Finding {
  const at = source.slice(start, end);
  // Jinja removes a newline that follows the closing tag.
  const rawLength = source.value[end] === '\n' ? at.length - 1 : at.length;
  return {
    at,
    message: `Jinja cannot render ${at.value}, so cloud-init drops the whole part.`,
    help: 'Wrap it in {% raw %} and {% endraw %}.',
    fixes: () => [
      {
        title: 'Wrap in a raw block',
        safe: at.value.startsWith('$'),
        changes: [insertBefore(at, '{% raw %}'), insertAfter(at, '{% endraw %}', rawLength)],
      },
    ],
  };
}

import { replaceText, type Fix } from '../../../fix/change';
import type { SyntaxProblem } from '../../../syntax/yaml/nodes';
import { outline } from '../../../syntax/yaml/outline';
import type { Text } from '../../../text/text';
import { fileKind } from '../../../model/written/kinds';
import type { Finding, Rule } from '../../rule';
import { describeSyntaxProblem } from './wording';

export const syntax: Rule = {
  id: 'yaml/syntax',
  severity: 'error',
  docs: {
    summary: 'The file is not YAML to the program that will read it.',
    why:
      'cloud-init discards the whole of a cloud-config that it cannot parse, SSH keys included, and `kubectl` ' +
      'refuses a manifest. The file is judged as its consumer would: cloud-init reads one document only, and ' +
      'rejects a tab anywhere outside quotes, comments and block scalars. Only the first error of a document is ' +
      'shown, and in an object nothing else in the rest of its block. ' +
      'An error next to template syntax is not reported, and the file is listed as skipped, unless it is in ' +
      'a Terraform template and no value or choice of branches can mend it.',
    sources: ['https://github.com/canonical/cloud-init/issues/3627'],
    bad: '#cloud-config\nhostname:\tworker-1\n',
    good: '#cloud-config\nhostname: worker-1\n',
  },
  yieldsTo: [
    'cloud-init/command-not-string',
    'cloud-init/jinja-without-header',
    'cloud-init/jinja-syntax-clash',
  ],
  check: {
    *file({ fence, documents, userData }) {
      if (fence) yield finding(fence, userData.length > 0 ? DISCARDED : REFUSED);
      for (const { document, consumer, unreadable } of documents) {
        const { error, text } = document;
        if (!error || unreadable) continue;
        yield consumer === 'cloud-init'
          ? finding(error, DISCARDED)
          : { ...finding(error, REFUSED), garbles: blockFrom(text, error.at) };
      }
    },
    writtenFile: ({ kind, yamlErrors }) =>
      yamlErrors.map((error) => finding(error, `so ${fileKind(kind).onProblem}`)),
  },
};

const DISCARDED = 'so cloud-init discards this whole configuration';
const REFUSED = 'so this document cannot be loaded';

/** From the line before the error to the end of their block. Recovery may have put any of these under another key. */
function blockFrom(document: Text, error: Text): Text | undefined {
  const offset = error.offsetIn(document) ?? -1;
  const lines = outline(document.value, () => false).filter(({ isEmpty }) => !isEmpty);
  const index = lines.findLastIndex(({ start }) => start <= offset);
  const [above, own] = [lines[index - 1], lines[index]];
  const depth = Math.min(above?.indent ?? 0, own?.indent ?? 0);
  if (!above || depth === 0) return undefined;
  const after = lines.slice(index).find(({ indent }) => indent < depth);
  return document.slice(above.start, after?.start ?? document.length);
}

function finding(problem: SyntaxProblem, consequence: string): Finding {
  const { cause, help, fix } = describeSyntaxProblem(problem);
  const changes = problem.replacements?.map(({ at, text }) => replaceText(at, text));
  const fixes = (): Fix[] => (fix && changes ? [{ ...fix, changes }] : []);
  return { at: problem.at, message: `${cause}, ${consequence}.`, help, fixes };
}

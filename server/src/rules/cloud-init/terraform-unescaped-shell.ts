import { insertBefore } from '../../fix/change';
import { scanTemplate } from '../../syntax/template/template';
import type { Rule } from '../rule';

export const terraformUnescapedShell: Rule = {
  id: 'cloud-init/terraform-unescaped-shell',
  severity: 'error',
  docs: {
    summary: 'Terraform reads shell syntax as its own interpolation.',
    why: 'The plan fails. Write `$${` and `%%{`; a backslash does not escape, and comments count.',
    sources: ['https://github.com/hashicorp/terraform/issues/33025'],
    bad: { 'user-data.tftpl': '#cloud-config\nruncmd:\n  - echo ${ZONE:-a}\n' },
    good: { 'user-data.tftpl': '#cloud-config\nruncmd:\n  - echo $${ZONE:-a}\n' },
  },
  check: {
    *file({ templates, surroundings: { callers } }) {
      if (callers.length > 0 && !callers.some(({ name }) => name === 'templatefile')) return;
      for (const { source, dialects, certain } of templates) {
        if (!certain || dialects[0] !== 'terraform') continue;
        const loopNames = [...source.value.matchAll(/\bfor\s+([\w\s,]+?)\s+in\b/g)].flatMap(
          ([, names = '']) => names.split(/[\s,]+/),
        );
        for (const tag of scanTemplate(source, 'terraform').filter(({ kind }) => kind === 'value')) {
          const at = source.slice(tag.start, tag.end);
          const sign = at.value.charAt(0);
          const isShell = sign === '%' || SHELL_ONLY.test(at.value);
          const name = /^\$\{(?!(?:true|false|null)\})([A-Za-z_]\w*)\}$/.exec(at.value)?.[1];
          const isMissing =
            name !== undefined &&
            !loopNames.includes(name) &&
            callers.some(({ variables }) => variables?.includes(name) === false);
          if (!isShell && !isMissing) continue;
          yield {
            at,
            message: `Terraform reads ${at.value} as its own ${isShell ? 'syntax' : 'variable, which is not passed'}, so the plan fails.`,
            help: `If it is meant for the node, double the ${sign}.`,
            fixes: () => [{ title: `Double the ${sign}`, safe: isShell, changes: [insertBefore(at, sign)] }],
          };
        }
      }
    },
  },
};

const SHELL_ONLY = /^\$\{(?:[#@*]|\w+(?::(?!:)|\[@\]|[#^,]|\/\/|%[^\w( ]))/;

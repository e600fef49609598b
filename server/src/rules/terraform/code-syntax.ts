import { isTerraformCode } from '../../model/reading/recognition';
import { parseHcl } from '../../syntax/hcl/parse';
import type { Rule } from '../rule';

/** Terraform 0.11 had a laxer syntax, and no reference or call outside quotes. */
const SINCE_0_12 = /^[ \t]*[\w-]+ *= *(?:(?:var|local|data|module|each|\w+_\w+)\.\w|\w+\()/m;
/** Another program, or the reader, fills the file in first. */
const FILLED_IN = /^[^"#\n]*(?:\{\{|\{%|<%)|^[ \t]*[\w-]+ *= *(?:\$|<\w|@|\.\.\.)|^[ \t]*(?:\.\.\.|[$%]\{)/m;

const files = (separator: string): Record<string, string> => ({
  'main.tf': `resource "aws_instance" "node" {
  user_data = join("\\n", [
    "#!/bin/sh"${separator}
    "swapoff -a",
  ])
}
`,
});

export const codeSyntax: Rule = {
  id: 'terraform/code-syntax',
  severity: 'error',
  docs: {
    summary: 'Terraform code that defines a boot does not parse.',
    why:
      'Terraform loads no module that has such a file. Only the first error is shown. Code that may be written for ' +
      'Terraform 0.11, or that another program fills in, is only listed as not checked.',
    sources: [],
    bad: files(''),
    good: files(','),
  },
  check: {
    *file({ path, text, evaluation }) {
      const [failure] = isTerraformCode(path) && !evaluation ? parseHcl(text).failures : [];
      if (!failure) return;
      const code = parseHcl(text).heredocs.reduce(
        (rest, { start, end }) => rest.slice(0, start) + ' '.repeat(end - start) + rest.slice(end),
        text.value,
      );
      if (!SINCE_0_12.test(code) || FILLED_IN.test(code)) return;
      yield {
        at: failure.at,
        message: `Terraform cannot parse this file, so the plan fails: ${failure.reason}.`,
        help: 'Correct it. `terraform fmt` shows whether the file parses.',
      };
    },
  },
};

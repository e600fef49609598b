import { codeProblemsOf } from '../../model/terraform/template-faults';
import { instanceWith } from '../examples/terraform';
import type { Example, Rule } from '../rule';

const files = (userData: string): Example =>
  instanceWith(userData, 'node.yaml', '#cloud-config\nhostname: ${name}\n');

export const wrongLoad: Rule = {
  id: 'terraform/wrong-load',
  severity: 'warning',
  docs: {
    summary: 'A machine is given the path of its user-data, or a template that was not rendered.',
    why:
      'A resource takes the text itself, and `file()` fills nothing in. A file counts as a template if it has an ' +
      '`%{ if }` or a `%{ for }`, a reference such as `${var.name}`, or a `${…}` under a key that no shell reads, or if it is named as one and nothing ' +
      'in it sets the name. The rule is silent on what a module is given, since that may load or render it.',
    sources: [],
    bad: files('file("node.yaml")'),
    good: files('templatefile("node.yaml", { name = "worker-1" })'),
  },
  check: {
    *file(file) {
      for (const problem of codeProblemsOf(file)) {
        if (problem.kind === 'path-as-content') {
          yield {
            at: problem.at,
            message: `This user-data only names ${problem.name ?? 'a file'}, so cloud-init gets none of that file's text.`,
            help: 'Load the file with file() or templatefile(), outside the quotes.',
          };
        } else if (problem.kind === 'not-rendered') {
          yield {
            at: problem.at,
            message: `This loads a template without rendering it, so ${problem.tag.value} reaches the node as it is written.`,
            help: 'Load it with templatefile(), and pass its variables.',
            related: [{ at: problem.tag, message: 'Nothing fills this in' }],
          };
        }
      }
    },
  },
};

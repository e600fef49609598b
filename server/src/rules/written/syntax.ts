import { replaceText } from '../../fix/change';
import { fileKind } from '../../model/written/kinds';
import { mayBeHandledUnseen } from '../../model/written/versions';
import { groupBy } from '../../util/collections';
import { writing } from '../examples/written-files';
import type { Rule } from '../rule';

const example = (comma: string): string =>
  writing('/etc/docker/daemon.json', `{\n  "log-driver": "journald"${comma}\n}`);

export const writtenSyntax: Rule = {
  id: 'written/syntax',
  severity: 'error',
  docs: {
    summary: 'The boot writes a file that its program cannot parse.',
    why:
      "The path tells the format: systemd's units, the TOML of containerd, CRI-O and Bottlerocket, the JSON of Docker " +
      "and CNI, sysctl, modules, fstab, sudoers, cron and apt's sources. The file is read after its appends and " +
      '`sed` edits, whether `write_files`, a here-document or `echo` writes it. Where the program only skips the ' +
      'line, the finding is a warning. Of three or more lines that are bad in one way, only the first is reported. The rule is silent on a line that a template may change, after an edit ' +
      'that it cannot apply, and for a file that the boot replaces or removes. It gives an info if commands that it cannot ' +
      'see follow.',
    sources: [],
    bad: example(','),
    good: example(''),
  },
  check: {
    writtenFile({ kind, problems, written }) {
      const { onProblem, skipsBadLines } = fileKind(kind);
      const mayChange = problems.length > 0 && written && mayBeHandledUnseen(written.plan, written.version);
      // Many bad lines of one kind are mostly a text that was meant for somewhere else.
      const alike = groupBy(problems, (problem) => (problem.fix ? problem : problem.cause));
      const distinct = [...alike.values()].flatMap((group) => (group.length > 2 ? group.slice(0, 1) : group));
      return distinct.map(({ at, cause, help, consequence, fix }) => ({
        at,
        severity: mayChange ? 'info' : skipsBadLines && !consequence ? 'warning' : 'error',
        message: `${cause}, so ${mayChange ? 'unless a later command changes the file, ' : ''}${consequence ?? onProblem}.`,
        help,
        // A line that was skipped starts to act.
        fixes: () =>
          fix
            ? [{ title: fix.title, safe: !fileKind(kind).hasLines, changes: [replaceText(fix.at, fix.text)] }]
            : [],
      }));
    },
  },
};

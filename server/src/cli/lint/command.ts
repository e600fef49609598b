import { reasonOf } from '../../host/errors';
import { shownPath } from '../../host/paths';
import type { Severity } from '../../rules/rule';
import { choice, readArguments } from '../arguments';
import { openProjects, type Project } from '../targets';
import { EXIT, styleOf, tell } from '../terminal';
import { jsonReport } from './json';
import { outcomeOf, type Checked } from './outcome';
import { textReport } from './text';

const OPTIONS = {
  format: { type: 'string' },
  'fail-on': { type: 'string' },
  'stdin-filename': { type: 'string' },
} as const;

const FAILING: Record<Severity, readonly Severity[]> = {
  error: ['error'],
  warning: ['error', 'warning'],
  info: ['error', 'warning', 'info'],
};

export async function lint(args: string[]): Promise<number> {
  const { values, positionals } = readArguments(args, OPTIONS);
  const format = choice('--format', values.format, ['text', 'json']);
  const failing = FAILING[choice('--fail-on', values['fail-on'], ['warning', 'error', 'info'])];
  const projects = await openProjects(positionals.length > 0 ? positionals : ['.'], {
    stdinFilename: values['stdin-filename'],
  });
  const checked = projects.flatMap(check);
  const outcome = outcomeOf(checked);
  process.stdout.write(
    format === 'json' ? jsonReport(outcome) : textReport(outcome, styleOf(process.stdout)),
  );
  if (checked.some(({ report }) => report.failures.length > 0)) return EXIT.trouble;
  return outcome.findings.some(({ severity }) => failing.includes(severity)) ? EXIT.findings : EXIT.done;
}

function check({ linter, paths, named }: Project): Checked[] {
  return [...paths].flatMap((path) => {
    const report = linter.lint(path);
    if (!report && named.has(path)) {
      tell(
        `${shownPath(path)} was not checked: it holds no cloud-init, kubeadm, Cluster API or Karpenter configuration.`,
      );
    }
    for (const { rule, error } of report?.failures ?? []) {
      tell(`the rule ${rule} failed on ${shownPath(path)}, which is a bug in Bringup: ${reasonOf(error)}`);
    }
    return report ? [{ workspace: linter.workspace, report }] : [];
  });
}

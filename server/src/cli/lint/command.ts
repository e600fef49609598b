import { STDIN } from '../../host/input';
import type { Severity } from '../../rules/rule';
import { choice, readArguments } from '../arguments';
import { shown } from '../places';
import { openProjects, type Project } from '../targets';
import { EXIT, reportBug, styleOf, tell } from '../terminal';
import { applyFixes, printDiff } from './fixing';
import { githubReport } from './github';
import { jsonReport } from './json';
import { outcomeOf, type Checked } from './outcome';
import { sarifReport } from './sarif';
import { textReport } from './text';
import { explainGaps } from './verbose';

const OPTIONS = {
  format: { type: 'string' },
  'fail-on': { type: 'string' },
  fix: { type: 'boolean' },
  'unsafe-fixes': { type: 'boolean' },
  diff: { type: 'boolean' },
  config: { type: 'string' },
  'stdin-filename': { type: 'string' },
  verbose: { type: 'boolean' },
} as const;

const REPORTS = { text: textReport, json: jsonReport, sarif: sarifReport, github: githubReport };

const FAILING: Record<Severity, readonly Severity[]> = {
  error: ['error'],
  warning: ['error', 'warning'],
  info: ['error', 'warning', 'info'],
};

export async function lint(args: string[]): Promise<number> {
  const { values, positionals } = readArguments(args, OPTIONS);
  const {
    fix = false,
    diff = false,
    'unsafe-fixes': unsafe = false,
    'stdin-filename': stdinFilename,
  } = values;
  const format = choice('--format', values.format, ['text', 'json', 'sarif', 'github']);
  const failing = FAILING[choice('--fail-on', values['fail-on'], ['warning', 'error', 'info'])];
  const names = positionals.length > 0 ? positionals : [stdinFilename === undefined ? '.' : STDIN];
  if (unsafe && !fix && !diff) throw new Error('--unsafe-fixes needs --fix or --diff.');
  if (diff && format !== 'text') {
    throw new Error(`--diff prints a diff, so it cannot go with --format ${format}.`);
  }
  if (stdinFilename !== undefined && !names.includes(STDIN)) {
    throw new Error('--stdin-filename names standard input, so - must be among the paths.');
  }

  const projects = await openProjects(names, { stdinFilename, config: values.config });
  if (diff) printDiff(projects, { unsafe });
  const fixed = fix && !diff ? applyFixes(projects, { unsafe }) : 0;
  const checked = projects.flatMap(check);
  if (values.verbose) projects.forEach(explainGaps);
  const outcome = outcomeOf(checked, fixed);
  // Fixed text that came through a pipe goes to standard output, and so the report cannot.
  const output = fix && projects.some(({ piped }) => piped.size > 0) ? process.stderr : process.stdout;
  if (!diff) output.write(REPORTS[format](outcome, styleOf(output)));
  return outcome.findings.some(({ severity }) => failing.includes(severity)) ? EXIT.findings : EXIT.done;
}

function check(project: Project): Checked[] {
  const { linter, paths, named } = project;
  return [...paths].flatMap((path) => {
    try {
      const report = linter.lint(path);
      if (!report && named.has(path)) tell(project.whyUnchecked(path));
      for (const { rule, error } of report?.failures ?? []) {
        reportBug(`the rule ${rule} on ${shown(path)}`, error);
      }
      // Until they are worked out, fixes hold on to the file's whole model.
      for (const problem of report?.problems ?? []) problem.fixes();
      return report ? [{ workspace: linter.workspace, report }] : [];
    } catch (error) {
      reportBug(`checking ${shown(path)}`, error);
      return [];
    }
  });
}

/** The result of a run in the terms that every output format uses: relative paths, lines and columns. */
import type { FileReport } from '../../engine/linter';
import { linesOf, type Place } from '../../engine/places';
import type { Problem } from '../../engine/problem';
import type { Severity } from '../../rules/rule';
import type { Workspace } from '../../workspace/workspace';
import { shown, shownPlace } from '../places';

export interface ShownFix {
  readonly title: string;
  readonly safe: boolean;
  readonly manual: boolean;
  readonly edits: readonly (Place & { readonly text: string })[];
}

export interface ShownFinding extends Place {
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
  readonly help: string;
  readonly related: readonly (Place & { readonly message: string })[];
  readonly fixes: readonly ShownFix[];
  /** The line on which the range starts. */
  readonly sourceLine: string;
}

export interface Outcome {
  readonly files: readonly { readonly path: string; readonly kinds: readonly string[] }[];
  readonly skipped: readonly { readonly path: string; readonly reason: string }[];
  readonly findings: readonly ShownFinding[];
  /** How many fixes were applied before these findings were taken. */
  readonly fixed: number;
}

export interface Checked {
  readonly workspace: Workspace;
  readonly report: FileReport;
}

export function outcomeOf(checked: readonly Checked[], fixed: number): Outcome {
  const files = checked
    .map((file) => ({ ...file, path: shown(file.report.path) }))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
  return {
    fixed,
    files: files.map(({ path, report }) => ({ path, kinds: report.kinds })),
    skipped: files.flatMap(({ path, report }) => report.skipped.map((reason) => ({ path, reason }))),
    findings: files.flatMap(({ workspace, report }) =>
      report.problems.map((problem) => findingOf(problem, workspace)),
    ),
  };
}

function findingOf(problem: Problem, workspace: Workspace): ShownFinding {
  const { rule, severity, message, help, span } = problem;
  const place = shownPlace(workspace, span);
  return {
    rule,
    severity,
    message,
    help,
    ...place,
    related: problem.related.map((other) => ({
      ...shownPlace(workspace, other.span),
      message: other.message,
    })),
    fixes: problem.fixes().map(({ title, safe, manual, edits }) => ({
      title,
      safe,
      manual,
      edits: edits.map((edit) => ({ ...shownPlace(workspace, edit), text: edit.text })),
    })),
    sourceLine: linesOf(workspace, span.file).lineText(place.range.start.line),
  };
}

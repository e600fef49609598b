import type { BootPlan } from '../model/boot/plan';
import { declaredIn, type Declarable } from '../model/files/declarations';
import type { BootFile } from '../model/files/file';
import { isOwnResource, isTerraformCode } from '../model/reading/recognition';
import type { ScriptCache } from '../syntax/shell/script-cache';
import type { Text } from '../text/text';
import { groupBy } from '../util/collections';
import { lazy } from '../util/lazy';
import type { Workspace } from '../workspace/workspace';
import { chartReadingsOf, type ChartReadings } from './chart-readings';
import { applyComments, type Sifted } from './comments/suppress';
import { ignoreFixes } from './comments/write';
import type { Configuration } from './config/configuration';
import { coverageOf } from './coverage';
import { withoutGarbled } from './follow-ons';
import { migrationsIn, type PlacedMigration } from './migrations';
import { OWN_RULES } from './own-rules';
import { placeFix, withoutFixes, type PlacedFix } from './placing';
import type { FileReport, PlacedFinding, RuleFailure } from './report';
import { runRules } from './run-rules';
import { copyOfFile, evaluatedReadings, plansOf } from './subjects';

const LIMIT_RULE = 'file/limit-exceeded';

/**
 * One check of one file. It owns the file's boot plans and all that is memoized on them, which are many times
 * larger than the file, so it is dropped once another file is checked or anything changes.
 */
export class FileAnalysis {
  /** Terraform code shows the boots that it builds. Any other file shows its own, if it has one. */
  readonly plans = lazy((): BootPlan[] => {
    const own = this.ownPlans();
    const evaluated = this.evaluated().flatMap(({ plans }) => plans);
    return evaluated.length > 0 && (own.length === 0 || isTerraformCode(this.file.path)) ? evaluated : own;
  });
  private readonly file: BootFile;
  private readonly chart: ChartReadings;
  private readonly ownPlans = lazy(() => plansOf(this.file, this.workspace.catalog, this.lists));
  private readonly evaluated = lazy(() => evaluatedReadings(this.file));
  private readonly results = lazy(() => this.check());
  private readonly findingsByKey = lazy(() => {
    const { findings, ignored } = this.results();
    return groupBy([...findings, ...ignored], keyOf);
  });

  constructor(
    file: BootFile,
    private readonly workspace: Workspace,
    private readonly configuration: Configuration,
    private readonly lists: ScriptCache,
  ) {
    this.chart = chartReadingsOf(file, workspace);
    const { chartProblems, exceeded } = this.chart;
    const pastLimits = [...file.exceeded, ...exceeded, ...workspace.catalog.exceededBy(file)];
    this.file = copyOfFile(file, { chartProblems, exceeded: pastLimits }, lists);
  }

  /** Nothing for a file that only holds objects that Bringup has no rules for. */
  report(): FileReport | undefined {
    const kinds = this.kinds();
    if (kinds.length === 0) return undefined;
    const { findings, ignored, failures } = this.results();
    return {
      path: this.file.path,
      kinds,
      ...coverageOf(this.file, this.plans()),
      findings: findings.map(withoutFixes),
      ignored: ignored.map(withoutFixes),
      failures,
    };
  }

  fixesOf(finding: PlacedFinding): readonly PlacedFix[] {
    return this.findingsByKey().get(keyOf(finding))?.[0]?.fixes() ?? [];
  }

  ignoreFixes(finding: PlacedFinding): PlacedFix[] {
    const isAboutComments = Object.values(OWN_RULES).some(({ id }) => id === finding.rule);
    if (isAboutComments || finding.rule === LIMIT_RULE) return [];
    return ignoreFixes(this.file, this.ownPlans(), finding).flatMap(placeFix);
  }

  migrations(): PlacedMigration[] {
    return migrationsIn(this.file, this.plans(), this.workspace.catalog, (name, at, only) =>
      this.declared(name, at, only),
    );
  }

  /** A kustomization or a patch is named after the objects that it changes. */
  private kinds(): readonly string[] {
    const { path, kinds, kustomization } = this.file;
    if (kinds.length > 0 && !kustomization) return kinds;
    if (kustomization && this.file.exceeded.length > 0) return ['Kustomization'];
    const patched = this.workspace.catalog.resourcesIn(path).filter(isOwnResource);
    return patched.length > 0 ? [...new Set(patched.map(({ kind }) => kind))] : kinds;
  }

  private check(): Sifted & { failures: readonly RuleFailure[] } {
    const { file } = this;
    const masked = { file, plans: this.ownPlans(), adapt: this.chart.adaptMasked };
    const readings = [masked, ...this.evaluated(), ...this.chart.readings];
    const results = runRules(readings, this.workspace.catalog, (name, at, only) =>
      this.declared(name, at, only),
    );
    const settings = this.configuration.settingsOf(file.path);

    const pastLimit = results.findings.find(({ rule }) => rule === LIMIT_RULE);
    const isBroken = file.documents.some(({ document }) => document.error);
    const isFullyChecked = !pastLimit && !isBroken && file.skipped.length + results.failures.length === 0;
    const sifted = applyComments(file, pastLimit ? [pastLimit] : results.findings, isFullyChecked);
    const findings = sifted.findings.flatMap((finding) => {
      const level = pastLimit && finding !== pastLimit ? 'off' : settings.levelOf(finding.rule);
      return level === 'off' ? [] : [{ ...finding, severity: level ?? finding.severity }];
    });
    const failures = results.failures.filter(({ rule }) => settings.levelOf(rule) !== 'off');
    return { findings: withoutGarbled(findings, sifted.ignored), ignored: sifted.ignored, failures };
  }

  private declared(name: Declarable, at: Text, only?: 'comment'): string | undefined {
    const previewed = name === 'kubernetes' ? this.configuration.overrides.kubernetes : undefined;
    if (previewed !== undefined) return previewed;
    const own =
      at.span().file === this.file.path || !this.file.surroundings.terraform
        ? undefined
        : this.declared(name, this.file.text, only);
    // An evaluated boot may start in another file than the one that declares its image.
    if (own !== undefined) return own;
    const { file: path, start } = at.span();
    const file = this.workspace.file(path);
    const comment = file && declaredIn(file, name, start);
    return only ? comment : (comment ?? this.configuration.settingsOf(path)[name]);
  }
}

function keyOf({ rule, span, message }: PlacedFinding): string {
  return `${rule} ${span.start} ${span.end} ${message}`;
}

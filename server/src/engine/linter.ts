import type { BootPlan } from '../model/boot/plan';
import { declaredIn, type Declarable } from '../model/declarations';
import type { Text } from '../text/text';
import type { FileSystem } from '../workspace/file-system';
import { isCatalogued, Workspace } from '../workspace/workspace';
import { runRules, type RuleResults } from './run-rules';
import { plansOf } from './subjects';

export interface LinterOptions {
  /** The workspace folder: absolute, with `/`, as all paths here are. */
  readonly root: string;
  readonly disk: FileSystem;
}

export interface FileReport extends RuleResults {
  readonly path: string;
  /** What the file was recognised as. */
  readonly kinds: readonly string[];
  /** Why parts of it were not checked. */
  readonly skipped: readonly string[];
}

/** Lints the files of one workspace folder. Tell `workspace` about files, then ask for their reports. */
export class Linter {
  readonly workspace: Workspace;

  constructor({ root, disk }: LinterOptions) {
    this.workspace = new Workspace(root, disk, () => ({}));
  }

  /** Nothing for a file that is not ours. */
  lint(path: string): FileReport | undefined {
    const file = this.workspace.file(path);
    if (!file) return undefined;
    const { catalog } = this.workspace;
    const kinds = file.kinds.length > 0 ? file.kinds : this.workspace.kindsPatchedBy(path);
    if (kinds.length === 0) return undefined;
    const results = runRules(file, this.plans(path), catalog, (name, at) => this.declared(name, at));
    return { path, kinds, skipped: [...new Set(file.skipped)], ...results };
  }

  /** Whether other files can change this one's findings. For plain user-data, they seldom can. */
  dependsOnOthers(path: string): boolean {
    if (isCatalogued(this.workspace.file(path))) return true;
    return this.lint(path) !== undefined && this.workspace.catalog.wasSearched;
  }

  plans(path: string): BootPlan[] {
    const file = this.workspace.file(path);
    return file ? plansOf(file, this.workspace.catalog) : [];
  }

  private declared(name: Declarable, at: Text): string | undefined {
    const { file: path, start } = at.span();
    const file = this.workspace.file(path);
    return file && declaredIn(file, name, start);
  }
}

/** Sorts the paths of a command line into workspaces, as the editor would see them. */
import { posix } from 'node:path';
import { Linter } from '../engine/linter';
import { Disk } from '../host/disk';
import { reasonOf, type UnreadableListener } from '../host/errors';
import { kindOfInput, readStream, STDIN } from '../host/input';
import { enginePath, nearestFolderWith, shownPath } from '../host/paths';
import { walk } from '../host/walk';
import type { Source } from '../model/file';
import { cached } from '../text/collections';
import { lazy } from '../text/lazy';
import type { FileSystem } from '../workspace/file-system';
import { tell } from './terminal';

export interface TargetOptions {
  readonly stdinFilename?: string | undefined;
}

/** One workspace folder, and the files in it that the user asked about. */
export class Project {
  readonly linter: Linter;
  readonly paths = new Set<string>();
  /** Those that were named one by one. */
  readonly named = new Set<string>();
  /** What came through a pipe. It stands in for the file of that name. */
  readonly piped = new Map<string, Source>();
  /** Reads the whole workspace folder, once, and gives its files. */
  readonly index: () => readonly string[];

  /** Without a root, the files meet no others. */
  constructor(root: string | undefined) {
    const onUnreadable: UnreadableListener = (path, reason) =>
      tell(`${shownPath(path)} was not read: ${reason}.`);
    const real = new Disk(onUnreadable);
    const disk: FileSystem = {
      read: (path) => this.piped.get(path) ?? real.read(path),
      list: (directory) => real.list(directory),
    };
    this.linter = new Linter({ root: root ?? enginePath('.'), disk });
    this.index = lazy(() => {
      const paths = root === undefined ? [] : [...walk(root, onUnreadable)];
      for (const path of paths) this.linter.workspace.add(path);
      return paths;
    });
  }

  /** Reads the named files, and the rest of the workspace only if their findings can depend on it. */
  load(): void {
    for (const path of this.named) this.linter.workspace.add(path);
    if ([...this.named].some((path) => this.linter.dependsOnOthers(path))) this.index();
  }
}

/** Throws at the first path that cannot be read. */
export async function openProjects(names: readonly string[], options: TargetOptions): Promise<Project[]> {
  const projects = new Map<string | undefined, Project>();
  const taken = new Set<string>();
  const projectAt = (root: string | undefined): Project => cached(projects, root, () => new Project(root));
  const take = (project: Project, path: string): void => {
    if (!taken.has(path)) project.paths.add(path);
    taken.add(path);
  };

  for (const { name, kind } of [...new Set(names)].map((name) => ({ name, kind: kindOf(name) }))) {
    const pipedName = name === STDIN ? options.stdinFilename : undefined;
    const path = enginePath(name === STDIN ? (pipedName ?? '<stdin>') : name);
    if (kind === 'folder') {
      for (const file of projectAt(path).index()) take(projectAt(path), file);
      continue;
    }
    const project = projectAt(
      kind === 'file' || pipedName !== undefined ? workspaceFolderOf(path) : undefined,
    );
    if (kind === 'stream') project.piped.set(path, await readStream(name));
    project.named.add(path);
    take(project, path);
  }
  for (const project of projects.values()) project.load();
  return [...projects.values()];
}

function kindOf(name: string): ReturnType<typeof kindOfInput> {
  try {
    return kindOfInput(name);
  } catch (error) {
    throw new Error(`cannot read ${name}: ${reasonOf(error)}.`, { cause: error });
  }
}

function workspaceFolderOf(file: string): string {
  return nearestFolderWith(file, ['.bringup.yaml', '.git']) ?? posix.dirname(file);
}

import { posix } from 'node:path';
import { Linter } from '../engine/linter';
import { Disk } from '../host/disk';
import { isWalked, walk } from '../host/walk';

/** One workspace folder: its linter, and an index of its files that is built a little at a time. */
export class Folder {
  readonly linter: Linter;
  readonly settingsMistakes: readonly string[];
  /** The files that the walk has reached. */
  private readonly indexed = new Set<string>();
  private readonly disk = new Disk();
  private state: 'unread' | Iterator<string> | 'indexed';

  /** In a folder that is not walked, only open files meet each other. */
  constructor(
    readonly root: string,
    settings: object,
    private readonly options: { readonly isWalked: boolean },
  ) {
    this.linter = new Linter({ root, disk: this.disk });
    this.settingsMistakes = this.linter.configure(settings);
    this.state = options.isWalked ? 'unread' : 'indexed';
  }

  get isUnread(): boolean {
    return this.state === 'unread';
  }

  get isIndexing(): boolean {
    return typeof this.state === 'object';
  }

  holds(path: string): boolean {
    return isBelow(this.root, path);
  }

  startIndexing(): void {
    if (this.isUnread) this.state = walk(this.root);
  }

  /** Reads files until the time is up or none is left. */
  indexFor(milliseconds: number): void {
    const deadline = performance.now() + milliseconds;
    while (typeof this.state === 'object' && performance.now() < deadline) {
      const next = this.state.next();
      if (next.done) {
        this.state = 'indexed';
      } else if (!this.indexed.has(next.value)) {
        this.indexed.add(next.value);
        this.linter.workspace.add(next.value);
      }
    }
  }

  /** Takes in a file or folder that changed, appeared or went. Returns whether other files' findings may change. */
  refresh(path: string): boolean {
    const { workspace, configuration } = this.linter;
    if (configuration.isConfigFile(path) || workspace.file(path)) return workspace.refresh(path);
    if (!this.options.isWalked) return false;
    // A folder that is moved or deleted raises one event, and none for its files.
    if (this.disk.list(path).length > 0 || posix.basename(path) === '.gitignore') {
      if (!this.isUnread) this.state = walk(this.root);
      return false;
    }
    const gone = workspace.paths.filter((file) => isBelow(path, file));
    for (const file of gone) {
      this.indexed.delete(file);
      workspace.refresh(file);
    }
    return gone.length > 0 || (isWalked(this.root, path) && workspace.refresh(path));
  }
}

function isBelow(folder: string, path: string): boolean {
  return path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);
}

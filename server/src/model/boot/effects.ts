import type { Arguments } from '../../syntax/shell/arguments';
import type { Word } from '../../syntax/shell/types';
import type { Mapping, Node } from '../../syntax/yaml/nodes';
import type { Text } from '../../text/text';
import type { Need } from './things';

/**
 * What a step does to the node, however it is spelt. Paths are absolute, with no trailing slash; like names,
 * they may hold holes or globs.
 */
interface EffectDetails {
  write: {
    readonly path: string;
    /** Absent if we cannot see it: a download, a program's output, `contentFrom`. */
    readonly content: Text | undefined;
    readonly append: boolean;
    /** The item of `write_files` or `files`. */
    readonly entry?: Mapping;
    /** The file that it is a copy of. */
    readonly copyOf?: string;
    /** As `chmod` takes it, where the command gives one. */
    readonly mode?: string | undefined;
    readonly link?: boolean;
  };
  /** `parents` are made too, as by `mkdir -p`. */
  directory: { readonly path: string; readonly parents: boolean };
  /** An edit in place, by sed or the like. */
  edit: { readonly path: string; readonly scripts: readonly Text[] };
  read: { readonly path: string };
  /** `reach` is what it can take: `rm` only files, `rmdir` and `rm -d` empty directories, `rm -r` and `mv` all. */
  remove: { readonly path: string; readonly reach: 'files' | 'empty-directories' | 'all' };
  chmod: { readonly path: string; readonly mode: string; readonly recursive: boolean };
  chown: { readonly path: string; readonly recursive: boolean };
  partition: { readonly device: string };
  format: {
    readonly device: string | undefined;
    readonly label: string | undefined;
    readonly filesystem: string | undefined;
    /** The item of `fs_setup` or `diskSetup.filesystems`. */
    readonly entry?: Node;
  };
  /** `device` is as written: a path, `LABEL=x`, or the directory of a bind mount. */
  mount: {
    readonly device: string;
    readonly path: string;
    readonly filesystem: string | undefined;
    readonly bind: boolean;
  };
  swap: { readonly on: boolean };
  /** `source` is a URL or an object in a bucket. `savedAs` is the file that it is asked to go to, if any. */
  download: { readonly source: string; readonly savedAs: string | undefined };
  /** `archive` is a path, or the address that it is piped from. */
  extract: { readonly archive: string; readonly directory: string; readonly members: readonly string[] };
  /** A kernel parameter is set for the running system. `key` has dots. */
  sysctl: { readonly key: string; readonly value: string };
  /** The parameters that files hold are applied. */
  'sysctl-load': {
    /** A bare `sysctl -p` reads only `/etc/sysctl.conf`. */
    readonly onlyMainFile?: true;
  };
  /** A kernel module is loaded. */
  module: { readonly name: string };
  account: {
    readonly kind: 'user' | 'group';
    readonly name: string;
    /** A user's home directory, if one is made and we can see where. */
    readonly home?: string | undefined;
    /** A user's primary group, if it is known. */
    readonly group?: string | undefined;
  };
  /** `manager` is the program, or `packages` for cloud-init's own key. */
  install: { readonly name: string; readonly version: string | undefined; readonly manager: string };
  /** The package index is brought up to date. */
  refresh: object;
  /** All installed packages are brought up to date. */
  upgrade: object;
  /** `unit` has no `.service`. `enable --now` gives both an `enable` and a `start`. */
  service: { readonly action: string; readonly unit: string; readonly blocks: boolean };
  /** Cluster API's own call has no `args`; its action is `init` where the first machine inits and others join. */
  kubeadm: {
    readonly action: string;
    readonly args: Arguments | undefined;
    readonly config: string | undefined;
  };
  variable: { readonly name: string; readonly value: Word | undefined; readonly exported: boolean };
  /** `ifRequired`: only when an upgraded package asks for it. */
  reboot: { readonly delayed: boolean; readonly ifRequired?: boolean };
  'power-off': object;
  /** cloud-init itself runs this, and no shell. */
  run: { readonly command: string; readonly module?: string | undefined };
  /** A need that none of the step's other effects implies. */
  need: Omit<Need, 'at'>;
  /** Something runs that we cannot read, and may do anything. */
  opaque: { readonly why: string };
}

export type EffectType = keyof EffectDetails;

export type EffectOf<T extends EffectType> = EffectDetails[T] & {
  readonly type: T;
  /** The word or the value that names what it acts on. */
  readonly at: Text;
  /** What it acts on is wholly unknown, so it may be any effect of its type. */
  readonly unknown?: boolean;
};

export type Effect = { [T in EffectType]: EffectOf<T> }[EffectType];

import type { ExceededLimit } from '../../syntax/yaml/nodes';
import type { Text } from '../../text/text';
import type { Resource } from '../objects/resource';
import type { CodeProblem } from '../terraform/problems';
import type { Load } from '../terraform/scope';
import type { BootFile, Contents, Skipped } from './file';
import type { TerraformUse } from './user-data';

/** A value of several lines, in a place where its later lines need an indent. */
export interface UnindentedValue {
  readonly tag: Text;
  readonly lacking: 'first line' | 'later lines';
  /** The indent of the tag's line. */
  readonly column: number;
  readonly startsLine: boolean;
}

/** User-data or a manifest with its values filled in. It may be made of the text of several files. */
export interface Evaluation {
  readonly contents: Contents;
  /** The header of the resource that takes it, or of the module call that leads there. */
  readonly call: Text;
  /** As Terraform names the resource: `module.pool.hcloud_server.node`. */
  readonly address: string;
  /** It rests on defaults that the user can override, so none of its faults is certain. */
  readonly usesDefaults: boolean;
  readonly unindented: readonly UnindentedValue[];
  /** The template tags that printed nothing. */
  readonly emptyTags: readonly Text[];
  /** Those that were given a list or a map to print. */
  readonly collectionTags: readonly Text[];
}

/** What Terraform code does with one file, or defines in it. */
export interface TerraformUsage {
  /** The calls that load it. */
  readonly callers: Load[];
  /** Where it, or one of its heredocs, is user-data by itself. */
  readonly uses: TerraformUse[];
  /** Those that it has a part in. */
  readonly evaluations: Evaluation[];
  /** The objects that its code builds. */
  readonly resources: Resource[];
  readonly problems: CodeProblem[];
  readonly skipped: Skipped[];
  readonly exceeded: ExceededLimit[];
}

export function emptyUsage(): TerraformUsage {
  return { callers: [], uses: [], evaluations: [], resources: [], problems: [], skipped: [], exceeded: [] };
}

/** The other readings of a file that have more of Terraform's values than this one. */
export function fullerEvaluations({ evaluation, surroundings }: BootFile): readonly Evaluation[] {
  const all = surroundings.terraform?.evaluations ?? [];
  if (!evaluation) return all;
  return evaluation.usesDefaults ? [] : all.filter(({ usesDefaults }) => usesDefaults);
}

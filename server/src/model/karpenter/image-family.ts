/** A node class, held against the contract of its image family. */
import { FAMILY_CONTRACTS, IMAGE_NAME_PREFIXES, type FamilyContract } from '../../facts/ami-families';
import type { Word } from '../../syntax/shell/types';
import type { Node } from '../../syntax/yaml/nodes';
import { isAbsent, nameAt, stringAt } from '../../syntax/yaml/read';
import type { Command } from '../boot/step';
import type { NodeClass } from './node-class';

export function contractOf({ family }: NodeClass): FamilyContract | undefined {
  return FAMILY_CONTRACTS.get(family ?? '');
}

/** The family of the public EKS image that it boots. Nothing for an image of the user's own, or one chosen by id. */
export function publicFamilyOf({
  spec,
  family,
  aliases,
  imageTerms,
  isFragment,
}: NodeClass): string | undefined {
  const { known, complete } = imageTerms;
  const takesDefault = complete && known.length === 0 && !isFragment && isAbsent(spec, 'amiSelector');
  if (aliases.length > 0 || takesDefault) return family;
  if (!complete) return undefined;
  const [named, ...others] = known.map((term) =>
    isAbsent(term, 'owner') || stringAt(term, 'owner') === 'amazon' ? familyOfImage(term) : undefined,
  );
  return others.every((other) => other === named) ? named : undefined;
}

/** By the name in a term of `amiSelectorTerms`. */
export function familyOfImage(term: Node): string | undefined {
  const name = nameAt(term, 'name') ?? '';
  return [...IMAGE_NAME_PREFIXES].find(([, prefixes]) =>
    prefixes.some((prefix) => name.startsWith(prefix)),
  )?.[0];
}

/** The word that names what runs, also behind `bash` or `source`. */
export function programOf({ name, nameWord, args }: Command): Word | undefined {
  const isShell = ['sh', 'bash', 'source', '.'].includes(name ?? '');
  return isShell ? args.find(({ text }) => !text.value.startsWith('-')) : nameWord;
}

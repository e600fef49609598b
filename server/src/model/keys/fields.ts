/** Shows a tree to a constraint, and notes whether it read something that is not known. */
import type { Breach, Constraint, Field } from '../../facts/keys/constraints';
import { readingOf, type Reader } from '../../facts/keys/readers';
import { mayHoldPlaceholder } from '../../syntax/template/stand-ins';
import type { Node } from '../../syntax/yaml/nodes';
import { booleanAt, branchOf, entryOf, isNull, numberAt, stringAt } from '../../syntax/yaml/read';
import { isUndecided } from './fit';
import { mayHideKeys, nameOfPlace, type Place } from './places';

interface Evaluation {
  readonly reader: Reader;
  /** The template branch of the value that the constraint is on. What is in another may be there or not. */
  readonly branch: string;
  /** Keys may be added to any mapping later, and empty values filled in. */
  readonly partial: boolean;
  isCertain: boolean;
}

/** The breach, with the place to mark, if the constraint is certainly broken. */
export function breachOf(
  constraint: Constraint,
  place: Place,
  reader: Reader,
  partial: boolean,
): (Breach & { readonly place: Place }) | undefined {
  const evaluation = { reader, partial, branch: branchOf(place.node), isCertain: true };
  const breach = constraint(new TreeField(place, true, evaluation));
  return breach?.at instanceof TreeField && evaluation.isCertain
    ? { ...breach, place: breach.at.place }
    : undefined;
}

class TreeField implements Field {
  constructor(
    /** For a key that is not written, the nearest place above it. */
    readonly place: Place,
    private readonly isWritten: boolean,
    private readonly evaluation: Evaluation,
  ) {}

  get name(): string {
    return nameOfPlace(this.place);
  }

  get isSet(): boolean {
    const node = this.read();
    if (!node || isNull(node)) return false;
    return !(readingOf(this.evaluation.reader).ignoresEmpty && stringAt(node) === '');
  }

  get text(): string | undefined {
    const text = stringAt(this.read());
    this.doubtIf(mayHoldPlaceholder(text ?? ''));
    return text;
  }

  get number(): number | undefined {
    return numberAt(this.read());
  }

  get flag(): boolean | undefined {
    return booleanAt(this.read());
  }

  get members(): Field[] {
    const node = this.read();
    if (!node || node.kind === 'scalar') return [];
    const places: Place[] =
      node.kind === 'sequence'
        ? node.items.map((item) => ({ node: item, shape: undefined, parent: this.place }))
        : node.entries.map((entry) => ({ node: entry.value, shape: undefined, entry, parent: this.place }));
    this.doubtIf(mayHideKeys(node));
    // An item that a template writes may stand for any number of them.
    this.doubtIf(places.some(({ node: member, entry }) => !entry && isUndecided(member)));
    return places.map((place) => this.member(place));
  }

  isOneOf(words: readonly string[]): boolean {
    const text = stringAt(this.read()) ?? '';
    this.doubtIf(!words.includes(text) && mayHoldPlaceholder(text));
    return words.includes(text);
  }

  at(...keys: readonly string[]): Field {
    return keys.reduce<TreeField>((field, key) => field.child(key), this);
  }

  private child(key: string): TreeField {
    const node = this.read();
    const entry = entryOf(node, key);
    if (entry) return this.member({ node: entry.value, shape: undefined, entry, parent: this.place });
    // A value of the wrong type has a finding of its own.
    const isMistyped = node !== undefined && node.kind !== 'mapping' && !isNull(node);
    this.doubtIf(mayHideKeys(node) || isMistyped || this.evaluation.partial);
    return new TreeField(this.place, false, this.evaluation);
  }

  private member(place: Place): TreeField {
    this.doubtIf(branchOf(place.entry?.key ?? place.node) !== this.evaluation.branch);
    return new TreeField(place, true, this.evaluation);
  }

  private read(): Node | undefined {
    const node = this.isWritten ? this.place.node : undefined;
    this.doubtIf(node !== undefined && (isUndecided(node) || (this.evaluation.partial && isNull(node))));
    return node;
  }

  private doubtIf(isUnknown: boolean): void {
    if (isUnknown) this.evaluation.isCertain = false;
  }
}

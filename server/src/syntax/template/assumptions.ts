/** What the branches taken so far say about a template's other conditions. */
import { addTo } from '../../util/collections';
import { memoize } from '../../util/lazy';
import type { Tag } from './tags';

interface Release {
  readonly subject: string;
  readonly least: number;
}

interface Test {
  readonly key: string;
  readonly negated: boolean;
  /** What an equality compares with a literal. */
  readonly subject?: string;
  /** For a test that a version is at least some other. */
  readonly release?: Release;
  /** For a conjunction. `a or b` is `not (not a and not b)`. */
  readonly parts?: readonly Test[];
}

/** A longer condition is one opaque test. */
const LONGEST_CONDITION = 400;

/** Ansible's and Helm's. */
const VERSION_TESTS = [
  /^(?<not>not )?(?<subject>.+) is version(?:_compare)?\(["']v?(?<version>[\d.]+)["'], ?["'](?<operator>[<>]=?)["']\)$/,
  /^semverCompare "(?<operator>[<>]=?) ?v?(?<version>[\d.]+)(?:-0)?" (?<subject>.+)$/,
];

/** Conditions are compared as text: `x` contradicts `not x` and `not x and y`, and `os == "a"` contradicts `os == "b"`. */
export class Assumptions {
  private readonly truths = new Map<string, boolean>();
  private readonly settledSubjects = new Set<string>();
  private readonly releases: (Release & { readonly truth: boolean })[] = [];
  /** The parts of each false conjunction, under the key of each. */
  private readonly refuted = new Map<string, (readonly Test[])[]>();

  valueOf(tag: Tag): boolean | undefined {
    const test = testOf(tag);
    return test ? (this.outcomeOf(test) ?? this.outcomeLeftFor(test)) : true;
  }

  assume(tag: Tag, holds: boolean): void {
    const test = testOf(tag);
    if (test) this.settle(test, holds);
  }

  private outcomeOf({ key, negated, subject, release, parts }: Test): boolean | undefined {
    const outcomes = parts?.map((part) => this.outcomeOf(part));
    const isExcluded =
      (subject !== undefined && this.settledSubjects.has(subject)) || outcomes?.includes(false);
    const isImplied = outcomes?.every((outcome) => outcome) ? true : undefined;
    const truth =
      this.truths.get(key) ?? (release && this.reaches(release)) ?? (isExcluded ? false : isImplied);
    return truth === undefined ? undefined : truth !== negated;
  }

  private reaches({ subject, least }: Release): boolean | undefined {
    return this.releases.find(
      (known) => known.subject === subject && (known.truth ? known.least >= least : known.least <= least),
    )?.truth;
  }

  /** Of a false conjunction whose other parts hold, the last one does not. */
  private outcomeLeftFor({ key, negated }: Test): boolean | undefined {
    const last = this.refuted
      .get(key)
      ?.find((parts) => parts.every((part) => part.key === key || this.outcomeOf(part)))
      ?.find((part) => part.key === key);
    return last && last.negated !== negated;
  }

  private settle({ key, negated, subject, release, parts = [] }: Test, holds: boolean): void {
    if (this.truths.has(key)) return;
    const truth = holds !== negated;
    this.truths.set(key, truth);
    if (truth && subject !== undefined) this.settledSubjects.add(subject);
    if (release) this.releases.push({ ...release, truth });
    for (const part of parts) {
      if (truth) this.settle(part, true);
      else addTo(this.refuted, part.key, parts);
    }
  }
}

const testOf = memoize((tag: Tag): Test | undefined => {
  if ((tag.kind !== 'open' && tag.kind !== 'else') || tag.condition === undefined) return undefined;
  const condition = tag.condition.trim().replace(/\s+/g, ' ');
  const isOpaque = condition.length > LONGEST_CONDITION || condition.startsWith('for ');
  return isOpaque ? { key: condition, negated: false } : parseTest(condition);
});

function parseTest(condition: string): Test {
  const words = outerWords(condition);
  if (words.length === 1 && /^\(.*\)$/.test(condition)) return parseTest(condition.slice(1, -1).trim());
  const alternatives = operandsOf(words, 'or', '||');
  if (alternatives) return { key: condition, negated: true, parts: alternatives.map(parseTest).map(negate) };
  const parts = operandsOf(words, 'and', '&&');
  if (parts) return { key: condition, negated: false, parts: parts.map(parseTest) };
  const comparison =
    /^(?<subject>[^ =!]+) ?(?<operator>[=!]=) ?["'](?<value>[^"']*)["']$/.exec(condition) ??
    /^(?<operator>eq|ne) (?<subject>\S+) "(?<value>[^"]*)"$/.exec(condition);
  if (comparison?.groups) {
    const { subject = '', operator, value = '' } = comparison.groups;
    return { key: `${subject}==${value}`, negated: operator === '!=' || operator === 'ne', subject };
  }
  const release = VERSION_TESTS.map((pattern) => pattern.exec(condition)?.groups).find(Boolean);
  if (release) return versionTest(release);
  const negation = /^(?:not |! ?)(.+)$/.exec(condition)?.[1];
  return negation && outerWords(negation).length === 1
    ? negate(parseTest(negation))
    : { key: condition, negated: false };
}

/** Each is put as "at least", so `> 1.30.0` asks for a little more than that. */
function versionTest({
  not,
  subject = '',
  version = '',
  operator = '',
}: Partial<Record<string, string>>): Test {
  const [major = 0, minor = 0, patch = 0] = version.split('.').map(Number);
  const least = major * 1e6 + minor * 1e3 + patch + (operator === '>' || operator === '<=' ? 0.5 : 0);
  const negated = operator.startsWith('<') !== (not !== undefined);
  return { key: `${subject}>=${least}`, negated, release: { subject, least } };
}

const negate = (test: Test): Test => ({ ...test, negated: !test.negated });

/** Go writes the operator first, and Jinja and Terraform between its operands. */
function operandsOf(words: readonly string[], name: string, sign: string): string[] | undefined {
  if (words.includes('?') || words.includes('if')) return undefined;
  if (words[0] === name) return words.includes('|') ? undefined : words.slice(1);
  const operands: string[][] = [[]];
  for (const word of words) {
    if (word === name || word === sign) operands.push([]);
    else operands.at(-1)?.push(word);
  }
  return operands.length > 1 ? operands.map((operand) => operand.join(' ')) : undefined;
}

/** Parted at the spaces outside quotes and brackets. */
function outerWords(condition: string): string[] {
  const words: string[] = [];
  let [word, depth] = ['', 0];
  for (const [token] of condition.matchAll(/"[^"]*"|'[^']*'|./g)) {
    if (token === '(' || token === '[') depth++;
    if (token === ')' || token === ']') depth--;
    if (token !== ' ' || depth > 0) word += token;
    else {
      words.push(word);
      word = '';
    }
  }
  return [...words, word];
}

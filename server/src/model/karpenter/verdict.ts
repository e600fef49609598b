/** Three-valued logic. */
export type Verdict = 'yes' | 'no' | 'unknown';

export function verdictOf(isSure: boolean, isPossible: boolean): Verdict {
  if (isSure) return 'yes';
  return isPossible ? 'unknown' : 'no';
}

export function both(a: Verdict, b: Verdict): Verdict {
  return verdictOf(a === 'yes' && b === 'yes', a !== 'no' && b !== 'no');
}

export function either(a: Verdict, b: Verdict): Verdict {
  return verdictOf(a === 'yes' || b === 'yes', a !== 'no' || b !== 'no');
}

/** `complete` says that there are no members besides these. */
export function forAll<T>(members: Iterable<T>, complete: boolean, test: (member: T) => Verdict): Verdict {
  let verdict: Verdict = complete ? 'yes' : 'unknown';
  for (const member of members) {
    verdict = both(verdict, test(member));
    if (verdict === 'no') break;
  }
  return verdict;
}

export function forSome<T>(members: Iterable<T>, complete: boolean, test: (member: T) => Verdict): Verdict {
  let verdict: Verdict = complete ? 'no' : 'unknown';
  for (const member of members) {
    verdict = either(verdict, test(member));
    if (verdict === 'yes') break;
  }
  return verdict;
}

/** An absent string is an unknown one. */
export function equal(a: string | undefined, b: string | undefined): Verdict {
  if (a === undefined || b === undefined) return 'unknown';
  return a === b ? 'yes' : 'no';
}

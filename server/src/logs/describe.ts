import { isDirect, occurrences, type Detection } from './detect';
import { evidenceOf, valuesOf } from './evidence';
import type { Cause, Symptom } from './explanation';
import type { Sighting } from './scan';
import type { CauseSignature, Values } from './signature';
import { duration, fillCommand, fillProse } from './wording';

/** From this many occurrences, or this long, a passing condition is a fault. */
const PERSISTENT_COUNT = 3;
const PERSISTENT_SECONDS = 120;

export function describeSymptom({ signature, sightings }: Detection, values: Values): Symptom {
  const notes = sightings.flatMap((sighting) =>
    sighting.message.note ? [fillProse(sighting.message.note, valuesOf([sighting]))] : [],
  );
  return {
    id: signature.id,
    title: signature.title,
    explanation: [fillProse(signature.explanation, values), ...new Set(notes)].slice(0, 3).join(' '),
    evidence: evidenceOf(sightings),
    checks: signature.checks.map((check) => fillCommand(check, values)),
    rules: signature.rules,
  };
}

export function describeCause(
  signature: CauseSignature,
  sightings: readonly Sighting[],
  values: Values,
): Cause {
  const { id, title, explanation, evidence, checks, rules } = describeSymptom(
    { signature, sightings },
    values,
  );
  const recurrence = signature.mustPersist ? recurrenceOf(sightings) : null;
  const isProven = sightings.some(({ message }) => message.strength === undefined);
  return {
    id,
    title,
    confidence: isProven && (!recurrence || persists(recurrence)) ? 'certain' : 'likely',
    explanation: recurrence ? `${recurrenceSentence(recurrence)} ${explanation}` : explanation,
    evidence,
    checks,
    remedies: signature.remedies.map((remedy) => fillCommand(remedy, values)),
    rules,
    values,
    recurrence,
    locations: [],
  };
}

type Recurrence = NonNullable<Cause['recurrence']>;

function recurrenceOf(sightings: readonly Sighting[]): Recurrence {
  const direct = sightings.filter(isDirect);
  const folded = Math.max(...direct.map(({ foldedSeconds }) => foldedSeconds));
  const timed = longestRun(direct.flatMap(({ times }) => times));
  return { count: occurrences(sightings), seconds: Math.max(folded, timed) || null };
}

const DAY = 86_400;

/** The shortest stretch of the clock that holds all these times of day; it may pass midnight. */
function longestRun(times: readonly number[]): number {
  const sorted = times.toSorted((a, b) => a - b);
  const gaps = sorted.map((time, index) => (sorted[index + 1] ?? (sorted[0] ?? 0) + DAY) - time);
  return gaps.length > 0 ? DAY - gaps.reduce((a, b) => Math.max(a, b)) : 0;
}

function persists({ count, seconds }: Recurrence): boolean {
  return count >= PERSISTENT_COUNT || (seconds ?? 0) >= PERSISTENT_SECONDS;
}

function recurrenceSentence({ count, seconds }: Recurrence): string {
  if (count === 1) return 'The log shows this once; it is a fault if it goes on.';
  return `The log shows this ${count} times${seconds === null ? '' : ` over ${duration(seconds)}`}.`;
}

/** How often and for how long a timing fault occurred. */
import { isDirect, occurrences } from './detect';
import type { Recurrence } from './explanation';
import type { Sighting } from './scan';

/** From this many occurrences, or this long, a passing condition is a fault. */
const PERSISTENT_COUNT = 3;
const PERSISTENT_SECONDS = 120;
/** A pause this long parts two bursts. Times have no date, so they may well be from different days. */
const PAUSE_SECONDS = 3600;
const DAY = 86_400;

export function recurrenceOf(sightings: readonly Sighting[]): Recurrence {
  const direct = sightings.filter(isDirect);
  const bursts = burstLengths(direct.flatMap(({ times }) => times));
  const seconds = Math.max(...bursts, ...direct.map(({ ageSeconds }) => ageSeconds));
  return {
    count: occurrences(sightings),
    bursts: Math.max(bursts.length, 1),
    seconds: seconds > 0 ? seconds : null,
  };
}

export function persists({ count, seconds }: Recurrence): boolean {
  return count >= PERSISTENT_COUNT || (count > 1 && (seconds ?? 0) >= PERSISTENT_SECONDS);
}

export function recurrenceSentence({ count, bursts, seconds }: Recurrence): string {
  if (count === 1) return 'The log shows this once; it is a fault if it goes on.';
  const often = `The log shows this ${count} times`;
  if (seconds === null) return `${often}.`;
  return bursts > 1
    ? `${often}, in ${bursts} bursts of up to ${duration(seconds)}.`
    : `${often} over ${duration(seconds)}.`;
}

function burstLengths(timesOfDay: readonly number[]): number[] {
  const sorted = timesOfDay.toSorted((a, b) => a - b);
  const gaps = sorted.map((time, index) => (sorted[index + 1] ?? (sorted[0] ?? 0) + DAY) - time);
  // Begin after the longest gap, so that a burst may pass midnight.
  const longest = gaps.indexOf(gaps.reduce((a, b) => Math.max(a, b), 0));
  const lengths: number[] = [];
  let length = 0;
  for (const gap of [...gaps.slice(longest + 1), ...gaps.slice(0, longest)]) {
    if (gap < PAUSE_SECONDS) {
      length += gap;
    } else {
      lengths.push(length);
      length = 0;
    }
  }
  return [...lengths, length];
}

/** `45 s`, `21 min`, `5 h 35 min`. */
function duration(seconds: number): string {
  if (seconds < 120) return `${seconds} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 120 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

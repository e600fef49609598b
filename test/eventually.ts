import { setTimeout as sleep } from 'node:timers/promises';

/** Retries `attempt` until it stops throwing; past the patience, its last error is the test's. */
export async function eventually<T>(attempt: () => T | Promise<T>, patienceMs = 45_000): Promise<T> {
  const deadline = Date.now() + patienceMs;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(25);
    }
  }
}

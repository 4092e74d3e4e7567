import { setTimeout as delay } from 'node:timers/promises';

/** Waits for `check` to return something truthy, and returns it. */
export async function until<T>(check: () => T | Promise<T>, seconds = 60): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + 1000 * seconds; Date.now() < deadline; await delay(20)) {
    const result = await check();
    if (result) return result;
  }
  throw new Error(`After ${seconds} s, still not: ${check}`);
}

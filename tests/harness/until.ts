import { setTimeout as delay } from 'node:timers/promises';

/** No check depends on it. It only has to outlast a slow, busy machine. */
export const PATIENCE_SECONDS = 240;

/** Waits for `check` to return something truthy, and returns it. */
export async function until<T>(check: () => T | Promise<T>, seconds = PATIENCE_SECONDS): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + 1000 * seconds; Date.now() < deadline; await delay(20)) {
    const result = await check();
    if (result) return result;
  }
  throw new Error(`After ${seconds} s, still not: ${check}`);
}

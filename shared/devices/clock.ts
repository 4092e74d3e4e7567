/** Seconds that never run backwards, from any origin. */
export interface Clock {
  now(): number;
  sleep(seconds: number): Promise<void>;
}

// Node and browsers both have these, but the standard library's types do not.
declare const performance: { timeOrigin: number; now(): number };
declare function setTimeout(callback: () => void, milliseconds: number): unknown;

export const systemClock: Clock = {
  now: () => (performance.timeOrigin + performance.now()) / 1000,
  sleep: (seconds) => new Promise((resolve) => setTimeout(resolve, Math.max(0, Math.ceil(1000 * seconds)))),
};

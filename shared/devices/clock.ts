/** Seconds that never run backwards, from any origin. */
export interface Clock {
  now(): number;
  sleep(seconds: number): Promise<void>;
}

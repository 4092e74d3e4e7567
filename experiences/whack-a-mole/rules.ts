// What both the logic and the look need to know.

export const ROUND_SECONDS = 60;
export const CRACK_SECONDS = 1.2;
const STREAK_STEP = 5;
const MOST_MULTIPLIER = 3;

/** `patience` is how long it stays, against a plain mole. A miner's helmet takes the first blow. */
export const BREEDS = {
  plain: { worth: 1, patience: 1 },
  miner: { worth: 3, patience: 1.2 },
  golden: { worth: 5, patience: 0.7 },
};
export type Breed = keyof typeof BREEDS;

export const multiplierOf = (streak: number): number => Math.min(MOST_MULTIPLIER, 1 + Math.floor(streak / STREAK_STEP));

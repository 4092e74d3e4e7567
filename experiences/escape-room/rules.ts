// What both the logic and the look need to know.
import type { Game, Settings } from 'roomlight/game';

export const TIME_LIMIT_SECONDS = 240;
export const RUNES = 4;
export const CANDLES = 3;

/** The puzzles, in order, and then the two ends. */
export const STEPS = ['candles', 'runes', 'seal', 'key', 'door', 'escaped', 'trapped'] as const;
export type Step = (typeof STEPS)[number];

export const isPast = (now: Step, step: Step): boolean => now !== 'trapped' && STEPS.indexOf(now) > STEPS.indexOf(step);

export const state = {
  solved: 0,
  secondsLeft: TIME_LIMIT_SECONDS,
  /** 0 until someone has escaped. */
  bestSeconds: 0,
  step: 'candles' as Step,
  /** The clock starts at the first candle. */
  startedAt: null as number | null,
  stepBeganAt: 0,
  progressAt: 0,
  /** The runes' glyphs in the order that the painting shows, and how many of them have been pressed. */
  code: [] as number[],
  pressed: 0,
  /** The id of a prop that would help now, for hints. */
  wanted: 0,
};

/** A prop's radius is half of its width. */
export const kinds = {
  door: {},
  notice: {},
  painting: {},
  chest: {},
  seal: { charge: 0 },
  candle: { litAt: null as number | null },
  rune: { glyph: 0 },
};

export const saved = { bestSeconds: 0 };

export type Study = Game<typeof state, typeof kinds, Settings, typeof saved>;

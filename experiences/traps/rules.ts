// What both the logic and the look need to know.
import type { Game, Settings, Vec3 } from 'roomlight/game';

export const GEMS_TO_WIN = 6;
export const FULL_HEARTS = 4;
/** A mask stops following its victim this long before it fires, which is the time to get out of the way. */
export const DODGE_SECONDS = 0.8;
export const PLATE_RESET_SECONDS = 3;

export const state = {
  gems: 0,
  hearts: FULL_HEARTS,
  seconds: 0,
  /** 0 until someone has won. */
  bestSeconds: 0,
  phase: 'waiting' as 'waiting' | 'playing' | 'won' | 'lost',
  phaseBeganAt: 0,
  volleyAt: -10,
  hurtAt: -10,
  takenAt: -10,
};

export const kinds = {
  /** One that nobody could reach may be shot instead. */
  gem: { isOutOfReach: false, isGuarded: true },
  plate: { sprungAt: -PLATE_RESET_SECONDS },
  /** `firesAt` is an age. */
  mask: { victim: null as number | null, aim: [0, 0, 0] as Vec3, leads: false, floorY: 0, firesAt: 0, hasFired: false },
  dart: {},
  wound: {},
  torch: {},
  scoreboard: {},
};

export const saved = { bestSeconds: 0 };

export type Temple = Game<typeof state, typeof kinds, Settings, typeof saved>;

// What both the logic and the look need to know.
import type { Game, Vec3 } from 'roomlight/game';

export const THEMES = ['rainforest', 'volcano', 'reef', 'winter'] as const;
export type Theme = (typeof THEMES)[number];

export const MOST_INSECTS = 26;

export interface Grip {
  thing: number;
  from: Vec3;
  /** Whether lifting the hand now would take the ornament away. */
  isTap: boolean;
}

export const state = {
  theme: 'rainforest' as Theme,
  ornaments: 0,
  squashed: 0,
  /** When and where the last change of theme began to spread. */
  changedAt: -10,
  changedFrom: [0, 0, 0] as Vec3,
  playedAt: 0,
  /** By the id of the touch. */
  grips: {} as Record<number, Grip>,
};

export const kinds = {
  switchboard: {},
  button: { theme: 'rainforest' as Theme },
  ornament: { thing: 0 },
  insect: { staysLevel: true, speed: 0, veer: 0, decidesAt: 0 },
};

export type Stage = Game<typeof state, typeof kinds>;

// What both the logic and the look need to know.
import type { Entity, Game, Settings } from 'roomlight/game';

export const FULL_HEALTH = 5;
export const PORTAL_SECONDS = 1.1;
/** A gun glows for this long before it fires. */
export const CHARGE_SECONDS = 0.6;
/** After a hit, nothing harms the hero for this long. */
export const SHIELD_SECONDS = 1.4;

/** A robot with no `spread` has no gun, and rams. */
export const MODELS = {
  scout: { radius: 0.12, speed: 0.42, health: 1, worth: 10, reload: 0, spread: [] },
  tank: { radius: 0.17, speed: 0.26, health: 4, worth: 30, reload: 2.2, spread: [0] },
  boss: { radius: 0.3, speed: 0.16, health: 30, worth: 300, reload: 1.9, spread: [-0.4, 0, 0.4] },
};
export type Model = keyof typeof MODELS;

export const WAVES: Model[][] = [
  ['tank', 'scout', 'scout', 'scout'],
  ['scout', 'tank', 'scout', 'tank', 'scout', 'scout'],
  ['tank', 'tank', 'scout', 'scout', 'tank', 'scout', 'scout', 'scout', 'tank'],
  ['boss', 'scout', 'scout', 'tank', 'scout', 'scout', 'scout'],
];

export const state = {
  score: 0,
  wave: 0,
  health: FULL_HEALTH,
  best: 0,
  phase: 'playing' as 'playing' | 'won' | 'lost',
  /** With nobody at a controller, the game plays itself. */
  isAutopilot: true,
  endedAt: 0,
  /** The robots of this wave that are still to come. */
  queue: [] as { model: Model; health: number }[],
  nextPortalAt: 0,
  /** Robots that found no way to the hero since one last fell. Their successors come nearer. */
  strays: 0,
};

export const kinds = {
  hero: { hurtAt: -SHIELD_SECONDS, firedAt: -1, goal: null as Entity['position'] | null, goalUntil: 0 },
  portal: { model: 'scout' as Model, health: 1 },
  robot: { model: 'scout' as Model, health: 1, hurtAt: -1, firesAt: 0, stuckSeconds: 0 },
  bolt: { isFriendly: true },
  battery: {},
  scoreboard: {},
};

export const saved = { best: 0 };

export type Arena = Game<typeof state, typeof kinds, Settings, typeof saved>;
export type Hero = Entity<'hero', typeof kinds.hero>;
export type Robot = Entity<'robot', typeof kinds.robot>;

import type { ControllerReading } from './controller.js';
import type { Hit, Player, Touch } from './definition.js';

/** All that reaches a game from the room. */
export type GameInput =
  | { type: 'players'; players: Player[] }
  | { type: 'shot'; shot: Hit }
  | { type: 'ball'; ball: Hit<'ball'> }
  | { type: 'touch'; touch: Touch }
  | { type: 'particles'; sensor: string; particles: Float32Array }
  /** A null reading unplugs it. */
  | { type: 'controller'; id: number; reading: ControllerReading | null };

import { addScaled, type Vec2, type Vec3 } from '../math/vec3.js';
import { boxRoom } from '../room/box-room.js';
import { BUTTONS, type Button } from './controller.js';
import type { Game, GameDefinition, Hit, Kinds, Player } from './definition.js';
import { GameRuntime, TICKS_PER_SECOND } from './runtime.js';

export interface TestOptions {
  seed?: number;
}

export interface TestGame<State, K extends Kinds> {
  readonly game: Game<State, K>;
  /** Runs the game for this long, without waiting. */
  advance(seconds: number): void;
  /** A shot, or a hand or foot that lands and lifts at once. Returns whether it hit an entity. */
  hit(hit: Hit): boolean;
  setPlayers(players: Player[]): void;
  /** Puts spheres of a player's body at these points, all moving at `velocity`, until the next call. */
  setBody(points: Vec3[], velocity?: Vec3): void;
  /** Plugs a controller in if need be, and holds it like this until the next call. */
  setController(state: { id?: number; leftStick?: Vec2; rightStick?: Vec2; held?: Button[] }): void;
}

/** Runs a game in an empty, fully lit room, for a designer's own tests. */
export function testGame<State extends object, K extends Kinds>(
  definition: GameDefinition<State, K>,
  { seed = 1 }: TestOptions = {},
): TestGame<State, K> {
  const game = new GameRuntime(definition, { room: boxRoom([5, 2.5, 4]), rig: null, seed });
  let body = { points: [] as Vec3[], velocity: [0, 0, 0] as Vec3, since: 0 };
  let touches = 0;
  const senseBody = (): void => {
    const { points, velocity, since } = body;
    const packed = points.flatMap((point, id) => [id, ...addScaled(point, velocity, game.time - since), ...velocity]);
    game.particles.set('test', Float32Array.from(packed), game.time);
  };
  return {
    game,
    advance(seconds) {
      for (let tick = 0; tick < Math.round(seconds * TICKS_PER_SECOND); tick++) {
        senseBody();
        game.step();
      }
    },
    hit({ by, ...hit }) {
      if (by === 'shot') return game.hit({ by, ...hit });
      const touch = { id: ++touches, by, normal: [0, 1, 0] as Vec3, speed: 0, ...hit };
      const struck = game.touch({ ...touch, phase: 'down' });
      game.touch({ ...touch, phase: 'up' });
      return struck;
    },
    setPlayers(players) {
      game.players = players;
    },
    setBody(points, velocity = [0, 0, 0]) {
      body = { points, velocity, since: game.time };
      senseBody();
    },
    setController({ id = 1, leftStick = [0, 0], rightStick = [0, 0], held = [] }) {
      const axes = [leftStick[0], -leftStick[1], rightStick[0], -rightStick[1]];
      game.control(id, { axes, buttons: BUTTONS.map((button) => Number(held.includes(button))) });
    },
  };
}

import type { Venue } from '../mapping/game-room.js';
import { seededRandom } from '../math/random.js';
import { addScaled, distance, lerp, type Vec2, type Vec3 } from '../math/vec3.js';
import { boxRoom } from '../room/box-room.js';
import { sampleRoom } from '../room/samples.js';
import { virtualRig } from '../room/virtual-rig.js';
import { Bots } from './bots.js';
import { playTick } from './check.js';
import { BUTTONS, type Button } from './controller.js';
import { checkedChanges, type Settings, type SettingValues } from './controls.js';
import type { Foot, Game, GameDefinition, Hit, Kinds, Player } from './definition.js';
import type { GameEvent } from './events.js';
import { GameRuntime, TICKS_PER_SECOND } from './runtime.js';

const THROW_SPEED = 10;
const ADULT_HEAD_M = 1.65;

export interface TestOptions<S extends Settings = Settings, Saved = object> {
  seed?: number;
  /** What staff had set before it started. */
  settings?: Partial<SettingValues<S>>;
  /** What earlier runs had saved. */
  saved?: Partial<Saved>;
  /** The name of a sample room, which gets virtual units. By default, the room is an empty box that is lit everywhere. */
  room?: string;
  /** How many bots `letBotsPlay` brings, adults and children. By default one or two come and go. */
  players?: number;
}

export interface TestGame<State, K extends Kinds, S extends Settings = Record<never, never>, Saved = object> {
  readonly game: Game<State, K, S, Saved>;
  /** Changes settings while it plays, as staff do. */
  setSettings(changes: Partial<SettingValues<S>>): void;
  /** Runs an action, as its button does. */
  act(name: string): void;
  /** Runs the game for this long, without waiting. */
  advance(seconds: number): void;
  /** Lets the bots of `roomlight check` play for this long. */
  letBotsPlay(seconds: number): void;
  /** The events since the last call, up to five seconds back. */
  takeEvents(): GameEvent[];
  /** A shot, or a hand or foot that lands and lifts at once. Returns whether it hit an entity. */
  hit(hit: Hit<'ball'>): boolean;
  /** A ball that meets the room here, at 10 m/s unless given. Returns whether it hit an entity. */
  throwBall(position: Vec3, options?: Pick<Hit, 'speed' | 'player'>): boolean;
  setPlayers(players: Player[]): void;
  /** Stands a player on up to two feet, and adds the player if need be. A foot that comes down in a new place stomps. */
  setFeet(player: number, feet: (Vec3 | Foot)[]): void;
  /** Puts spheres of a player's body at these points, all moving at `velocity`, until the next call. */
  setBody(points: Vec3[], velocity?: Vec3): void;
  /** Plugs a controller in if need be, and holds it like this until the next call. */
  setController(state: { id?: number; leftStick?: Vec2; rightStick?: Vec2; held?: Button[] }): void;
}

export function sampleVenue(name: string): Venue {
  const room = sampleRoom(name);
  return { room, rig: virtualRig(room) };
}

/** Runs a game without waiting, for a designer's own tests. */
export function testGame<
  State extends object,
  K extends Kinds,
  S extends Settings = Record<never, never>,
  Saved = object,
>(
  definition: GameDefinition<State, K, never, S, Saved>,
  { seed = 1, room, players, settings = {}, saved = {} }: NoInfer<TestOptions<S, Saved>> = {},
): TestGame<State, K, S, Saved> {
  const venue = room === undefined ? { room: boxRoom([5, 2.5, 4]), rig: null } : sampleVenue(room);
  const kept = { settings: checkedChanges(definition.settings ?? {}, settings), saved };
  const game = new GameRuntime(definition as unknown as GameDefinition<State, K>, { ...venue, seed }, { kept });
  let bots: Bots | undefined;
  let lastEvent = 0;
  let body = { points: [] as Vec3[], velocity: [0, 0, 0] as Vec3, since: 0 };
  let touches = 0;
  const senseBody = (): void => {
    const { points, velocity, since } = body;
    const packed = points.flatMap((point, id) => [id, ...addScaled(point, velocity, game.time - since), ...velocity]);
    game.particles.set('test', Float32Array.from(packed), game.time);
  };
  const strike = ({ by, ...hit }: Hit<'ball'>): boolean => {
    if (by === 'shot' || by === 'ball') return game.hit({ by, ...hit });
    const touch = { id: ++touches, by, normal: [0, 1, 0] as Vec3, speed: 0, ...hit };
    const struck = game.touch({ ...touch, phase: 'down' });
    game.touch({ ...touch, phase: 'up' });
    return struck;
  };
  return {
    game: game as unknown as Game<State, K, S, Saved>,
    setSettings: game.configure,
    act: game.act,
    advance(seconds) {
      for (let tick = 0; tick < Math.round(seconds * TICKS_PER_SECOND); tick++) {
        senseBody();
        game.step();
      }
    },
    letBotsPlay(seconds) {
      bots ??= new Bots(game.space, seededRandom(~seed), players);
      for (let tick = 0; tick < Math.round(seconds * TICKS_PER_SECOND); tick++) playTick(game, bots);
    },
    takeEvents() {
      const events = game.events.after(lastEvent);
      lastEvent = game.events.lastNumber;
      return events.map(({ name, time, position, data }) => ({ name, time, position, data }));
    },
    hit: strike,
    throwBall: (position, options) => strike({ by: 'ball', position, speed: THROW_SPEED, ...options }),
    setPlayers(players) {
      game.input({ type: 'players', players });
    },
    setFeet(id, given) {
      if (given.length > 2) throw new RangeError(`A player has at most two feet, not ${given.length}.`);
      const feet = given.map((foot) => ('isDown' in foot ? foot : { position: foot, isDown: true }));
      const before = game.players.find((player) => player.id === id);
      const stood = feet.length > 0 ? lerp(feet[0].position, feet[feet.length - 1].position, 0.5) : before?.position;
      const [x, , z] = stood ?? [0, 0, 0];
      const head: Vec3 = [x, before?.head[1] ?? game.space.floorY + ADULT_HEAD_M, z];
      const others = game.players.filter((player) => player !== before);
      game.input({ type: 'players', players: [...others, { id, head, feet }].sort((a, b) => a.id - b.id) });
      for (const { position, isDown } of feet)
        if (isDown && !before?.feet.some((foot) => foot.isDown && distance(foot.position, position) === 0))
          strike({ by: 'stomp', position, player: id });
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

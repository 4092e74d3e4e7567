import { messageOf } from '../errors.js';
import type { PlacementOutcome, Venue } from '../mapping/game-room.js';
import type { SpotQuery } from '../mapping/spot-query.js';
import { seededRandom } from '../math/random.js';
import { Bots, type Seen } from './bots.js';
import type { GameDefinition } from './definition.js';
import { firstDifference, unplainPart } from './plain-data.js';
import { GameRuntime, TICKS_PER_SECOND } from './runtime.js';
import { requireSendable } from './sendable.js';

export interface CheckProblem {
  severity: 'fail' | 'warn';
  code:
    | 'exception'
    | 'endless-loop'
    | 'replay-differs'
    | 'not-plain-data'
    | 'not-placed'
    | 'view-failed'
    | 'bad-asset'
    | 'too-dim'
    | 'view-not-run';
  message: string;
  /** The game time at which it first showed. */
  time: number;
  /** Where in the experience's source, when that is known. */
  file?: string;
  line?: number;
}

export interface RoomCheck {
  room: string;
  verdict: 'pass' | 'warn' | 'fail';
  problems: CheckProblem[];
  /** How many of the bots' touches, stomps, shots and balls hit an entity. */
  hits: number;
  /** The game's state at the end, or null if it did not get there. */
  state: object | null;
}

export interface CheckReport {
  /** The worst of the rooms'. */
  verdict: 'pass' | 'warn' | 'fail';
  rooms: RoomCheck[];
}

export interface CheckSettings {
  seconds: number;
  seed: number;
  /** How many bots play. By default one or two come and go. */
  players?: number;
  /** Runs a short stretch of the game's code, for a caller that watches for endless loops. */
  supervise(stretch: () => void, time: number): void;
  /** Sees the first play after each stretch, and then after each of the game's actions. */
  watch?(game: GameRuntime, isAfterAction: boolean): void;
  /** What is known of an error, beyond its message. */
  explain(error: unknown): Partial<CheckProblem>;
}

export const CHECK_SECONDS = 90;
const TICKS_PER_STRETCH = 15;
const STRETCHES_PER_ACTION = 4;

const worstOf = (found: string[]): CheckReport['verdict'] =>
  (['fail', 'warn'] as const).find((each) => found.includes(each)) ?? 'pass';

export const reportOf = (rooms: RoomCheck[]): CheckReport => ({
  verdict: worstOf(rooms.map(({ verdict }) => verdict)),
  rooms,
});

export function roomCheckOf(room: string, problems: CheckProblem[], hits = 0, state: object | null = null): RoomCheck {
  return { room, verdict: worstOf(problems.map(({ severity }) => severity)), problems, hits, state };
}

/** Lets bots play a game twice in one room, and compares the two. */
export function checkInRoom(
  definition: GameDefinition,
  name: string,
  venue: Venue,
  settings: CheckSettings,
): RoomCheck {
  const placements = new Placements();
  const record: string[] = [];
  const first = play(definition, venue, settings, placements, (game) => {
    try {
      requireSendable(game);
    } catch (error) {
      return { code: 'not-plain-data', message: messageOf(error) };
    }
    const unplain = unplainPartOf(game);
    if (unplain)
      return { code: 'not-plain-data', message: `${unplain}. Keep to numbers, text, booleans, arrays and objects.` };
    record.push(describe(game));
    return null;
  });
  const second =
    first.problem ??
    play(definition, venue, { ...settings, watch: undefined }, null, (game, stretch) => {
      const again = describe(game);
      if (again === record[stretch]) return null;
      const difference =
        firstDifference(JSON.parse(record[stretch]), JSON.parse(again), '') ?? 'the order of keys changed';
      const remedy = 'Use game.random and game.time, and keep everything that changes in state and in entities.';
      return { code: 'replay-differs', message: `The same play gave another game: ${difference}. ${remedy}` };
    }).problem;
  return roomCheckOf(name, [...(second ? [second] : []), ...placements.problems()], first.hits, first.state);
}

function play(
  definition: GameDefinition,
  venue: Venue,
  { seconds, seed, players, supervise, watch, explain }: CheckSettings,
  placements: Placements | null,
  inspect: (game: GameRuntime, stretch: number) => Pick<CheckProblem, 'code' | 'message'> | null,
): { problem: CheckProblem | null; hits: number; state: object | null } {
  let game = undefined as GameRuntime | undefined;
  let hits = 0;
  const now = (): number => game?.time ?? 0;
  try {
    supervise(() => {
      const onPlacement = (outcome: PlacementOutcome): void => placements?.add(outcome, now());
      game = new GameRuntime(definition, { ...venue, seed }, { onPlacement });
    }, 0);
    const started = game as GameRuntime;
    const bots = new Bots(started.space, seededRandom(~seed), players);
    const playStretch = (): void =>
      supervise(() => {
        for (let tick = 0; tick < TICKS_PER_STRETCH; tick++) hits += playTick(started, bots);
      }, started.time);
    for (let stretch = 0; stretch === 0 || started.time < seconds; stretch++) {
      playStretch();
      const found = inspect(started, stretch);
      if (found) return { problem: { severity: 'fail', ...found, time: now() }, hits, state: null };
      watch?.(started, false);
    }
    const state = JSON.parse(JSON.stringify(started.state));
    for (const action of watch ? Object.keys(started.declaration.actions) : []) {
      supervise(() => started.act(action), started.time);
      for (let stretch = 0; stretch < STRETCHES_PER_ACTION; stretch++) playStretch();
      requireSendable(started);
      watch?.(started, true);
    }
    return { problem: null, hits, state };
  } catch (error) {
    const problem: CheckProblem = { severity: 'fail', code: 'exception', message: messageOf(error), time: now() };
    return { problem: { ...problem, ...explain(error) }, hits, state: null };
  } finally {
    game?.dispose();
  }
}

/** Returns how many entities the bots hit. */
export function playTick(game: Seen & Pick<GameRuntime, 'input' | 'step'>, bots: Bots): number {
  const hits = bots.step(game, 1 / TICKS_PER_SECOND).filter((input) => game.input(input)).length;
  game.step();
  return hits;
}

function unplainPartOf({ state, entities }: GameRuntime): string | null {
  let found = unplainPart(state, 'state');
  for (const { kind, data } of entities.values()) found ??= unplainPart(data, `${kind}.data`);
  return found;
}

function describe({ state, entities, events, time }: GameRuntime): string {
  const named = Object.fromEntries([...entities.values()].map((entity) => [`${entity.kind}#${entity.id}`, entity]));
  const recent = events.list.filter((event) => (time - event.time) * TICKS_PER_SECOND <= TICKS_PER_STRETCH);
  return JSON.stringify({ state, ...named, events: recent });
}

/** What a game asked the room for, and how often in vain. */
class Placements {
  private readonly asked = new Map<
    string,
    { times: number; failures: number; first?: PlacementOutcome & { time: number } }
  >();

  add(outcome: PlacementOutcome, time: number): void {
    const { wanted, required } = outcome;
    const what = typeof wanted === 'string' ? `"${wanted}"` : `findSpot(${wanted.map(describeQuery).join(', ')})`;
    const name = `${required ? 'The required ' : ''}${what}`;
    const tally = this.asked.get(name) ?? { times: 0, failures: 0 };
    this.asked.set(name, tally);
    tally.times++;
    if (!outcome.reason) return;
    tally.failures++;
    tally.first ??= { ...outcome, time };
  }

  problems(): CheckProblem[] {
    return [...this.asked].flatMap(([name, { times, failures, first }]) => {
      if (!first) return [];
      const own = typeof first.wanted === 'string' ? undefined : first.wanted.find(({ ifNone }) => ifNone)?.ifNone;
      const what = own ?? `${name} could not be placed${times > 1 ? ` ${failures} times of ${times}` : ''}.`;
      const message = `${what} ${first.reason}`;
      return { severity: first.required ? 'fail' : 'warn', code: 'not-placed', message, time: first.time };
    });
  }
}

/** Only what is the same from call to call, so that one line of a game is one problem. */
function describeQuery(query: SpotQuery): string {
  const fields = Object.entries(query).map(([key, value]) =>
    ['on', 'orientation', 'tag'].includes(key) ? `${key}: ${JSON.stringify(value)}` : key,
  );
  return `{ ${fields.join(', ')} }`;
}

import { GameRuntime, TICKS_PER_SECOND } from '../../../shared/game/runtime.js';
import { boxAround } from '../../../shared/geometry/mesh.js';
import { median } from '../../../shared/math/statistics.js';
import type { Room } from '../../../shared/room/room.js';
import { testRooms } from '../../../tests/harness/mapping-rooms.js';
import type { Figure } from '../../../tests/harness/measure.js';

const JOURNEYS = 60;
const JOURNEY = { speed: 1.5, seconds: 30 };
const WANDER = { walkers: 100, seconds: 20, speed: 1 };

const gameIn = (room: Room): GameRuntime =>
  new GameRuntime<object>({ state: {}, kinds: { bug: {} } }, { room, rig: null, seed: 1 });

function cpuMs(work: () => void): number {
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

/** Walkers in every test room: journeys from the floor to floors, walls, tables and seats, and random wandering. */
export async function run(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for await (const { name, room } of testRooms()) figures.push(journeys(name, room), wandering(name, room));
  return figures;
}

function journeys(name: string, room: Room): Figure {
  const game = gameIn(room);
  const [searchMs, outcomes]: [number[], string[]] = [[], []];
  for (let i = 0; i < JOURNEYS; i++) {
    const on = (['floor', 'wall', 'table', 'seat'] as const)[i % 4];
    const [from, to] = [game.room.findSpot({ on: 'floor', reachable: true }), game.room.findSpot({ on }, {})];
    if (!from || !to) continue;
    const bug = game.spawn('bug', from);
    let progress = 'walking';
    const step = (): void => {
      progress = game.walkTo(bug, to, JOURNEY);
      game.step();
    };
    searchMs.push(cpuMs(step));
    for (let tick = 0; progress === 'walking' && tick < JOURNEY.seconds * TICKS_PER_SECOND; tick++) step();
    outcomes.push(progress);
    game.remove(bug);
  }
  const count = (outcome: string): number => outcomes.filter((each) => each === outcome).length;
  const costs = `a search takes ${median(searchMs).toFixed(1)} ms CPU, and at most ${Math.max(...searchMs).toFixed(0)}`;
  return {
    name: `${name}: arrivals`,
    value: `${count('arrived')} of ${outcomes.length}`,
    note: `${count('blocked')} with no way, ${count('walking')} stuck; ${costs}`,
  };
}

function wandering(name: string, room: Room): Figure {
  const game = gameIn(room);
  const { min, max } = boxAround(game.space.terrain.mesh.positions);
  const spots = Array.from({ length: WANDER.walkers }, () => game.room.findSpot({ reachable: true }));
  const bugs = spots.flatMap((spot) => (spot ? game.spawn('bug', spot) : []));
  const ticks = WANDER.seconds * TICKS_PER_SECOND;
  const wander = (count: number): void => {
    for (let tick = 0; tick < count; tick++) {
      for (const bug of bugs) game.turn(bug, game.walk(bug, WANDER) ? 0.2 * (game.random() - 0.5) : 2);
      game.step();
    }
  };
  const ms = cpuMs(() => wander(ticks));
  const before = bugs.map(({ position }) => [...position]);
  const moved = new Set<number>();
  for (let look = 0; look < 10; look++) {
    wander(TICKS_PER_SECOND / 2);
    for (const [i, { position }] of bugs.entries())
      if (position.some((value, axis) => Math.abs(value - before[i][axis]) > 0.15)) moved.add(i);
  }
  const outside = bugs.filter(({ position }) =>
    position.some((value, axis) => value < min[axis] - 1e-3 || value > max[axis] + 1e-3),
  );
  return {
    name: `${name}: a step`,
    value: (1000 * ms) / ticks / bugs.length,
    unit: 'µs CPU',
    note: `${bugs.length - moved.size} of ${bugs.length} trapped, ${outside.length} off the room`,
  };
}

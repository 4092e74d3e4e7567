import { fork } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { builtPath } from '../../../server/package-paths.js';
import { TICKS_PER_SECOND } from '../../../shared/game/runtime.js';
import { median } from '../../../shared/math/statistics.js';
import { withBareMaster } from '../../../tests/harness/bare-master.js';
import { cpuMsOf } from '../../../tests/harness/cpu-time.js';
import { type Figure, timingOf } from '../../../tests/harness/measure.js';
import type { UnitTraffic } from '../../../tests/harness/talking-units.js';

const WARM_UP_MS = 6000;
const WINDOW_MS = 1000;
const WINDOWS = 7;

const gameOf = (move: string): string => `
  import { defineGame } from 'roomlight/game';
  export default defineGame({
    state: {},
    kinds: { bug: { pace: 0 } },
    start(game) {
      for (let i = 0; i < 2000; i++)
        game.spawn('bug', game.room.findSpot({ free: false }), { data: { pace: 0.2 + game.random() } });
    },
    tick(game) {
      for (const bug of game.all('bug')) { ${move} }
    },
    onHit: { bug() {} },
  });`;

const FLYING = gameOf(`
  const { position, quaternion, velocity, data: { pace } } = bug;
  const angle = bug.id + 2 * pace * game.time;
  velocity[0] = pace * Math.sin(angle);
  velocity[1] = 0.3 * Math.sin(3 * angle);
  velocity[2] = pace * Math.cos(angle);
  for (let i = 0; i < 3; i++) position[i] += velocity[i] * game.dt;
  quaternion[0] = quaternion[2] = 0;
  quaternion[1] = Math.sin(angle / 2);
  quaternion[3] = Math.cos(angle / 2);`);
const WALKING = gameOf('game.turn(bug, 0.3 * (game.random() - 0.5)); game.walk(bug, { speed: bug.data.pace });');

/** The processor time of a whole master for each tick, game and sockets included. Its units are in another process. */
export async function run(): Promise<Figure[]> {
  const figures: Figure[] = [];
  const costs = new Map<number, number>();
  for (const [name, game, units] of [
    ['flying', FLYING, 6],
    ['flying', FLYING, 12],
    ['flying', FLYING, 24],
    ['walking', WALKING, 6],
  ] as const) {
    const { tickMs, megabits, deltas, ticks } = await measure(game, units);
    const { medianMs, spreadMs } = timingOf(tickMs);
    if (game === FLYING) costs.set(units, medianMs);
    const label = `${units} units, 2,000 ${name} entities`;
    const rates = `${median(deltas).toFixed(0)} deltas and ${median(ticks).toFixed(0)} ticks a second`;
    figures.push(
      { name: `${label}: a tick`, value: medianMs, unit: 'ms CPU', note: `±${spreadMs.toFixed(2)}; goal under 8.3` },
      { name: `${label}: to a unit`, value: median(megabits), unit: 'Mbit/s', note: `${rates}; goal under 5` },
    );
  }
  const slope = (from: number, to: number): number => ((costs.get(to) ?? 0) - (costs.get(from) ?? 0)) / (to - from);
  const note = `${slope(6, 12).toFixed(3)} from 6 to 12, and ${slope(12, 24).toFixed(3)} from 12 to 24; goal linear`;
  return [...figures, { name: 'Each further unit', value: slope(6, 24), unit: 'ms CPU', note }];
}

function measure(game: string, units: number): Promise<Record<'tickMs' | 'megabits' | 'deltas' | 'ticks', number[]>> {
  return withBareMaster(game, async ({ master, url }) => {
    const child = fork(builtPath('tests/harness/talking-units.js'), [`ws://${url.host}/ws`, String(units)]);
    const sample = async (): Promise<UnitTraffic & { cpuMs: number; tick: number; seconds: number }> => {
      child.send('count');
      const [traffic] = await once(child, 'message');
      const { user, system } = process.cpuUsage();
      const cpuMs = (user + system) / 1000 + cpuMsOf(master.show.game.pid as number);
      return { ...traffic, cpuMs, tick: master.status.tick, seconds: performance.now() / 1000 };
    };
    try {
      while (master.feed.players.length < 2 || master.units.connected.length < units) {
        if (child.exitCode !== null) throw new Error('The units stopped.');
        await delay(1000 / TICKS_PER_SECOND);
      }
      await delay(WARM_UP_MS);
      const samples = [await sample()];
      for (let i = 0; i < WINDOWS; i++) samples.push(await delay(WINDOW_MS).then(sample));
      const ratios = (top: keyof (typeof samples)[0], bottom: 'tick' | 'seconds'): number[] =>
        samples.slice(1).map((now, i) => (now[top] - samples[i][top]) / (now[bottom] - samples[i][bottom]));
      return {
        tickMs: ratios('cpuMs', 'tick'),
        megabits: ratios('bytes', 'seconds').map((bytes) => (8 * bytes) / 1e6),
        deltas: ratios('deltas', 'seconds'),
        ticks: ratios('tick', 'seconds'),
      };
    } finally {
      child.kill();
    }
  });
}

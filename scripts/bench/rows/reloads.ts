import { withBareMaster } from '../../../tests/harness/bare-master.js';
import { type Figure, timingOf } from '../../../tests/harness/measure.js';
import { allowWeighing, type Memory, reloadRepeatedly, weigh, weighingGame } from '../../../tests/harness/reloading.js';

const WARM_UP = 20;
const RELOADS = 100;

/** What 100 reloads cost in time and in memory: saves under `dev`, and `play` on a master, which starts a new thread. */
export async function run(): Promise<Figure[]> {
  const { delaysMs, memory } = await reloadRepeatedly(WARM_UP, RELOADS);
  const { medianMs, spreadMs } = timingOf(delaysMs);
  const note = `±${spreadMs.toFixed(0)}; the slowest ${Math.max(...delaysMs).toFixed(0)} ms; goal under 1000`;
  return [
    { name: 'From saving to the new rules’ first tick', value: medianMs, unit: 'ms', note },
    ...growth('100 saves', memory),
    ...growth('100 plays', await playRepeatedly()),
  ];
}

function playRepeatedly(): Promise<Memory[]> {
  allowWeighing();
  return withBareMaster(weighingGame(0, true), async ({ master }, game) => {
    const memory: Memory[] = [];
    for (let play = 1; play <= WARM_UP + RELOADS; play++) {
      await master.show.play(game);
      if (play === WARM_UP || play === WARM_UP + RELOADS) memory.push(weigh(master.feed.game.state));
    }
    return memory;
  });
}

function growth(name: string, [before, after]: Memory[]): Figure[] {
  const parts = { mainMb: 'the main thread', gameMb: 'the game’s thread', residentMb: 'resident memory' };
  return Object.entries(parts).map(([key, part]) => {
    const [from, to] = [before, after].map((each) => each[key as keyof Memory]);
    return {
      name: `${name}: growth of ${part}`,
      value: to - from,
      unit: 'MB',
      note: `from ${from.toFixed(1)}; goal flat`,
    };
  });
}

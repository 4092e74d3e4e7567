import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { Studio } from '../../server/dev/studio.js';
import { sampleVenue } from '../../shared/game/testing.js';
import { inScratchFolder } from './scratch.js';

const PATIENCE_MS = 30_000;

export interface Memory {
  /** Heaps after a collection, with their buffers and WebAssembly, in MB. */
  mainMb: number;
  gameMb: number;
  residentMb: number;
}

/** Each build holds 1 MB, so that keeping one shows. The game weighs its own process when its build asks for that. */
export const weighingGame = (build: number, weighs: boolean): string => `
  import { setFlagsFromString } from 'node:v8';
  import { runInNewContext } from 'node:vm';
  import { defineGame } from 'roomlight/game';
  const ballast = Array.from({ length: 2 ** 17 }, (_, i) => i + 0.5);
  export default defineGame({
    state: { build: -1, bytes: 0 },
    kinds: { ball: {} },
    physics: { ball: {} },
    tick(game) {
      if (game.every(0.5)) game.spawn('ball', { position: [0, ballast[1], 0] }, { lifetime: 2 });
      if (game.state.build === ${build}) return;
      setFlagsFromString('--expose-gc');
      if (${weighs}) runInNewContext('gc(); gc();');
      const { heapUsed, external } = process.memoryUsage();
      game.state = { build: ${build}, bytes: heapUsed + external };
    },
  });`;

export function weigh(gameState: object): Memory {
  runInNewContext('gc(); gc();');
  const { heapUsed, external, rss } = process.memoryUsage();
  const { bytes } = gameState as { bytes: number };
  return { mainMb: (heapUsed + external) / 2 ** 20, gameMb: bytes / 2 ** 20, residentMb: rss / 2 ** 20 };
}

export const allowWeighing = (): void => setFlagsFromString('--expose-gc');

/** Saves a game under `dev` again and again. The first memory is from after the warm-up. */
export function reloadRepeatedly(warmUp: number, count: number): Promise<{ delaysMs: number[]; memory: Memory[] }> {
  allowWeighing();
  return inScratchFolder(async (folder) => {
    const save = (build: number): Promise<void> =>
      writeFile(join(folder, 'game.ts'), weighingGame(build, build === warmUp || build === warmUp + count));
    await save(0);
    const rooms = new Map([['living-room', () => sampleVenue('living-room')]]);
    const studio = new Studio({ nameOrPath: folder, rooms, seed: 1, onStatus() {} });
    const [delaysMs, memory]: [number[], Memory[]] = [[], []];
    try {
      await studio.rebuild();
      for (let build = 1; build <= warmUp + count; build++) {
        const start = performance.now();
        await save(build);
        while ((studio.feed.game.state as { build: number }).build !== build) {
          if (performance.now() - start > PATIENCE_MS)
            throw new Error(`Build ${build} never played: ${JSON.stringify(studio.status)}`);
          await delay(2);
        }
        delaysMs.push(performance.now() - start);
        if (build === warmUp || build === warmUp + count) memory.push(weigh(studio.feed.game.state));
      }
    } finally {
      await studio.close();
    }
    return { delaysMs, memory };
  });
}

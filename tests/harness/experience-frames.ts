import { buildExperience } from '../../server/show/game/experience.js';
import { loadGame } from '../../server/show/game/load-game.js';
import { Bots } from '../../shared/game/bots.js';
import { playTick } from '../../shared/game/check.js';
import { GameRuntime } from '../../shared/game/runtime.js';
import { seededRandom } from '../../shared/math/random.js';
import { median } from '../../shared/math/statistics.js';
import type { Rig } from '../../shared/rig/rig.js';
import type { Room } from '../../shared/room/room.js';
import type { Studio } from './studio.js';

const PLAY_SECONDS = 8;
const WARM_UP_FRAMES = 2;

export interface FrameTimes {
  /** Medians, in ms. Each frame waits for a pixel to be read back. */
  wall: number;
  script: number;
  /** Of the whole browser, which without a GPU includes all drawing. */
  processor: number;
  /** From the stage to its first picture. */
  firstSeconds: number;
}

/** Times the first projector's frames at one moment of an experience that bots have played. */
export async function timeFrames(
  studio: Studio,
  name: string,
  rig: Rig,
  room: Room,
  frames: number,
): Promise<FrameTimes> {
  const experience = await buildExperience(name);
  const game = new GameRuntime(await loadGame(experience), { room, rig, seed: 1 });
  const bots = new Bots(game.space, seededRandom(1));
  while (game.time < PLAY_SECONDS) playTick(game, bots);
  const page = await studio.pageOf(rig.projectors[0].name);
  const stagedAt = performance.now();
  studio.stage(rig, room, experience.viewCode, experience.folder);
  studio.show({
    time: game.time,
    state: game.state,
    entities: game.entityStates(),
    heads: game.players.map(({ head }) => head),
  });
  game.dispose();
  const draw = (count: number): Promise<number[][]> =>
    page.evaluate((length) => {
      const gl = (document.getElementById('game') as HTMLCanvasElement).getContext('webgl2') as WebGL2RenderingContext;
      return Array.from({ length }, () => {
        const start = performance.now();
        window.step();
        const script = performance.now() - start;
        gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
        return [performance.now() - start, script];
      });
    }, count);
  await studio.catchUp(rig.projectors[0].name);
  await draw(1);
  const firstSeconds = (performance.now() - stagedAt) / 1000;
  await draw(WARM_UP_FRAMES);
  let times: number[][] = [];
  const processor = (await studio.cpuMs(async () => (times = await draw(frames)))) / frames;
  const [wall, script] = [0, 1].map((part) => median(times.map((each) => each[part])));
  return { wall, script, processor, firstSeconds };
}

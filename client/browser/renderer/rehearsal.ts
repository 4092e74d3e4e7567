import type { WebGLRenderer } from 'three';
import type { GameMoment } from '../../../shared/game/moments.js';
import { GameReplica } from '../../../shared/game/state.js';
import { decodeSound } from '../sound/room-sound.js';
import { colorTarget, ProjectorRenderer } from './projector-renderer.js';
import type { StageScene } from './stage-scene.js';

const PATIENCE_MS = 60_000;
const POLL_MS = 10;
/** The signal for a tenth of a projector's light, which is about the least that shows with the room's lights on. */
const SEEN_SIGNAL = 89;

/** A page with no speakers must still find a sound that is missing. */
export function loadSounds({ cues, host }: StageScene): void {
  for (const { sound } of cues) if (typeof sound === 'string') void host.load(sound, decodeSound);
}

/** Repeats an update until all that it shows has arrived. */
export async function settle(scene: StageScene, update: () => void): Promise<void> {
  const deadline = performance.now() + PATIENCE_MS;
  // What waits for an asset runs just after it, and may ask for more.
  for (let readyRuns = 0; readyRuns < 2; readyRuns = scene.isReady ? readyRuns + 1 : 0) {
    if (performance.now() > deadline)
      return scene.host.report('assets', new Error(`Its files had not loaded after ${PATIENCE_MS / 1000} s.`));
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    update();
    loadSounds(scene);
  }
}

/**
 * Runs a view through the moments of a play. With a renderer it also draws the key ones, and gives the largest share of a
 * projector's pixels that was ever bright enough to be seen.
 */
export async function rehearse(
  scene: StageScene,
  moments: GameMoment[],
  renderer: WebGLRenderer | null,
): Promise<number> {
  const game = new GameReplica();
  game.reset({ revision: 1, epoch: 0, state: {}, entities: [] });
  const projectors = (renderer ? scene.setting.rig.projectors : []).map(({ lens }, i) => ({
    projector: new ProjectorRenderer(renderer as WebGLRenderer, scene, i),
    target: colorTarget(lens.width, lens.height, false),
  }));
  // Shaders need only be seen to run.
  scene.detail = 0.2;
  let seen = 0;
  for (const moment of moments) {
    game.reset({ revision: 1, epoch: 0, pausedAt: moment.time, ...moment });
    const update = (): void => scene.update(game, moment.players, moment.time);
    update();
    loadSounds(scene);
    if (moment !== moments.at(-1) && !(moment.isKey && renderer)) continue;
    await settle(scene, update);
    for (const { projector, target } of projectors) {
      projector.render(target);
      const pixels = new Uint8Array(4 * target.width * target.height);
      renderer?.readRenderTargetPixels(target, 0, 0, target.width, target.height, pixels);
      let bright = 0;
      for (let i = 0; i < pixels.length; i += 4)
        bright += Number(Math.max(pixels[i], pixels[i + 1], pixels[i + 2]) >= SEEN_SIGNAL);
      seen = Math.max(seen, (4 * bright) / pixels.length);
    }
  }
  return seen;
}

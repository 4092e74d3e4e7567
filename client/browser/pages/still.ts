// Draws one moment of a game for `roomlight render`: each projector's frame, and the room as the player sees it.
// For `roomlight check`, it runs a view through the moments of a play.

import { Box3, MathUtils, PerspectiveCamera, Vector3, WebGLRenderer, type WebGLRenderTarget } from 'three';
import { GameReplica } from '../../../shared/game/state.js';
import { sampleLitPoints } from '../../../shared/light/footprint.js';
import type { Vec3 } from '../../../shared/math/vec3.js';
import { PROTOCOL_VERSION } from '../../../shared/protocol/messages.js';
import { installLoopGuard } from '../dev/studio-link.js';
import { LiveStage } from '../live-stage.js';
import { FAR_M, NEAR_M } from '../renderer/lens-camera.js';
import { LitRoom } from '../renderer/lit-room.js';
import { colorTarget, ProjectorRenderer } from '../renderer/projector-renderer.js';
import { rehearse, settle } from '../renderer/rehearsal.js';
import type { StageScene } from '../renderer/stage-scene.js';
import type { ViewError } from '../renderer/view-loading.js';

/** PNGs as data URLs. The projectors are in the rig's order. */
export interface Stills {
  projectors: string[];
  viewer: string;
  errors: ViewError[];
}

type TimedError = ViewError & { time: number };

declare global {
  interface Window {
    drawStills(lookAt?: Vec3, hasLightsOn?: boolean): Promise<Stills>;
    /** `path` is that of the stage's experience, and `moments` are JSON. */
    rehearse(job: {
      path: string;
      moments: string;
      draws: boolean;
    }): Promise<{ errors: TimedError[]; seenShare: number }>;
  }
}

const VIEWER_SIZE = { width: 1600, height: 1000 };
const SHADOW_WIDTH = 2048;

const renderer = new WebGLRenderer({ antialias: true });
const errors: TimedError[] = [];
const live: LiveStage = new LiveStage({
  hello: () => ({ type: 'hello', version: PROTOCOL_VERSION, role: 'viewer' }),
  onScene: () => {},
  onViewError: (error) => errors.push({ ...error, time: live.isCurrent ? (live.scene?.time ?? 0) : 0 }),
});
const failure = new Promise<never>((_, reject) =>
  addEventListener('unhandledrejection', ({ reason }) =>
    live.scene ? live.scene.host.report('scene', reason) : reject(reason),
  ),
);
installLoopGuard();

async function sceneOnce(isThere: () => boolean): Promise<StageScene> {
  while (!isThere() || !live.isCurrent || !live.scene)
    await Promise.race([failure, new Promise(requestAnimationFrame)]);
  return live.scene;
}

window.rehearse = async ({ path, moments, draws }) => {
  const scene = await sceneOnce(() => live.feed.stage?.experience?.path === path);
  const seenShare = await rehearse(scene, JSON.parse(moments), draws ? renderer : null);
  // With no picture to keep, the next room's scene takes this one's place at once.
  scene.update(Object.assign(new GameReplica(), { revision: 0 }), [], 0);
  return { errors: errors.splice(0), seenShare };
};

window.drawStills = async (lookAt, hasLightsOn = false) => {
  const scene = await sceneOnce(() => live.feed.game.hasSnapshot);
  const { rig, reaches } = scene.setting;
  // To a page that has just joined, recent events are history. As part of a new run, they are shown.
  live.feed.game.reset({ ...live.feed.game.snapshot(), run: 'still' });
  await settle(scene, () => live.advance());
  const litPoints = reaches.map(sampleLitPoints);
  const pictures: WebGLRenderTarget[] = [];
  const projectors = rig.projectors.map(({ lens }, i) => {
    const projector = new ProjectorRenderer(renderer, scene, i, { isSmooth: true });
    const picture = colorTarget(lens.width, lens.height, false);
    projector.render(picture);
    pictures.push(picture);
    renderer.setSize(lens.width, lens.height, false);
    projector.repeat(null);
    const png = renderer.domElement.toDataURL();
    projector.dispose();
    return png;
  });
  return { projectors, viewer: drawViewer(scene, pictures, litPoints.flat(), hasLightsOn, lookAt), errors };
};

function drawViewer(
  stage: StageScene,
  pictures: WebGLRenderTarget[],
  litPoints: Vector3[],
  hasLightsOn: boolean,
  lookAt?: Vec3,
): string {
  const room = new LitRoom(renderer, stage.setting, SHADOW_WIDTH);
  room.throwPictures(pictures);
  room.light.hasLightsOn = hasLightsOn;
  const camera = new PerspectiveCamera(75, VIEWER_SIZE.width / VIEWER_SIZE.height, NEAR_M, FAR_M);
  camera.position.copy(stage.eye);
  const middle = new Box3().setFromPoints(litPoints).getCenter(new Vector3());
  const isSurrounded = Math.hypot(middle.x - stage.eye.x, middle.z - stage.eye.z) < 1.5;
  camera.lookAt(
    isSurrounded ? new Box3().setFromPoints(sampleLitPoints(stage.setting.reaches[0])).getCenter(middle) : middle,
  );
  if (lookAt) camera.lookAt(...lookAt);
  const ahead = camera.getWorldDirection(new Vector3());
  const widest = litPoints.reduce((angle, point) => Math.max(angle, point.clone().sub(stage.eye).angleTo(ahead)), 0);
  camera.fov = MathUtils.clamp(2 * MathUtils.radToDeg(widest), 30, camera.fov);
  camera.updateProjectionMatrix();
  renderer.setSize(VIEWER_SIZE.width, VIEWER_SIZE.height, false);
  renderer.setClearColor('#0b0e14', 1);
  renderer.render(room, camera);
  return renderer.domElement.toDataURL();
}

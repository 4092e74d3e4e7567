// Draws one moment of a game for `roomlight render`: each projector's frame, and the room as the player sees it.

import { Box3, MathUtils, PerspectiveCamera, Vector3, WebGLRenderer, type WebGLRenderTarget } from 'three';
import { sampleLitPoints } from '../../../shared/light/footprint.js';
import type { Vec3 } from '../../../shared/math/vec3.js';
import { PROTOCOL_VERSION } from '../../../shared/protocol/messages.js';
import { LiveStage } from '../live-stage.js';
import { FAR_M, NEAR_M } from '../renderer/lens-camera.js';
import { LitRoom } from '../renderer/lit-room.js';
import { colorTarget, ProjectorRenderer } from '../renderer/projector-renderer.js';
import type { StageScene } from '../renderer/stage-scene.js';
import type { ViewError } from '../renderer/view-loading.js';

/** PNGs as data URLs. The projectors are in the rig's order. */
export interface Stills {
  projectors: string[];
  viewer: string;
  errors: ViewError[];
}

declare global {
  interface Window {
    drawStills(masterTime: number, lookAt?: Vec3, hasLightsOn?: boolean): Promise<Stills>;
  }
}

const VIEWER_SIZE = { width: 1600, height: 1000 };
const SHADOW_WIDTH = 2048;

const renderer = new WebGLRenderer({ antialias: true });
const errors: ViewError[] = [];
const live = new LiveStage({
  hello: () => ({ type: 'hello', version: PROTOCOL_VERSION, role: 'viewer' }),
  onScene: () => {},
  onViewError: (error) => errors.push(error),
});
const failure = new Promise<never>((_, reject) =>
  addEventListener('unhandledrejection', ({ reason }) => reject(reason)),
);

window.drawStills = async (masterTime, lookAt, hasLightsOn = false) => {
  while (!live.scene || !live.feed.game.hasSnapshot) await Promise.race([failure, new Promise(requestAnimationFrame)]);
  const { scene } = live;
  const { rig, reaches } = scene.setting;
  // To a page that has just joined, recent events are history. As part of a new run, they are shown.
  live.feed.game.reset({ ...live.feed.game.snapshot(), run: 'still' });
  live.advance(masterTime);
  while (!scene.isReady) await new Promise(requestAnimationFrame);
  // What waits for an asset runs just after it.
  await new Promise(requestAnimationFrame);
  live.advance(masterTime);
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

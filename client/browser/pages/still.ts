// Draws one moment of a game for `roomlight render`: each projector's frame, and the room as the player sees it.
import {
  Box3,
  BufferAttribute,
  Color,
  MathUtils,
  Mesh,
  PerspectiveCamera,
  Scene,
  SRGBColorSpace,
  Vector3,
  WebGLRenderer,
} from 'three';
import { PROTOCOL_VERSION } from '../../../shared/protocol/messages.js';
import { LiveStage } from '../live-stage.js';
import { sampleLitPoints } from '../renderer/footprint.js';
import { type Lamp, ProjectedLight } from '../renderer/projected-light.js';
import { colorTarget, ProjectorRenderer } from '../renderer/projector-renderer.js';
import { roomGeometry } from '../renderer/room-geometry.js';
import type { StageScene } from '../renderer/stage-scene.js';

/** PNGs as data URLs. The projectors are in the rig's order. */
export interface Stills {
  projectors: string[];
  viewer: string;
}

declare global {
  interface Window {
    drawStills(masterTime: number): Promise<Stills>;
  }
}

const VIEWER_SIZE = { width: 1600, height: 1000 };
const ROOM_LIGHT = 0.035;
const SHADOW_WIDTH = 2048;
/** A fragment shader has 16 textures at least, and each lamp takes two. */
const MAX_LAMPS = 8;

const renderer = new WebGLRenderer({ antialias: true });
const { promise: loaded, live } = connect();

function connect(): { promise: Promise<StageScene>; live: LiveStage } {
  let onScene: (scene: StageScene) => void = () => {};
  const promise = new Promise<StageScene>((resolve, reject) => {
    onScene = resolve;
    addEventListener('unhandledrejection', ({ reason }) => reject(reason));
  });
  return {
    promise,
    live: new LiveStage({
      hello: () => ({ type: 'hello', version: PROTOCOL_VERSION, role: 'viewer' }),
      onScene: (scene) => scene && onScene(scene),
    }),
  };
}

window.drawStills = async (masterTime) => {
  const scene = await loaded;
  while (!live.feed.game.hasSnapshot) await new Promise(requestAnimationFrame);
  // To a page that has just joined, recent events are history. As part of a new run, they are shown.
  live.feed.game.reset({ ...live.feed.game.snapshot(), run: 'still' });
  live.advance(masterTime);
  await scene.host.settled();
  live.advance(masterTime);
  const litPoints = scene.setting.reaches.map(sampleLitPoints);
  const lamps = scene.setting.rig.projectors.slice(0, MAX_LAMPS).map((projector, i): Lamp => {
    // The eye adapts to however far away the picture is.
    const origin = new Vector3(...projector.worldFromProjector.translation);
    const throwDistance =
      litPoints[i].reduce((total, point) => total + point.distanceTo(origin), 0) / litPoints[i].length || 3;
    const level = (throwDistance / 3) ** 2;
    return { ...projector, brightness: [level, level, level] };
  });
  const light = new ProjectedLight(lamps, SHADOW_WIDTH);
  const projectors = scene.setting.rig.projectors.map(({ lens }, i) => {
    const projector = new ProjectorRenderer(renderer, scene, i);
    const picture = colorTarget(lens.width, lens.height, false);
    projector.render(picture);
    if (i < MAX_LAMPS) light.pictures[i] = picture.texture;
    renderer.setSize(lens.width, lens.height, false);
    projector.render(null);
    return renderer.domElement.toDataURL();
  });
  return { projectors, viewer: drawViewer(scene, light, litPoints.flat()) };
};

function drawViewer(stage: StageScene, light: ProjectedLight, litPoints: Vector3[]): string {
  const geometry = roomGeometry(stage.setting.room);
  geometry.computeVertexNormals();
  const { colors } = stage.setting.room.mesh;
  const normals = geometry.getAttribute('normal');
  const albedo = new Float32Array(colors.length);
  const color = new Color();
  // The scan's colours are a photograph with its own lighting, so they only hint at the reflectance.
  for (let i = 0; i < colors.length; i += 3)
    color
      .setRGB(colors[i] / 255, colors[i + 1] / 255, colors[i + 2] / 255, SRGBColorSpace)
      .multiplyScalar(0.5)
      .addScalar(0.25)
      .toArray(albedo, i);
  const ambient = albedo.map(
    (_, i) => ROOM_LIGHT * (1 + 0.4 * normals.getY(Math.floor(i / 3)) + 0.3 * normals.getX(Math.floor(i / 3))),
  );
  geometry
    .setAttribute('albedo', new BufferAttribute(albedo, 3))
    .setAttribute('ambient', new BufferAttribute(ambient, 3));
  const room = new Scene().add(new Mesh(geometry, light.material));

  const camera = new PerspectiveCamera(75, VIEWER_SIZE.width / VIEWER_SIZE.height, 0.1, 40);
  camera.position.copy(stage.eye);
  const middle = new Box3().setFromPoints(litPoints).getCenter(new Vector3());
  const isSurrounded = Math.hypot(middle.x - stage.eye.x, middle.z - stage.eye.z) < 1.5;
  camera.lookAt(
    isSurrounded ? new Box3().setFromPoints(sampleLitPoints(stage.setting.reaches[0])).getCenter(middle) : middle,
  );
  const ahead = camera.getWorldDirection(new Vector3());
  const widest = litPoints.reduce((angle, point) => Math.max(angle, point.clone().sub(stage.eye).angleTo(ahead)), 0);
  camera.fov = MathUtils.clamp(2 * MathUtils.radToDeg(widest), 30, camera.fov);
  camera.updateProjectionMatrix();
  renderer.setSize(VIEWER_SIZE.width, VIEWER_SIZE.height, false);
  light.castShadows(renderer, room);
  renderer.setClearColor('#0b0e14', 1);
  renderer.render(room, camera);
  return renderer.domElement.toDataURL();
}

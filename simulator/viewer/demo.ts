// The demo page. It only watches, and moves the simulated player; every hit still has to be found by the sensors.
import { WebGLRenderer } from 'three';
import { forwardControllers } from '../../client/browser/controllers/forward.js';
import { LiveStage, socketUrl } from '../../client/browser/live-stage.js';
import { graphicsOf } from '../../client/browser/renderer/graphics.js';
import { PROTOCOL_VERSION } from '../../shared/protocol/messages.js';
import type { Gesture } from '../people/person.js';
import type { Vector } from '../vectors.js';
import { type Notice, pack, unpack } from '../world/messages.js';
import { World } from '../world/world.js';
import { allOf, whereItFalls } from './autoplay.js';
import { offerExperiences } from './chooser.js';
import { offerConsole } from './console-drawer.js';
import { guideTo } from './guides.js';
import { controls, listUnits, showRefusal, showStatus } from './panels.js';
import { RoomView } from './room-view.js';
import { Viewpoint } from './viewpoint.js';

const CLICK_SLOP_PIXELS = 5;
const AUTOPLAY_INTERVAL_MS = 400;
const CONTROLLER_INTERVAL_MS = 50;
/** Behind the middle of the room, where most of it is in view. */
const SPECTATOR_PLACE: Vector = [0.3, 0, 1.4];
/** Without a GPU the page shares its cores with the units, so it draws less and rests between frames. */
const SOFTWARE = { detail: 0.5, restMs: 250 };

const canvas = document.getElementById('room') as HTMLCanvasElement;
const { isSoftware } = graphicsOf(document.createElement('canvas').getContext('webgl2'));
const detail = Number(new URLSearchParams(location.search).get('detail')) || (isSoftware ? SOFTWARE.detail : 1);
const renderer = new WebGLRenderer({ canvas, antialias: detail >= 1 });
const viewpoint = new Viewpoint(canvas);
let world: World | null = null;
let view: RoomView | null = null;
let thumbnails: HTMLElement[] = [];
let guide = guideTo(null);
let isSteering = false;
let simulator = connectToSimulator();

const live: LiveStage = new LiveStage({
  hello: () => ({ type: 'hello', version: PROTOCOL_VERSION, role: 'viewer' }),
  sound: 'preview',
  onScene: showStage,
  onMessage: ({ type }) => type !== 'players' && showStatus(live.feed, true),
  onChange: (connected) => showStatus(live.feed, connected),
});

const controllers = forwardControllers(live.uplink);
offerConsole();
offerExperiences();

function showStage(): void {
  const next = guideTo(live.feed.stage?.experience?.name);
  if (next !== guide) [controls.click.value, isSteering] = [next.click, false];
  guide = next;
  for (const picture of view?.pictures ?? []) picture.setStage(live.scene);
}

function connectToSimulator(): WebSocket {
  const socket = Object.assign(new WebSocket(socketUrl('/simulator')), { binaryType: 'arraybuffer' as const });
  socket.addEventListener('message', ({ data }) => {
    const notice = unpack(data) as Notice;
    if (notice.type === 'installation') world = new World(notice.installation);
    else if (notice.type === 'unable') showRefusal(notice.action);
    else if (notice.type !== 'shown') world?.apply(notice);
  });
  socket.addEventListener('close', () => setTimeout(() => (simulator = connectToSimulator()), 1000));
  return socket;
}

function ask(action: Gesture, urgent: boolean): void {
  if (simulator.readyState === WebSocket.OPEN) simulator.send(pack({ type: 'act', action, urgent }));
}

/** The other buttons, and a second finger, move the view. */
let press: PointerEvent | null = null;
canvas.addEventListener('pointerdown', (event) => {
  press = event.button === 0 && event.isPrimary ? event : null;
});
canvas.addEventListener('pointerup', ({ x, y }) => {
  const isClick = press !== null && Math.hypot(x - press.x, y - press.y) < CLICK_SLOP_PIXELS;
  const hit = world && isClick && viewpoint.pick(world.installation.room, x, y);
  press = null;
  if (!hit) return;
  controls.autoplay.checked = false;
  showRefusal(null);
  const { point, normal } = hit;
  const tool = controls.click.value as Gesture['do'];
  ask(tool === 'touch' ? { do: tool, point, normal } : { do: tool, point }, true);
});

setInterval(() => {
  const [player] = world?.peopleAt(Number.POSITIVE_INFINITY) ?? [];
  const { scene, feed, uplink } = live;
  if (!controls.autoplay.checked || !world || !player || !scene || !live.isPlaying) return;
  const time = feed.game.timeAt(uplink.masterTime());
  const move = guide.strategy({
    installation: world.installation,
    stage: scene,
    game: feed.game,
    time,
    head: player.body.head,
  });
  if (move) ask(move, move.isUrgent ?? false);
}, AUTOPLAY_INTERVAL_MS);

/** A stick's directions are the player's, so whoever takes up the controller gets the player's eye, from a good place. */
function takeUpController(): void {
  const isUsed = [...controllers.plugged.values()].some(
    ({ reading }) => reading && [...reading.axes, ...reading.buttons].some((value) => Math.abs(value) > 0.5),
  );
  if (!guide.steered || !isUsed || isSteering) return;
  isSteering = true;
  controls.view.value = 'player';
  controls.autoplay.checked = false;
  ask({ do: 'walk', point: SPECTATOR_PLACE }, true);
}
setInterval(takeUpController, CONTROLLER_INTERVAL_MS);

/** What the player's eye turns to by itself. */
function watchedPoint({ installation }: World, gaze: Vector | undefined): Vector | null {
  const [steered] = guide.steered ? allOf(live.feed.game, guide.steered) : [];
  if (steered && live.scene) return whereItFalls({ installation, stage: live.scene }, steered.position)?.point ?? null;
  return (controls.autoplay.checked && gaze) || null;
}

function draw(current: World, seconds: number): void {
  if (view?.installation !== current.installation) {
    view?.dispose();
    view = new RoomView(renderer, current.installation, detail);
    thumbnails = listUnits(current.installation.units.map(({ name }) => name));
    showStage();
  }
  const pixelRatio = isSoftware ? 1 : Math.min(2, devicePixelRatio);
  if (canvas.width !== Math.floor(innerWidth * pixelRatio) || canvas.height !== Math.floor(innerHeight * pixelRatio)) {
    renderer.setDrawingBufferSize(innerWidth, innerHeight, pixelRatio);
  }
  const body = controls.view.value === 'player' ? (current.peopleAt(Number.POSITIVE_INFINITY)[0]?.body ?? null) : null;
  viewpoint.update(body, watchedPoint(current, body?.gaze), seconds);
  live.isMuted = controls.mute.checked;
  live.advance();
  view.draw(current, viewpoint.camera, !body, controls.lights.checked);
  for (const [unit, picture] of view.pictures.entries())
    picture.drawThumbnail(thumbnails[unit].getBoundingClientRect());
}

for (let last = 0; ; ) {
  const now = await new Promise<number>(requestAnimationFrame);
  if (world) draw(world, (now - last) / 1000);
  last = now;
  if (!isSoftware) continue;
  // Reading a pixel waits for the frame, so the rest that follows is a real one.
  const gl = renderer.getContext();
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  await new Promise((resolve) => setTimeout(resolve, SOFTWARE.restMs));
}

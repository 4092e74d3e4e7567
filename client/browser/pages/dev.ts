// The page of `roomlight dev`: a free view of the room, beside what each projector shows.
import { Group, WebGLRenderer } from 'three';
import type { DevCommand, DevStatus } from '../../../shared/protocol/dev.js';
import { PROTOCOL_VERSION } from '../../../shared/protocol/messages.js';
import { forwardControllers } from '../controllers/forward.js';
import { showControls } from '../dev/controls-panel.js';
import { FreeCamera } from '../dev/free-camera.js';
import { leaveKeysToController } from '../dev/keys.js';
import { Monitor } from '../dev/monitor.js';
import { element, listProjectors, showGame, showStatus, toast } from '../dev/panels.js';
import { playByPointer } from '../dev/pointer.js';
import { installLoopGuard, linkToStudio } from '../dev/studio-link.js';
import { tryModel } from '../dev/try-model.js';
import { LiveStage } from '../live-stage.js';
import { graphicsOf } from '../renderer/graphics.js';
import type { StageScene } from '../renderer/stage-scene.js';

/** Without a GPU the page shares its cores with the game, so it draws less and rests between frames. */
const SOFTWARE = { detail: 0.4, restMs: 60 };

const { isSoftware } = graphicsOf(document.createElement('canvas').getContext('webgl2'));
const detail = Number(new URLSearchParams(location.search).get('detail')) || (isSoftware ? SOFTWARE.detail : 1);
const canvas = element<HTMLCanvasElement>('canvas');
const area = element('view');
const renderer = new WebGLRenderer({ canvas, antialias: detail >= 1 });
const viewpoint = new FreeCamera(area);
const triedModels = new Group();
const chosen = (name: string): string =>
  (element<HTMLFormElement>('tools').elements.namedItem(name) as RadioNodeList).value;
let monitor: Monitor | null = null;
let frames: HTMLElement[] = [];
let status: DevStatus | null = null;

installLoopGuard();
const send: (command: DevCommand) => void = linkToStudio((next) => {
  if (next && status && next.reloads > status.reloads && !next.fault) toast('Reloaded, with the game’s state kept.');
  status = next;
  showStatus(next);
  if (next) showControls(next, send);
});
const live: LiveStage = new LiveStage({
  hello: () => ({ type: 'hello', version: PROTOCOL_VERSION, role: 'viewer' }),
  sound: 'preview',
  onScene: showScene,
  onViewError(error) {
    // The view goes on without what this room lacks, so that is only a warning.
    if (error.where === 'room') toast(error.message);
    else send({ do: 'report', path: live.feed.stage?.experience?.path ?? '', ...error });
  },
});
forwardControllers(live.uplink);

function showScene(scene: StageScene | null): void {
  if (!scene) return;
  if (scene.setting !== monitor?.setting) {
    monitor?.dispose();
    monitor = new Monitor(renderer, scene.setting, detail);
    frames = listProjectors(scene.setting.rig.projectors);
    viewpoint.frame(monitor.room.mesh, scene.setting.room.surfaces);
    clearModels();
  }
  scene.showBeside(triedModels);
  monitor.show(scene);
}

function clearModels(): void {
  triedModels.clear();
  element('clear').hidden = true;
}

const pick = (event: MouseEvent): ReturnType<FreeCamera['pick']> => monitor && viewpoint.pick(monitor.room.mesh, event);
playByPointer(area, {
  tool: () => chosen('tool') as 'touch',
  pick,
  send(command) {
    if (status?.isPaused && command.do !== 'walk') toast('A paused game takes no hits. Press Resume first.');
    send(command);
  },
});

leaveKeysToController();
element('pause').addEventListener('click', () => send({ do: 'pause', isOn: !status?.isPaused }));
element('step').addEventListener('click', () => send({ do: 'step' }));
const setPlayers = (more: number, chosen?: number): void => {
  const count = (status?.players.count ?? 1) + more;
  send({ do: 'players', count, chosen: chosen ?? count - 1 });
};
element('add-player').addEventListener('click', () => setPlayers(1));
element('remove-player').addEventListener('click', () => setPlayers(-1));
element('player').addEventListener('change', () => setPlayers(0, element<HTMLSelectElement>('player').selectedIndex));
element('restart').addEventListener('click', () => send({ do: 'restart' }));
element('clear').addEventListener('click', clearModels);
element('bots').addEventListener('change', () => send({ do: 'bots', isOn: element<HTMLInputElement>('bots').checked }));
element('rooms').addEventListener('change', () =>
  send({ do: 'room', name: element<HTMLSelectElement>('rooms').value }),
);
addEventListener('dragover', (event) => event.preventDefault());
addEventListener('drop', async (event) => {
  event.preventDefault();
  const [file, place] = [event.dataTransfer?.files[0], pick(event)];
  if (!file) return;
  toast(place ? await tryModel(file, place, triedModels) : 'Drop the model on a surface of the room.');
  element('clear').hidden = triedModels.children.length === 0;
});

function draw(current: Monitor, scene: StageScene): void {
  const ratio = isSoftware ? 1 : Math.min(2, devicePixelRatio);
  if (canvas.width !== Math.floor(innerWidth * ratio) || canvas.height !== Math.floor(innerHeight * ratio))
    renderer.setDrawingBufferSize(innerWidth, innerHeight, ratio);
  live.advance();
  const isPlayer = chosen('view') === 'player';
  if (live.feed.game.revision > 0) viewpoint.openOn(live.feed.game.entities.values());
  viewpoint.update(isPlayer ? scene.eye : null);
  current.room.light.hasLightsOn = element<HTMLInputElement>('lights').checked;
  current.draw(viewpoint.camera, area, frames, isPlayer ? null : live.feed.players);
  showGame(live.feed.game, live.feed.game.timeAt(live.uplink.masterTime()), status?.exactFields);
  const { geometries, textures } = renderer.info.memory;
  element('gpu').textContent =
    `${geometries} geometries, ${textures} textures, ${renderer.info.programs?.length} shaders`;
}

for (;;) {
  await new Promise(requestAnimationFrame);
  try {
    if (monitor && live.scene) draw(monitor, live.scene);
  } catch (error) {
    live.scene?.host.report('drawing', error);
  }
  if (!isSoftware) continue;
  // Reading a pixel waits for the frame, so the rest that follows is a real one.
  const gl = renderer.getContext();
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  await new Promise((resolve) => setTimeout(resolve, SOFTWARE.restMs));
}

// What a projector shows: calibration patterns when asked, and otherwise the game.
import { WebGLRenderer } from 'three';
import type { Pattern, ProjectorInfo } from '../../../shared/devices/projector.js';
import { PROTOCOL_VERSION } from '../../../shared/protocol/messages.js';
import { LiveStage } from '../live-stage.js';
import { patternImage } from '../renderer/pattern-image.js';
import { ProjectorRenderer } from '../renderer/projector-renderer.js';

const name = new URLSearchParams(location.search).get('projector') ?? '';
const patternCanvas = document.getElementById('pattern') as HTMLCanvasElement;
const renderer = new WebGLRenderer({ canvas: document.getElementById('game') as HTMLCanvasElement, depth: false });
let projector: ProjectorRenderer | null = null;

const physicalSize = (): ProjectorInfo => ({
  width: Math.round(innerWidth * devicePixelRatio),
  height: Math.round(innerHeight * devicePixelRatio),
});
const nextFrame = (): Promise<number> => new Promise(requestAnimationFrame);

const live: LiveStage = new LiveStage({
  hello: () => ({ type: 'hello', version: PROTOCOL_VERSION, role: 'page', projector: name, ...physicalSize() }),
  onScene(scene) {
    projector?.dispose();
    const index = scene?.rig.projectors.findIndex((each) => each.name === name) ?? -1;
    projector = scene && index >= 0 ? new ProjectorRenderer(renderer, scene, index) : null;
    const { width, height } = scene?.rig.projectors[index]?.lens ?? physicalSize();
    renderer.setSize(width, height, false);
  },
  async onMessage(message) {
    if (message.type !== 'pattern') return;
    showPattern(message.pattern);
    // The first frame draws it, and by the second it is on the screen.
    await nextFrame();
    await nextFrame();
    live.uplink.send({ type: 'shown', id: message.id });
  },
});

function showPattern(pattern: Pattern | null): void {
  patternCanvas.hidden = pattern === null;
  if (!pattern) return;
  const size = physicalSize();
  Object.assign(patternCanvas, size).getContext('2d')?.putImageData(patternImage(pattern, size), 0, 0);
}

renderer.setAnimationLoop(() => {
  if (!patternCanvas.hidden) return;
  if (!projector || !live.uplink.connected) {
    renderer.setRenderTarget(null);
    renderer.clear();
    return;
  }
  live.advance();
  projector.render(null);
  document.body.dataset.revision = String(live.feed.game.revision);
});

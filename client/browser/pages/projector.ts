// What a projector shows: calibration patterns when asked, and otherwise the game.
import { WebGLRenderer } from 'three';
import type { Pattern, ProjectorInfo } from '../../../shared/devices/projector.js';
import { MOST_VIEW_FAULTS } from '../../../shared/protocol/health.js';
import { PROTOCOL_VERSION } from '../../../shared/protocol/messages.js';
import { holdScreen } from '../kiosk-screen.js';
import { LiveStage } from '../live-stage.js';
import { FramePace } from '../renderer/frame-pace.js';
import { graphicsOf } from '../renderer/graphics.js';
import { patternImage } from '../renderer/pattern-image.js';
import { ProjectorRenderer } from '../renderer/projector-renderer.js';

const CONTEXT_PATIENCE_MS = 4000;
const REPORT_INTERVAL_MS = 1000;
/** Multisampling a larger picture costs more than its small pixels gain from it. */
const MOST_SMOOTH_PIXELS = { gpu: 1920 * 1200, software: 640 * 400 };

holdScreen();
const name = new URLSearchParams(location.search).get('projector') ?? '';
const patternCanvas = document.getElementById('pattern') as HTMLCanvasElement;
const renderer = new WebGLRenderer({ canvas: document.getElementById('game') as HTMLCanvasElement, depth: false });
const graphics = graphicsOf(renderer.getContext());
const pace = new FramePace();
let projector: ProjectorRenderer | null = null;
/** Kept until its successor has drawn, so that their shader is not compiled again. */
let retired: ProjectorRenderer | null = null;

/** The page's size in the display's own pixels. Under display scaling, CSS sizes are rounded and would be off by one. */
const size = await new Promise<ProjectorInfo>((resolve) => {
  let isKnown = false;
  new ResizeObserver(
    ([
      {
        devicePixelContentBoxSize: [box],
      },
    ]) => {
      // Starting afresh tells the unit of the new size.
      if (isKnown) location.reload();
      isKnown = true;
      resolve({ width: box.inlineSize, height: box.blockSize });
    },
  ).observe(renderer.domElement, { box: 'device-pixel-content-box' });
});
const nextFrame = (): Promise<number> => new Promise(requestAnimationFrame);

const live: LiveStage = new LiveStage({
  hello: () => ({ type: 'hello', version: PROTOCOL_VERSION, role: 'page', projector: name, ...size }),
  sound: { projector: name },
  onScene(scene) {
    retired?.dispose();
    retired = projector;
    const index = scene?.setting.rig.projectors.findIndex((each) => each.name === name) ?? -1;
    const { width, height } = scene?.setting.rig.projectors[index]?.lens ?? size;
    const isSmooth = width * height <= MOST_SMOOTH_PIXELS[graphics.isSoftware ? 'software' : 'gpu'];
    projector = scene && index >= 0 ? new ProjectorRenderer(renderer, scene, index, { isSmooth }) : null;
    pace.restart();
    // Setting a canvas's size blanks it, even to the same size.
    if (renderer.domElement.width !== width || renderer.domElement.height !== height)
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
  Object.assign(patternCanvas, size).getContext('2d')?.putImageData(patternImage(pattern, size), 0, 0);
}

// three uploads everything again when a lost context comes back. If the browser never gives it back, a new page gets one.
let giveUp: number | undefined;
renderer.domElement.addEventListener('webglcontextlost', () => {
  giveUp = window.setTimeout(() => location.reload(), CONTEXT_PATIENCE_MS);
});
renderer.domElement.addEventListener('webglcontextrestored', () => clearTimeout(giveUp));

setInterval(() => {
  const faults = live.viewErrors
    .slice(0, MOST_VIEW_FAULTS.count)
    .map(({ message }) => message.slice(0, MOST_VIEW_FAULTS.length));
  if (live.uplink.connected)
    live.uplink.send({ type: 'drawing', ...graphics, frameMs: pace.frameMs, detail: pace.detail, faults });
}, REPORT_INTERVAL_MS);

renderer.setAnimationLoop((now) => {
  live.advance();
  if (!patternCanvas.hidden) return pace.rest();
  if (projector && live.isCurrent && live.feed.game.hasSnapshot)
    document.body.dataset.revision = String(live.feed.game.revision);
  if (!projector || !live.scene?.brightness) {
    renderer.setRenderTarget(null);
    renderer.clear();
    return pace.rest();
  }
  live.scene.detail = pace.noteFrame(now);
  projector.render(null);
  retired?.dispose();
  retired = null;
});

// Each experience's frame at 1080p and 4K, and a projector's whole frame against one plain pass over the same scene, in the same page.
import type { Camera, Scene, WebGLRenderer } from 'three';
import { placeReflections } from '../../../calibration/photometry/place-reflections.js';
import { launchHeadless } from '../../../client/node/pages/chromium.js';
import { SUMMARIES } from '../../../server/show/game/catalogue.js';
import { seededRandom } from '../../../shared/math/random.js';
import type { Vec3 } from '../../../shared/math/vec3.js';
import { REFLECTION_GRID, REFLECTION_UNIT, type Rig } from '../../../shared/rig/rig.js';
import type { Room } from '../../../shared/room/room.js';
import { sampleRoom } from '../../../shared/room/samples.js';
import { virtualRig } from '../../../shared/room/virtual-rig.js';
import { timeFrames } from '../../../tests/harness/experience-frames.js';
import { type Figure, timingOf } from '../../../tests/harness/measure.js';
import { type Moment, Studio } from '../../../tests/harness/studio.js';

interface PlainPass {
  renderer: WebGLRenderer;
  scene: Scene;
  camera: Camera;
}

interface Graphics {
  name: string;
  isSoftware: boolean;
}

/** Against 720p. */
const SHRINKS = { '1080p': 2 / 3, '4K': 1 / 3 };
const ROUNDS = 7;
const FRAMES_A_ROUND = 3;
const LONG_RUN = { frames: 240, shrink: 8 };

/** Textured surfaces, and lit things that move and cast shadows. It leaves what a plain pass needs on the window. */
const VIEW = `
  import { drawing, text } from 'roomlight/view';
  import { Mesh, MeshStandardMaterial, TorusKnotGeometry } from 'three';
  const tiles = drawing(512, (context) => {
    for (let i = 0; i < 256; i++) {
      context.fillStyle = 'hsl(' + 37 * i + ' 50% 60%)';
      context.fillRect(32 * (i % 16), 32 * (i >> 4), 32, 32);
    }
  });
  export default {
    surfaces: { all: { texture: tiles, tile: 2 } },
    kinds: {
      knot(root) {
        const knot = new Mesh(new TorusKnotGeometry(0.1, 0.035, 48, 6), new MeshStandardMaterial({ color: 'orange' }));
        root.add(knot);
        return ({ age }) => void (knot.rotation.y = age);
      },
    },
    scene(root) {
      const sign = text('Score');
      sign.children[0].frustumCulled = false;
      sign.children[0].onBeforeRender = (renderer, scene, camera) => void (window.plain = { renderer, scene, camera });
      root.add(sign);
    },
  };`;

function momentAt(time: number): Moment {
  const random = seededRandom(1);
  const place = (): Vec3 => [4 * random() - 2, 0.2 + 1.2 * random(), 3 * random() - 1.5];
  const entities = Array.from({ length: 20 }, () => ({ kind: 'knot', position: place() }));
  return { time, entities, heads: [[0.3 * Math.sin(time), 1.65, 0.5]] };
}

/** With all that makes a frame dear: distortion, a measured response, and compensation. */
function measuredRig(room: Room, shrink: number): Rig {
  const rig = virtualRig(room);
  const levels = [0, 64, 128, 192, 255];
  const ramp = levels.map((level) => (level / 255) ** 2.2);
  const response = { levels, grey: ramp, red: ramp, green: ramp, blue: ramp, blackLevel: 0.004 };
  const [width, height, focal] = [1280, 720, 700].map((pixels) => Math.round(pixels / shrink));
  const lens = { width, height, fx: focal, fy: focal, cx: width / 2, cy: height / 2, k1: 0.005, k2: 0 };
  const reflected = new Uint16Array(3 * REFLECTION_GRID.width * REFLECTION_GRID.height).fill(REFLECTION_UNIT);
  const projectors = rig.projectors.map((projector) => ({ ...projector, lens, response }));
  return placeReflections(
    { ...rig, projectors },
    projectors.map((each) => ({ ...each, ...lens, reflected })),
    room.mesh,
  );
}

/** Runs in the page, and gives the time of one frame. Reading a pixel waits for it. */
function draw({ isPlain, frames }: { isPlain: boolean; frames: number }): number {
  const { renderer, scene, camera } = (window as unknown as { plain: PlainPass }).plain;
  const gl = renderer.getContext();
  // A plain pass has no need of the shape that hides things from the eye.
  const [hider] = scene.children;
  hider.visible = !isPlain;
  if (isPlain) camera.layers.enable(0);
  const start = performance.now();
  for (let frame = 0; frame < frames; frame++) {
    renderer.shadowMap.needsUpdate = true;
    if (isPlain) renderer.render(scene, camera);
    else window.step();
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  }
  camera.layers.disable(0);
  hider.visible = true;
  return (performance.now() - start) / frames;
}

/** A headless browser uses a GPU only when it is told to, and has no WebGL at all if it is told so and there is none. */
async function openOnGpu(): Promise<{ studio: Studio; graphics: Graphics }> {
  const flags = ['--enable-gpu', ...(process.platform === 'linux' ? ['--use-gl=angle', '--use-angle=gl-egl'] : [])];
  for (const tried of [flags, []]) {
    const browser = await launchHeadless(tried);
    const page = await browser.newPage();
    const name = await page.evaluate(() => {
      const gl = document.createElement('canvas').getContext('webgl2');
      return gl?.getParameter(gl.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
    });
    const isSoftware = !name || /swiftshader|llvmpipe|software/i.test(name);
    if (!isSoftware || tried !== flags) return { studio: await Studio.open(browser), graphics: { name, isSoftware } };
    await browser.close();
  }
  throw new Error('The browser has no WebGL.');
}

async function experienceFigures(studio: Studio, room: Room, { name, isSoftware }: Graphics): Promise<Figure[]> {
  const figures: Figure[] = [{ name: 'Drawn by', value: isSoftware ? 'software' : 'a GPU', note: name }];
  for (const [size, shrink] of Object.entries(SHRINKS)) {
    for (const experience of Object.keys(SUMMARIES)) {
      const times = await timeFrames(studio, experience, measuredRig(room, shrink), room, isSoftware ? 3 : 60);
      const note = `script ${times.script.toFixed(1)} ms, processor ${times.processor.toFixed(0)} ms; first frame after ${times.firstSeconds.toFixed(1)} s`;
      figures.push({ name: `${experience} at ${size}`, value: times.wall, unit: 'ms a frame', note });
    }
  }
  return figures;
}

export async function run(): Promise<Figure[]> {
  const room = sampleRoom('living-room');
  const { studio, graphics } = await openOnGpu();
  try {
    const byExperience = await experienceFigures(studio, room, graphics);
    const rig = measuredRig(room, 1);
    const [{ name }] = rig.projectors;
    const page = await studio.pageOf(name);
    // A projector's canvas has no depth buffer, which a plain pass needs.
    await page.addInitScript(() => {
      const { getContext } = HTMLCanvasElement.prototype;
      HTMLCanvasElement.prototype.getContext = function (this: HTMLCanvasElement, type: string, given: object) {
        return getContext.call(this, type, { ...given, depth: true });
      } as typeof getContext;
    });
    await page.reload();
    studio.stage(rig, room, VIEW);
    studio.show(momentAt(0));
    await studio.frame(name);
    const [whole, plain] = [0, 1].map(() => ({ wall: [] as number[], cpu: [] as number[] }));
    for (let round = 0; round <= ROUNDS; round++) {
      studio.show(momentAt(round));
      for (const times of [whole, plain]) {
        const job = { isPlain: times === plain, frames: FRAMES_A_ROUND };
        times.cpu.push((await studio.cpuMs(async () => times.wall.push(await page.evaluate(draw, job)))) / job.frames);
      }
    }
    const ratio = (title: string, clock: 'wall' | 'cpu'): Figure => {
      // The first round compiles shaders.
      const [ours, theirs] = [whole, plain].map((times) => timingOf(times[clock].slice(1)));
      const [oursText, theirsText] = [ours, theirs].map(
        (each) => `${each.medianMs.toFixed(0)} ±${each.spreadMs.toFixed(0)} ms`,
      );
      const note = `${oursText} against ${theirsText}; goal at most 2.5x`;
      return { name: title, value: ours.medianMs / theirs.medianMs, unit: 'x one plain pass', note };
    };

    studio.stage(measuredRig(room, LONG_RUN.shrink), room, VIEW);
    studio.show(momentAt(0));
    await studio.frame(name);
    const session = await page.context().newCDPSession(page);
    const stretch = async (): Promise<{ draws: number; bytes: number; heap: number; objects: number }> => {
      const sampling = { includeObjectsCollectedByMajorGC: true, includeObjectsCollectedByMinorGC: true };
      await session.send('HeapProfiler.startSampling', { samplingInterval: 1024, ...sampling });
      const { draws, objects } = await page.evaluate((frames) => {
        const before = window.gpu.draws;
        for (let frame = 0; frame < frames; frame++) window.step();
        const { draws: after, ...alive } = window.gpu;
        return { draws: (after - before) / frames, objects: Object.values(alive).reduce((a, b) => a + b) };
      }, LONG_RUN.frames);
      const { head } = (await session.send('HeapProfiler.stopSampling')).profile;
      const bytesUnder = (node: typeof head): number =>
        node.children.reduce((total, each) => total + bytesUnder(each), node.selfSize);
      await session.send('HeapProfiler.collectGarbage');
      const heap = (await session.send('Runtime.getHeapUsage')).usedSize;
      return { draws, objects, heap, bytes: bytesUnder(head) / LONG_RUN.frames };
    };
    await stretch();
    const [early, , late] = [await stretch(), await stretch(), await stretch()];
    const change = (title: string, key: keyof typeof late, unit: string, scale = 1): Figure => ({
      name: title,
      value: late[key] * scale,
      unit,
      note: `${Number((early[key] * scale).toPrecision(4))} ${unit} ${2 * LONG_RUN.frames} frames earlier`,
    });
    return [
      ...byExperience,
      ratio('A frame of 1280x720', 'wall'),
      ratio('Its processor time', 'cpu'),
      change('Draw calls', 'draws', 'a frame'),
      change('Allocated', 'bytes', 'kB a frame', 1e-3),
      change('Heap', 'heap', 'MB', 1e-6),
      change('WebGL objects', 'objects', 'alive'),
    ];
  } finally {
    await studio.close();
  }
}

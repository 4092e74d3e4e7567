import { cpSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { BUILT_IN_SHADERS } from '../../server/show/game/show-folder.js';
import { project } from '../../shared/geometry/lens.js';
import { invert, transform } from '../../shared/math/rigid.js';
import { boxRoom } from '../../shared/room/box-room.js';
import { frameNumberOf, SHOW_FIXTURE } from '../harness/counting-film.js';
import { Studio } from '../harness/studio.js';
import { scratchFolders } from '../support/cli.js';

const scratch = scratchFolders();
const folder = scratch();
const room = boxRoom([4, 2, 4]);
const [FAR, RIGHT] = [2, 0].map((axis) => room.surfaces.find(({ normal }) => normal[axis] === axis - 1).id);
const projector = {
  name: 'front',
  unit: 'front',
  lens: { width: 200, height: 120, fx: 50, fy: 50, cx: 99.5, cy: 59.5, k1: 0, k2: 0 },
  worldFromProjector: { rotation: [1, 0, 0, 0, -1, 0, 0, 0, -1], translation: [0, 1, 0.5] },
};
const [BLACK, GREEN, BLUE] = ['0,0,0', '0,255,0', '0,0,255'];

let studio = null;
beforeAll(async () => {
  cpSync(SHOW_FIXTURE, folder, { recursive: true });
  cpSync(join(folder, 'unplayable'), join(folder, 'assets'), { recursive: true });
  studio = await Studio.open();
});
beforeEach(() => {
  studio.errors.length = 0;
});
afterAll(() => studio?.close());

const asset = (name, text) => writeFileSync(join(folder, 'assets', name), text);
const faults = () =>
  studio.errors.filter((error) => error.startsWith('The view failed')).map((error) => error.split('\n')[0]);

/** `build` is the body of a view's scene. */
function stage(build) {
  const view = `import { decal, mural, shader, video } from 'roomlight/view'; export default { scene(root, tools) { ${build} } };`;
  studio.stage({ sensors: [], projectors: [projector] }, room, view, folder);
}

async function picture() {
  const { data, width } = await studio.frame('front');
  return (point) => {
    const [u, v] = project(projector.lens, transform(invert(projector.worldFromProjector), point)).map(Math.round);
    return [...data.subarray(3 * (v * width + u), 3 * (v * width + u + 1))];
  };
}
const eventually = (read) => expect.poll(async () => read(await picture()), { interval: 20, timeout: 60_000 });
/** To the nearest corner of the colour cube, since a pixel is 5 cm wide. */
const colorsAt = (...points) =>
  eventually((at) =>
    points.map((point) =>
      at(point)
        .map((level) => 255 * Math.round(level / 255))
        .join(),
    ),
  );

test('a video goes round a corner, and shows the frame of the game’s time in any loop', async () => {
  stage(`root.add(mural(['${FAR}', '${RIGHT}'], 'count.mp4', { fit: 'stretch', scale: 0.6, x: -1.2 }));`);
  // The film is 4.8 m wide, and its last 1.2 m are on the right wall.
  const placeAt = (across) => (across < 0.75 ? [-1.6 + 4.8 * across, 1, -2] : [2, 1, -2 + 4.8 * (across - 0.75)]);
  for (const [time, frame] of [
    [0, 0],
    [2.5, 75],
    [603.9, 117],
  ]) {
    studio.show({ time });
    await eventually((at) => frameNumberOf((across) => at(placeAt(across))[0])).toBe(frame);
  }
});

test('pictures keep their proportions, and a mask hides its outside or its inside', async () => {
  stage(`const logo = decal('logo.png', { width: 1.6 });
    logo.rotateX(Math.PI / 2).position.set(-1, 1, -2);
    root.add(logo, mural('${FAR}', 'logo.png', { fit: 'contain', scale: 0.4, x: 1 }));
    const mask = [[-9, -9], [9, -9], [9, 0], [-9, 0]];
    root.add(mural('${RIGHT}', 'logo.png', { mask }), mural('${RIGHT}', 'level.fs', { mask, hidesInside: true }));`);
  for (const x of [-1, 1])
    await colorsAt([x + 0.7, 1.3, -2], [x, 1.5, -2], [0.9 * x - 0.8 * Math.sign(x), 1, -2]).toEqual([
      GREEN,
      BLACK,
      BLACK,
    ]);
  await colorsAt([2, 0.5, -1.5], [2, 1.5, -1.5]).toEqual([GREEN, BLUE]);
});

test('a shader in desktop GLSL runs its passes, its vertex stage and its pictures, and builds on its last frame', async () => {
  asset('desk.vs', 'varying vec2 twice; void main() { isf_vertShaderInit(); twice = 2 * min(isf_FragNormCoord, 1); }');
  asset(
    'desk.fs',
    `/*{ "IMPORTED": { "logo": { "PATH": "logo.png" } }, "INPUTS": [{ "NAME": "filter", "TYPE": "long", "DEFAULT": 1 },
      { "NAME": "position", "TYPE": "point2D" }],
      "PASSES": [{ "TARGET": "sum", "PERSISTENT": true, "FLOAT": true, "WIDTH": "$WIDTH / 8" }, {}] }*/
    varying vec2 twice;
    float now = TIME;
    float round(float x) { return floor(x + 0.5); }
    void main() {
      float steps = IMG_THIS_PIXEL(sum).r;
      if (PASSINDEX == 0) gl_FragColor = vec4(TIME < 0.1 ? 100 : steps + 1);
      else gl_FragColor = vec4(round(now) / 5 * filter, IMG_PIXEL(logo, vec2(3)).g * floor(twice.x), steps > 103, 1);
    }`,
  );
  const page = await studio.pageOf('front');
  await page.route('**/logo.png*', (route) => setTimeout(() => route.continue(), 500), { times: 1 });
  stage(`root.add(mural('${FAR}', 'desk.fs'));`);
  studio.show({ time: 2 });
  await eventually((at) => [-1, 1].map((x) => at([x, 1, -2]).join())).toEqual(['102,0,255', '102,255,255']);
  expect(faults()).toEqual([]);
});

test('a shader can ask for silhouettes, touches and edges', async () => {
  const inputs = ['silhouettes', 'touches', 'edges'].map((NAME) => ({ NAME, TYPE: 'image' }));
  const channels = inputs.map(({ NAME }) => `IMG_THIS_PIXEL(${NAME}).r > 0.6`);
  asset('room.fs', `/*${JSON.stringify({ INPUTS: inputs })}*/ void main() { gl_FragColor = vec4(${channels}, 1); }`);
  stage(`root.add(mural(['${FAR}', 'floor'], 'room.fs', { touches: [[1, 1, -2]] }));`);
  studio.show({ heads: [[-1, 1.6, -1]] });
  const places = [
    [-1, 0, -1],
    [-1, 1.2, -2],
    [1, 1, -2],
    [0.3, 0.05, -2],
    [0.3, 1, -2],
  ];
  await colorsAt(...places).toEqual(['255,0,0', '255,0,0', GREEN, BLUE, BLACK]);
});

test('a broken shader is reported with its line and a strange video with a command, while the built-in shaders go on', async () => {
  asset('broken.fs', '/*{\n}*/\nvoid main() {\n  gl_FragColor = vec4(nothing);\n}');
  const files = [
    ...readdirSync(BUILT_IN_SHADERS).map((file) => `roomlight/${file}`),
    'level.fs',
    'broken.fs',
    'prores.mov',
    'gone.mp4',
  ];
  stage(`for (const file of ${JSON.stringify(files)}) root.add(mural('${FAR}', file, { scale: 0.2 }));`);
  await eventually((at) => [at([0, 1, -2]).join(), faults().length]).toEqual([BLUE, 3]);
  expect(faults().sort()).toEqual([
    expect.stringContaining('"gone.mp4" is not in the experience\'s assets folder'),
    expect.stringMatching(/"prores.mov" cannot be played.* ffmpeg -i prores.mov /),
    expect.stringContaining(`broken.fs:4: 'nothing' : undeclared identifier, in "gl_FragColor = vec4(nothing);"`),
  ]);
});

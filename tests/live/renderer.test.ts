import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Document, NodeIO } from '@gltf-transform/core';
import { KHRDracoMeshCompression } from '@gltf-transform/extensions';
import sharp from 'sharp';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { project } from '../../shared/geometry/lens.js';
import { invert, transform } from '../../shared/math/rigid.js';
import { lerp } from '../../shared/math/vec3.js';
import { FULL_OUTPUT } from '../../shared/protocol/messages.js';
import { boxRoom } from '../../shared/room/box-room.js';
import { withTags } from '../../shared/room/tags.js';
import { Studio } from '../harness/studio.js';
import { scratchFolders } from '../support/cli.js';
import { writeCompressed } from '../support/compressed-gltf.js';

const folder = scratchFolders()();
const bare = boxRoom([6, 3, 6]);
const projector = {
  name: 'front',
  unit: 'front',
  lens: { width: 160, height: 120, fx: 120, fy: 120, cx: 79.5, cy: 59.5, k1: 0.08, k2: 0 },
  worldFromProjector: { rotation: [1, 0, 0, 0, -1, 0, 0, 0, -1], translation: [0, 1.7, 1] },
};
const rig = { sensors: [], projectors: [projector] };
const WALL = [0, 1.5, -3];
const EYE = [1, 1.5, 0];
const ON_WALL = [Math.SQRT1_2, 0, 0, Math.SQRT1_2];
const [BLACK, WHITE, RED, GREEN, BLUE] = ['0,0,0', '255,255,255', '255,0,0', '0,255,0', '0,0,255'];
const PRELUDE = `import * as view from 'roomlight/view'; import * as three from 'three';
  const ball = (radius, color) => new three.Mesh(new three.SphereGeometry(radius), new three.MeshBasicMaterial({ color }));`;

let studio = null;
beforeAll(async () => {
  mkdirSync(join(folder, 'assets'));
  await sharp({ create: { width: 4, height: 4, channels: 3, background: 'lime' } }).toFile(
    join(folder, 'assets/lawn 1.png'),
  );
  await writeCompressed(join(folder, 'assets/flag.glb'), await slidingTriangle(), KHRDracoMeshCompression);
  studio = await Studio.open();
});
beforeEach(() => {
  studio.errors.length = 0;
  studio.feed.apply({ type: 'output', output: FULL_OUTPUT });
});
afterAll(() => studio?.close());

/** A glowing blue triangle, which its animation moves a metre along X in a second. */
function slidingTriangle() {
  const file = new Document();
  const buffer = file.createBuffer();
  const numbers = (type, values) =>
    file.createAccessor().setType(type).setArray(new Float32Array(values)).setBuffer(buffer);
  const material = file.createMaterial().setBaseColorFactor([0, 0, 0, 1]).setEmissiveFactor([0, 0, 1]);
  const corners = numbers('VEC3', [-0.3, -0.3, 0, 0.3, -0.3, 0, 0, 0.4, 0]);
  const indices = numbers('SCALAR', []).setArray(new Uint16Array([0, 1, 2]));
  const mesh = file
    .createMesh()
    .addPrimitive(file.createPrimitive().setAttribute('POSITION', corners).setIndices(indices).setMaterial(material));
  const node = file.createNode('flag').setMesh(mesh);
  file.createScene().addChild(node);
  const sampler = file
    .createAnimationSampler()
    .setInput(numbers('SCALAR', [0, 2]))
    .setOutput(numbers('VEC3', [0, 0, 0, 2, 0, 0]));
  const channel = file.createAnimationChannel().setSampler(sampler).setTargetNode(node).setTargetPath('translation');
  file.createAnimation('slide').addSampler(sampler).addChannel(channel);
  return new NodeIO().writeBinary(file);
}

const stage = (fields, room = bare, code = '') =>
  studio.stage(rig, room, `${PRELUDE}\n${code}\nexport default { ${fields} };`, folder);

/** The colours that the projector sends to points of the room. */
async function colorsAt(moment, ...points) {
  studio.show({ heads: [EYE], ...moment });
  const { data, width } = await studio.frame('front');
  return points.map((point) => {
    const [u, v] = project(projector.lens, transform(invert(projector.worldFromProjector), point)).map(Math.round);
    return data.subarray(3 * (v * width + u), 3 * (v * width + u + 1)).join();
  });
}
const eventually = (read) => expect.poll(read, { interval: 20 });

/** A room with a panel that stands a metre before the wall, and hides its middle from the eye but not from the projector. */
function withPanel() {
  const { positions, indices, colors, surfaceOfTriangle } = bare.mesh;
  const first = positions.length / 3;
  const corners = [0.2, 1.2, -2, 0.8, 1.2, -2, 0.8, 1.8, -2, 0.2, 1.8, -2];
  const mesh = {
    positions: Float32Array.of(...positions, ...corners),
    indices: Uint32Array.of(...indices, ...[0, 1, 2, 0, 2, 3].map((corner) => first + corner)),
    colors: Uint8Array.of(...colors, ...corners.map(() => 128)),
    surfaceOfTriangle: Int32Array.of(...surfaceOfTriangle, -1, -1),
  };
  return { ...bare, mesh };
}

test('surfaces take any material by label, tag or id, and change with the state', async () => {
  const front = bare.surfaces.find(({ normal }) => normal[2] > 0.9);
  const room = withTags(bare, [{ name: 'stage', centre: [0, 0, 0], size: [7, 0.2, 7], yaw: 0 }]);
  stage(
    `surfaces: { all: 'white', floor: 'red', 'tag:stage': { texture: 'lawn 1.png' }, wall: glow,
       'id:${front.id}': (_, { state }) => state.look }`,
    room,
    `const glow = view.procedural('return time < 1.0 ? tint : vec3(1.0, 0.0, 0.0);', { tint: 'blue' });`,
  );
  const points = [WALL, [0, 3, -2.5]];
  await eventually(async () => (await colorsAt({}, [0, 0, -2.7]))[0]).toBe(GREEN);
  expect(await colorsAt({}, ...points)).toEqual([BLUE, WHITE]);
  expect(await colorsAt({ time: 2 }, WALL)).toEqual([RED]);
  expect(await colorsAt({ state: { look: 'lime' } }, WALL)).toEqual([GREEN]);
  expect(await colorsAt({ state: { look: null } }, WALL)).toEqual([BLACK]);
  expect(studio.errors).toEqual([]);
});

test('furniture hides what is behind it from the eye, and holes show what is in the wall', async () => {
  const kinds = `kinds: { ball: (root) => void root.add(view.shadowless(ball(0.1, 'red'))),
    hole: (root) => void root.add(view.hole({ radius: 0.4, depth: 0, background: 'blue' })) }`;
  const behindPanel = [0.5, 1.5, -2];
  const ballAt = (share) => ({ kind: 'ball', position: lerp(EYE, behindPanel, share) });
  stage(`surfaces: { all: 'white' }, ${kinds}`, withPanel());
  expect(await colorsAt({ entities: [ballAt(0.8)] }, behindPanel)).toEqual([RED]);
  expect(await colorsAt({ entities: [ballAt(1.2)] }, behindPanel)).toEqual([WHITE]);
  const hidden = { kind: 'hole', position: lerp(EYE, behindPanel, 1.5), quaternion: ON_WALL };
  expect(await colorsAt({ entities: [hidden] }, behindPanel)).toEqual([WHITE]);

  const mouth = [-1, 1.5, -3];
  const inside = { kind: 'ball', position: lerp(EYE, mouth, 1.1) };
  const around = [mouth, [-1, 1.8, -3], [-1, 2.1, -3]];
  expect(await colorsAt({ entities: [inside] }, ...around)).toEqual([WHITE, WHITE, WHITE]);
  const hole = { kind: 'hole', position: mouth, quaternion: ON_WALL };
  expect(await colorsAt({ entities: [inside, hole] }, ...around)).toEqual([RED, BLUE, WHITE]);
});

test('a thing casts a shadow on the real wall, and a decal stays put when the eye moves', async () => {
  stage(`surfaces: { all: 'white' }, kinds: { ball: (root) => void root.add(ball(0.1, 'red')),
    mark: (root) => void root.add(view.decal(null, { width: 0.2, color: 'blue' })) }`);
  const mark = { kind: 'mark', position: [1, 2, -3], quaternion: ON_WALL };
  const entities = [{ kind: 'ball', position: lerp(projector.worldFromProjector.translation, WALL, 0.6) }, mark];
  const [shadow, decal] = await colorsAt({ entities }, WALL, mark.position);
  expect(Number(shadow.split(',')[1])).toBeGreaterThan(120);
  expect(Number(shadow.split(',')[1])).toBeLessThan(200);
  expect([decal, ...(await colorsAt({ entities, heads: [[-2.5, 0.5, -2.7]] }, mark.position))]).toEqual([BLUE, BLUE]);
});

test('a thing is drawn on every surface around a player who stands in the light, with a sharp edge', async () => {
  stage(`scene(root) {
    const sky = ball(0.3, 'red');
    sky.material.side = three.BackSide;
    root.add(view.shadowless(sky));
    return ({ eye }) => void sky.position.copy(eye);
  }, kinds: { card: (root) => void root.add(new three.Mesh(new three.PlaneGeometry(1, 1), new three.MeshBasicMaterial())) }`);
  for (const head of [EYE, [0, 1.5, -2.5], [-1.8, 0.6, -2.6]]) {
    studio.show({ heads: [head] });
    const { data } = await studio.frame('front');
    expect(data.filter((value, i) => i % 3 === 0 && value < 250)).toHaveLength(0);
  }
  stage(
    `kinds: { card: (root) => void root.add(new three.Mesh(new three.PlaneGeometry(1, 1), new three.MeshBasicMaterial())) }`,
  );
  for (const head of [EYE, [0, 1.5, -2], [-1.8, 1.2, -2]]) {
    studio.show({ heads: [head], entities: [{ kind: 'card', position: [0, 1.7, -2.95] }] });
    const row = (await studio.frame('front')).data.subarray(3 * 160 * 60, 3 * 160 * 61).filter((_, i) => i % 3 === 0);
    expect(row.filter((value) => value > 243).length).toBeGreaterThan(22);
    // From a tenth of the light to nine tenths, over both edges.
    expect(row.filter((value) => value > 89 && value <= 243).length).toBeLessThanOrEqual(4);
  }
});

test('a kind without a view plays its model, or is a placeholder', async () => {
  stage('');
  const seenAt = (position) => lerp(EYE, position, 3 / 2.9);
  const entities = [
    { kind: 'flag', position: [-1, 1.5, -2.9] },
    { kind: 'unknown', position: [1, 1.5, -2.9] },
  ];
  const points = [
    [-1, 1.5, -2.9],
    [0, 1.5, -2.9],
    [1, 1.5, -2.9],
  ].map(seenAt);
  const areLit = async (time) => (await colorsAt({ entities, time }, ...points)).map((color) => color !== BLACK);
  await eventually(() => areLit(0)).toEqual([true, false, true]);
  expect(await areLit(1)).toEqual([false, true, true]);
});

test('an effect shows once, and is removed when its time is up', async () => {
  stage(
    `events: { flash(root, { event }) { event.lifetime = 0.5; root.add(view.decal(null, { color: event.data })); } }`,
  );
  await colorsAt({});
  const events = [{ name: 'flash', time: 0, position: WALL, data: 'red' }];
  expect(await colorsAt({ events }, WALL)).toEqual([RED]);
  expect(await colorsAt({ time: 0.4 }, WALL)).toEqual([RED]);
  expect(await colorsAt({ time: 0.6 }, WALL)).toEqual([BLACK]);
});

test('each mistake in a view is reported once, and the rest is drawn', async () => {
  stage(`surfaces: { wall: 'lime', ceiling() { throw new Error('no paint'); }, floor: view.procedural('return nonsense;') },
    scene(root) {
      const broken = ball(0.1);
      broken.material.onBeforeCompile = () => { throw new Error('no shader'); };
      root.add(view.shadowless(broken).translateY(2).translateZ(-2), view.model('absent.glb'));
    },
    kinds: { bad: () => () => { throw new Error('no update'); }, good: (root) => void root.add(ball(0.2, 'red')) }`);
  const entities = [
    { kind: 'bad', position: WALL },
    { kind: 'bad', position: WALL },
    { kind: 'good', position: WALL },
  ];
  await colorsAt({ entities });
  expect(await colorsAt({ entities }, WALL, [-1.5, 1.5, -3])).toEqual([RED, GREEN]);
  const expected = [
    /surfaces: Error: no paint/,
    /kinds.bad: Error: no update\n.*view.js:\d+/,
    /no shader/,
    /nonsense/,
    /absent.glb/,
  ];
  await eventually(() =>
    expected.map((pattern) => studio.errors.filter((error) => pattern.test(error)).length),
  ).toEqual([1, 1, 1, 1, 1]);
});

test('masks, brightness and blackout take light away', async () => {
  const inBeam = (point) => lerp(projector.worldFromProjector.translation, point, 0.5);
  const [picture, behindFace] = [
    [1.5, 2, -3],
    [-1.5, 2, -3],
  ];
  stage(
    `surfaces: { all: 'white' }`,
    withTags(bare, [{ name: 'no-light', centre: picture, size: [0.5, 0.5, 0.1], yaw: 0 }]),
  );
  const seen = (output) => {
    studio.feed.apply({ type: 'output', output: { ...FULL_OUTPUT, ...output } });
    return colorsAt({ heads: [inBeam(behindFace)] }, WALL, picture, behindFace);
  };
  expect(await seen({})).toEqual([WHITE, BLACK, WHITE]);
  expect(await seen({ maskFaces: true, brightness: 0.5 })).toEqual(['188,188,188', BLACK, BLACK]);
  expect(await seen({ blackout: true })).toEqual([BLACK, BLACK, BLACK]);
});

test('the edge of a thing is smooth, and late frames blur it but not the paint', async () => {
  stage(`surfaces: { all: 'blue' }, kinds: { ball: (root) => void root.add(view.shadowless(ball(0.5, 'red'))) }`);
  const page = await studio.pageOf('front');
  const partlyRed = async () => {
    studio.show({ heads: [EYE], entities: [{ kind: 'ball', position: [0, 1.5, -2.4] }] });
    return (await studio.frame('front')).data.filter((value, i) => i % 3 === 0 && value > 60 && value < 240).length;
  };
  const sharp = await partlyRed();
  await page.evaluate(() => {
    window.frameMs = 100;
    for (let frame = 0; frame < 20; frame++) window.step();
    window.frameMs = 1000 / 60;
  });
  expect(sharp).toBeGreaterThan(80);
  expect(await partlyRed()).toBeGreaterThan(1.3 * sharp);
});

test('the old picture stays until the new one has its assets', async () => {
  stage(`surfaces: { all: 'red' }`);
  await colorsAt({});
  const page = await studio.pageOf('front');
  const asked = new Promise((resolve) => page.route('**/lawn*', resolve, { times: 1 }));
  stage(`surfaces: { all: { texture: 'lawn 1.png' } }`);
  const shown = () =>
    page.evaluate(() => {
      window.step();
      const gl = document.getElementById('game').getContext('webgl2');
      const pixel = new Uint8Array(4);
      gl.readPixels(80, 60, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
      return pixel.subarray(0, 3).join();
    });
  const seen = new Set();
  while (!(await Promise.race([asked, null]))) seen.add(await shown());
  seen.add(await shown());
  await (await asked).continue();
  while (seen.size < 2) seen.add(await shown());
  expect([...seen]).toEqual([RED, GREEN]);
});

const EVERYTHING = `surfaces: { floor: { texture: 'lawn 1.png' }, wall: view.procedural('return vec3(clouds(uv));') },
  scene: (root) => void root.add(new three.InstancedMesh(new three.BoxGeometry(), new three.MeshBasicMaterial(), 2)),
  kinds: { thing: (root) => void root.add(ball(0.1, 'red'), view.hole(), view.text('Hello'), view.burst()) }`;
const THINGS = { entities: [{ kind: 'thing', position: WALL, quaternion: ON_WALL }] };

test('after 20 reloads the page holds as much on the GPU as after 5', async () => {
  const page = await studio.pageOf('front');
  const counts = [];
  for (let reload = 1; reload <= 20; reload++) {
    stage(EVERYTHING);
    await colorsAt(THINGS);
    if (reload !== 5 && reload !== 20) continue;
    await eventually(async () => (await colorsAt(THINGS, [0, 0, -2.7]))[0]).toBe(GREEN);
    await colorsAt(THINGS);
    counts.push({ ...(await page.evaluate(() => window.gpu)), draws: 0 });
  }
  expect(counts[1]).toEqual(counts[0]);
});

test('a lost context comes back with the same picture', async () => {
  stage(EVERYTHING.replace('lawn 1.png', '').replace("texture: ''", "color: 'red'"));
  await colorsAt(THINGS);
  const before = await studio.frame('front');
  await (await studio.pageOf('front')).evaluate(async () => {
    const canvas = document.getElementById('game');
    const control = canvas.getContext('webgl2').getExtension('WEBGL_lose_context');
    const after = (type, act) =>
      new Promise((resolve) => act(canvas.addEventListener(type, () => setTimeout(resolve))));
    await after('webglcontextlost', () => control.loseContext());
    window.step();
    await after('webglcontextrestored', () => control.restoreContext());
  });
  expect((await studio.frame('front')).data.equals(before.data)).toBe(true);
});

test('a sound comes from the nearest speaker, on one page of its unit alone', async () => {
  const tags = [-2, 2].map((x, i) => ({
    name: `speaker:front:${i + 1}`,
    centre: [x, 1, -3],
    size: [0.2, 0.2, 0.2],
    yaw: 0,
  }));
  const listening = `
    const { connect } = AudioNode.prototype;
    window.channels ??= [];
    AudioNode.prototype.connect = function (to, output, channel) {
      if (to instanceof ChannelMergerNode) window.channels[channel] = this.gain;
      return connect.call(this, to, output, channel);
    };
    const hum = view.synth(1, (t) => Math.sin(900 * t));`;
  const view = `${PRELUDE}${listening} export default { kinds: { bee: (_, { play }) => void play(hum, { loop: true }) } };`;
  studio.stage({ ...rig, projectors: [projector, { ...projector, name: 'second' }] }, withTags(bare, tags), view);
  studio.show({ entities: [{ kind: 'bee', position: [1.8, 1, -3] }] });
  const gainsOf = async (name) => {
    const page = await studio.pageOf(name);
    await studio.frame(name);
    await page.mouse.click(1, 1);
    return page.evaluate(() => window.channels.map(({ value }) => Math.round(10 * value) / 10));
  };
  await eventually(() => gainsOf('front')).toEqual([0, 1]);
  expect([await gainsOf('second'), await gainsOf('second')]).toEqual([[], []]);
});

test('the picture fades when the master falls silent, and returns with it', async () => {
  stage(`surfaces: { all: 'white' }`);
  const status = {
    mode: 'playing',
    tick: 1,
    units: [],
    experience: null,
    progress: null,
    calibration: null,
    error: null,
  };
  const report = () => studio.feed.apply({ type: 'status', status });
  report();
  await colorsAt({});
  const levels = [255];
  while (levels.at(-1) > 0) levels.push((await studio.frame('front')).data[3 * (160 * 60 + 80)]);
  expect(levels.some((level) => level > 0 && level < 255)).toBe(true);
  await eventually(() => report() && colorsAt({}, WALL)).toEqual([WHITE]);
});

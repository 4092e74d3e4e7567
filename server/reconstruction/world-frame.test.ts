import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { compose, IDENTITY, transform } from '../../shared/math/rigid.js';
import { column, fromRotationVector, multiply, rotate, transpose } from '../../shared/math/rotation.js';
import { radians } from '../../shared/math/scalar.js';
import { distance } from '../../shared/math/vec3.js';
import { moveRig, NO_DEPTH_BIAS } from '../../shared/rig/rig.js';
import { sampleRoom } from '../../shared/room/samples.js';
import { loadKitchen } from '../../tests/harness/kitchen.js';
import { hasRecordedData, recorded } from '../../tests/harness/recorded-data.js';
import { renderScans } from '../../tests/harness/rendered-scans.js';
import { openCapture } from '../jobs/solve/saved-capture.js';
import { buildRoom } from './build-room.js';
import { relevel } from './corrections.js';
import { placeInWorld } from './world-frame.js';

const LENS = { width: 256, height: 212, fx: 180, fy: 180, cx: 127.5, cy: 105.5, k1: 0, k2: 0 };
const room = sampleRoom('living-room');
const rigOf = (worldFromSensor, model = { depthLens: LENS, color: null }) => ({
  sensors: [{ name: 'a', unit: 'a', model, depthBias: NO_DEPTH_BIAS, worldFromSensor }],
  projectors: [],
});

function hung(pitch, roll = 0) {
  const turns = [
    [0, 1.2, 0],
    [Math.PI - radians(pitch), 0, 0],
    [0, 0, radians(roll)],
  ];
  return rigOf({ rotation: turns.map(fromRotationVector).reduce(multiply), translation: [0.4, 2.3, 0.4] });
}

function expectUpright(placed, truth) {
  const [found, real] = [placed, truth].map((rig) => rig.sensors[0].worldFromSensor);
  for (const axis of [0, 1, 2]) expect(column(found.rotation, axis)[1]).toBeCloseTo(column(real.rotation, axis)[1], 2);
  expect(Math.abs(found.translation[1] - real.translation[1])).toBeLessThan(0.015);
}

describe('finding gravity and the floor', () => {
  it.each([15, 40, 65, 85])('needs no accelerometer for a sensor tilted down by %i°', (pitch) => {
    const truth = hung(pitch, 5);
    expectUpright(placeInWorld(rigOf(IDENTITY), renderScans(truth, room.mesh), null), truth);
  });

  it.each([
    [-20, 0.8],
    [-8, 1.3],
    [3, 1.1],
  ])('stands a room upright whose sensor is %i° below the level and sees little floor', (pitch, height) => {
    const truth = hung(pitch, 2);
    truth.sensors[0].worldFromSensor.translation = [-0.8, height, -0.3];
    const { sensors, up } = placeInWorld(rigOf(IDENTITY), renderScans(truth, room.mesh), null);
    const [found, real] = [sensors, truth.sensors].map(([{ worldFromSensor }]) => worldFromSensor.rotation);
    for (const axis of [3, 4, 5]) expect(found[axis]).toBeCloseTo(real[axis], 1);
    expect(up).toBeUndefined();
  });

  it('calls one bare plane a close call, until the installer has said which way is up', async () => {
    const depth = new Float32Array(LENS.width * LENS.height).fill(2.4);
    const scans = new Map([['a', { depth, noise: depth.map(() => 0), color: null, gravity: null }]]);
    const guess = placeInWorld(rigOf(IDENTITY), scans, null);
    expect([guess.up, placeInWorld(rigOf(IDENTITY), scans, guess).up]).toEqual(['doubtful', 'doubtful']);
    const guessed = await buildRoom(guess, scans);
    expect(await relevel(guess, guessed, { up: [0, 1, 0] })).toEqual({ rig: { ...guess, up: 'given' }, room: guessed });
    const { rig } = await relevel(guess, guessed, { floor: guessed.surfaces[0].id });
    const again = placeInWorld(rigOf(IDENTITY), scans, rig);
    expect([again.up, again.sensors[0].worldFromSensor.translation[1]]).toEqual(['given', expect.closeTo(2.4, 1)]);
  });

  it.skipIf(!hasRecordedData)('stands recorded frames of a kitchen upright, each on its own', async () => {
    const { rig, scans } = await loadKitchen();
    const down = readFileSync(recorded('kitchen-depth/gravity-direction.txt'), 'utf8').trim().split(/\s+/).map(Number);
    for (const sensor of rig.sensors.filter((_, i) => i % 7 === 0)) {
      const alone = placeInWorld({ sensors: [{ ...sensor, worldFromSensor: IDENTITY }], projectors: [] }, scans, null);
      const inSensor = rotate(transpose(sensor.worldFromSensor.rotation), down);
      expect(rotate(alone.sensors[0].worldFromSensor.rotation, inSensor)[1]).toBeLessThan(-Math.cos(radians(6)));
    }
  });

  it('follows the accelerometer of a sensor that hangs upside down', () => {
    const truth = hung(35, 180);
    const scans = renderScans(truth, room.mesh);
    scans.get('a').gravity = rotate(transpose(truth.sensors[0].worldFromSensor.rotation), [0.04, -1, 0]);
    expectUpright(placeInWorld(rigOf(IDENTITY), scans, null), truth);
  });

  it('does not take a reflection for the floor, and leaves it out of the room', async () => {
    const truth = hung(45);
    const scans = renderScans(truth, room.mesh);
    const { depth } = scans.get('a');
    // A glossy patch shows the underside of something, mirrored 0.7 m below the floor.
    for (let v = 140; v < 195; v++) for (let u = 80; u < 180; u++) depth[v * LENS.width + u] *= 3 / 2.3;
    const placed = placeInWorld(rigOf(IDENTITY), scans, null);
    expectUpright(placed, truth);
    const { mesh } = await buildRoom(placed, scans);
    expect(Math.min(...mesh.positions.filter((_, i) => i % 3 === 1))).toBeGreaterThan(-0.1);
  });

  it('takes the installer’s correction, and keeps it through a recalibration', async () => {
    const truth = hung(35, 90);
    const scans = renderScans(truth, room.mesh);
    const wrong = moveRig(truth, { rotation: fromRotationVector([0, 0, Math.PI / 2]), translation: [0, 2.75, 0] });
    const lying = await buildRoom(wrong, scans);
    const floor = lying.surfaces.find(({ normal }) => normal[0] < -0.99);
    const corrected = await relevel(wrong, lying, { floor: floor.id });
    expectUpright(corrected.rig, truth);
    expect(corrected.room.surfaces.find(({ label }) => label === 'floor').offset).toBeCloseTo(0, 2);
    expectUpright(placeInWorld(rigOf(IDENTITY), scans, corrected.rig), truth);
  });

  it.each([0, 10, -20])('keeps the world when the only sensor was knocked by %i°', async (knock) => {
    const truth = hung(35);
    const earlier = await buildRoom(truth, renderScans(truth, room.mesh));
    const { rotation, translation } = truth.sensors[0].worldFromSensor;
    const turn = { rotation: fromRotationVector([0, radians(knock), 0]), translation: [0, 0, 0] };
    const knocked = rigOf({ ...compose(turn, { rotation, translation }), translation });
    const placed = placeInWorld(rigOf(IDENTITY), renderScans(knocked, room.mesh), truth, earlier);
    const [found, real] = [placed, knocked].map((rig) => transform(rig.sensors[0].worldFromSensor, [0, 0, 3]));
    expect(distance(found, real)).toBeLessThan(0.02);
  });

  it.skipIf(!hasRecordedData).each(['office', 'stretched-projector'])(
    'stands the recorded %s upright',
    async (name) => {
      const [{ model, scan }] = (await openCapture(recorded(`toolkit-captures/${name}`))).sensors;
      const scans = new Map([['a', scan]]);
      const rig = placeInWorld(rigOf(IDENTITY, model), scans, null);
      const { rotation, translation } = rig.sensors[0].worldFromSensor;
      expect(column(rotation, 1)[1]).toBeLessThan(-0.9);
      expect(translation[1]).toBeLessThan(2);
      const floor = (await buildRoom(rig, scans)).surfaces.find(({ label }) => label === 'floor');
      expect(floor.normal[1]).toBeGreaterThan(Math.cos(radians(2)));
    },
  );
});

import { checkSensorContract } from 'roomlight/drivers';
import { describe, expect, test } from 'vitest';
import { withTwoTerms } from '../../calibration/fit-camera.js';
import { TYPICAL_DEPTH_LENS } from '../../client/node/drivers/kinect-v2/depth-lens.js';
import { trackedJoints } from '../../client/node/drivers/kinect-v2/frames.js';
import { LensSurvey } from '../../client/node/drivers/kinect-v2/lens-survey.js';
import { isInImage, project } from '../../shared/geometry/lens.js';
import { pick, seededRandom } from '../../shared/math/random.js';
import { transform } from '../../shared/math/rigid.js';
import { median } from '../../shared/math/statistics.js';
import { distance, pointAt } from '../../shared/math/vec3.js';
import { install } from '../../simulator/installation.js';
import { intoDevice } from '../../simulator/vectors.js';
import { until } from '../harness/until.js';
import { scratchFolders } from '../support/cli.js';
import { bodyFrames, FACTORIES, SIZES, sdkPixels } from './kinect-v2-scene.js';
import { openDriver, readOne, standIn, writeFiles } from './support.js';

const scratch = scratchFolders();
const LIMIT_PX = { depth: 0.01, color: 1 };
const installation = install({ units: 1 });
const stroll = (seed) => (places) => Array.from({ length: 16 }, pick.bind(null, seededRandom(seed), places));

/** In pixels, over everything that each camera sees from 1 to 4 m, out to the corners. */
function missesOf({ depthLens, color }, factory = FACTORIES[0]) {
  const misses = { depth: [], color: [] };
  for (let k = 0; k < 41 * 41 * 4; k++) {
    const z = 1 + Math.floor(k / 41 ** 2);
    const [x, y] = [((k % 41) - 20) * 0.043 * z, ((Math.floor(k / 41) % 41) - 20) * 0.037 * z];
    const found = {
      depth: project(depthLens, [x, y, z]),
      color: project(color.lens, transform(color.colorFromDepth, [x, y, z])),
    };
    for (const [camera, [u, v]] of Object.entries(sdkPixels(factory, [-x, -y, z]))) {
      const [width, height] = SIZES[camera];
      if (!isInImage({ width, height }, u, v)) break;
      const [foundU, foundV] = found[camera] ?? [Number.POSITIVE_INFINITY, 0];
      misses[camera].push(Math.hypot(width - 1 - u - foundU, v - foundV));
    }
  }
  return misses;
}

function survey(frames, earlier = null) {
  const lenses = new LensSurvey(earlier);
  for (const joints of frames.flatMap(trackedJoints)) lenses.add(joints);
  return lenses.model;
}

test.each([0, 1])('a stroll reveals both factory lenses of real sensor %i', (index) => {
  const factory = FACTORIES[index];
  const model = survey(bodyFrames(installation, stroll(index + 1), 0.1, factory));
  const { depth, color } = missesOf(model, factory);
  expect(Math.max(...depth)).toBeLessThan(LIMIT_PX.depth);
  expect(median(missesOf({ ...model, depthLens: TYPICAL_DEPTH_LENS }, factory).depth)).toBeGreaterThan(1);
  expect(Math.max(...color)).toBeLessThan(LIMIT_PX.color);
});

test('standing still reveals nothing, and another sensor’s lenses are replaced', () => {
  expect(survey(bodyFrames(installation, () => Array(100).fill([0.3, 0, 0.3]), 0.1))).toBeNull();
  const earlier = survey(bodyFrames(installation, stroll(1), 0.1, FACTORIES[1]));
  expect(survey(bodyFrames(installation, stroll(2), 0.1, FACTORIES[1]), earlier)).toBe(earlier);
  const replaced = survey(bodyFrames(installation, stroll(2), 0.1), earlier);
  expect(Math.max(...missesOf(replaced).depth)).toBeLessThan(LIMIT_PX.depth);
});

test('a lens that was kept with two radial terms serves until a stroll has measured the third', () => {
  const frames = bodyFrames(installation, stroll(1), 0.1);
  const measured = survey(frames);
  const kept = { ...measured, depthLens: withTwoTerms(measured.depthLens) };
  expect(Math.max(...missesOf(kept).depth)).toBeGreaterThan(0.5);
  expect(survey(frames.slice(0, 10), kept)).toBe(kept);
  expect(Math.max(...missesOf(survey(frames, kept)).depth)).toBeLessThan(LIMIT_PX.depth);
});

describe('against a stand-in for the kinect2 package', () => {
  /** In each image only the first pixel, which is the mirrored image's, is marked. */
  function sceneWith(frames) {
    const marked = (bytes, first) => Buffer.concat([Buffer.from(first)], bytes);
    const files = {
      rawDepth: Uint16Array.from({ length: 512 * 424 }, (_, i) => (i ? 2000 : 1234)),
      infrared: marked(512 * 424, [255]),
      depthColor: marked(4 * 512 * 424, [9, 8, 7, 255]),
      color: marked(4 * 1920 * 1080, [6, 5, 4, 255]),
      'bodies.json': JSON.stringify(frames),
    };
    return {
      NODE_OPTIONS: `--require ${JSON.stringify(standIn('kinect2.cjs'))}`,
      KINECT2_SCENE: writeFiles(scratch(), files),
    };
  }

  test('undoes the mirroring, gives joints and the floor, and keeps the contract', async () => {
    const standing = bodyFrames(installation, stroll(1), 0.5).find((frame) => trackedJoints(frame).length > 0);
    const sensor = await openDriver('kinect-v2', sceneWith([standing]), scratch());
    expect(sensor.info.advice).toMatch(/not measured yet/);
    const { depthMm, infrared, color, skeletons, gravity, heightAboveFloor } = await readOne(sensor, [
      'depth',
      'color',
      'infrared',
    ]);
    expect([depthMm[511], infrared[511], ...color.data.subarray(3 * 511, 3 * 512)]).toEqual([1234, 65_535, 9, 8, 7]);
    const { stance } = installation.units[0].sensor.depth;
    expect(distance(gravity, intoDevice(stance, [0, -1, 0]))).toBeLessThan(1e-6);
    expect(heightAboveFloor).toBe(stance.origin[1]);
    const [head] = trackedJoints(standing).map((joints) => joints[3]);
    expect(skeletons).toHaveLength(1);
    expect(pointAt(skeletons[0].positions, 3)).toEqual([-head.cameraX, -head.cameraY, head.cameraZ]);
    expect(skeletons[0].confidences[3]).toBe(1);
    expect(await checkSensorContract(sensor)).toEqual([]);
  });

  test('measures its lenses as someone walks, keeps them, and then gives colour at full size', async () => {
    const walking = bodyFrames(installation, stroll(1), 0.3).filter((frame) => trackedJoints(frame).length > 0);
    const sensor = await openDriver('kinect-v2', sceneWith(walking), scratch());
    await sensor.start(['depth']);
    await until(async () => (await sensor.read()) && !sensor.info.advice);
    const { model } = sensor.info;
    expect(Math.max(...missesOf(model).depth)).toBeLessThan(LIMIT_PX.depth);
    // These streams take a new process, which finds the lenses in the state folder.
    const { color } = await readOne(sensor, ['color']);
    expect([color.width, ...color.data.subarray(3 * 1919, 3 * 1920)]).toEqual([1920, 6, 5, 4]);
    expect(sensor.info.model).toEqual(model);
  });

  test.skipIf(process.platform === 'win32')('says what it needs when the package is not there', async () => {
    await expect(openDriver('kinect-v2', {}, scratch())).rejects.toThrow(
      /needs Windows, the Kinect for Windows SDK 2.0/,
    );
  });
});

import { checkSensorContract } from 'roomlight/drivers';
import { describe, expect, test } from 'vitest';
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
import { bodyFrames, FACTORY, sdkPixel } from './kinect-v2-scene.js';
import { openDriver, readOne, standIn, writeFiles } from './support.js';

const scratch = scratchFolders();
/** Two radial terms can follow the SDK's three no closer than this. */
const TWO_TERM_LIMIT_PX = 0.37;
const installation = install({ units: 1 });
const stroll = (seed) => (places) => Array.from({ length: 16 }, pick.bind(null, seededRandom(seed), places));

/** In pixels, over everything that both cameras see from 1 to 4 m. */
function missesOf({ depthLens, color }, factory = FACTORY) {
  const misses = { depth: [], color: [] };
  for (let k = 0; k < 15 * 11 * 4; k++) {
    const z = 1 + Math.floor(k / 165);
    const [x, y] = [((k % 15) - 7) * 0.1 * z, ((Math.floor(k / 15) % 11) - 5) * 0.1 * z];
    const found = {
      depth: project(depthLens, [x, y, z]),
      color: project(color.lens, transform(color.colorFromDepth, [x, y, z])),
    };
    if (!found.depth || !isInImage(depthLens, ...found.depth)) continue;
    for (const camera of ['depth', 'color']) {
      const [u, v] = sdkPixel(factory[camera], [-x, -y, z]);
      misses[camera].push(Math.hypot(factory[camera].width - 1 - u - found[camera][0], v - found[camera][1]));
    }
  }
  return misses;
}

function survey(frames, earlier = null) {
  const lenses = new LensSurvey(earlier);
  for (const joints of frames.flatMap(trackedJoints)) lenses.add(joints);
  return lenses.model;
}

test.each([1, 2, 3])('a stroll (seed %i) reveals both lenses', (seed) => {
  const model = survey(bodyFrames(installation, stroll(seed), 0.1));
  const { depth, color } = missesOf(model);
  expect(Math.max(...depth)).toBeLessThan(TWO_TERM_LIMIT_PX);
  expect(median(missesOf({ ...model, depthLens: TYPICAL_DEPTH_LENS }).depth)).toBeGreaterThan(5);
  expect(Math.max(...color)).toBeLessThan(0.05);
});

test('standing still reveals nothing, and another sensor’s lenses are replaced', () => {
  expect(survey(bodyFrames(installation, () => Array(100).fill([0.3, 0, 0.3]), 0.1))).toBeNull();
  const other = { ...FACTORY, depth: { ...FACTORY.depth, cx: 255 } };
  const earlier = survey(bodyFrames(installation, stroll(1), 0.1, other));
  expect(survey(bodyFrames(installation, stroll(2), 0.1, other), earlier)).toBe(earlier);
  expect(Math.max(...missesOf(survey(bodyFrames(installation, stroll(2), 0.1), earlier)).depth)).toBeLessThan(
    TWO_TERM_LIMIT_PX,
  );
});

// On Windows the real package would be found first.
describe.skipIf(process.platform === 'win32')('against a stand-in for the kinect2 package', () => {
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
    return { NODE_PATH: standIn(''), KINECT2_SCENE: writeFiles(scratch(), files) };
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
    expect(Math.max(...missesOf(model).depth)).toBeLessThan(TWO_TERM_LIMIT_PX);
    // These streams take a new process, which finds the lenses in the state folder.
    const { color } = await readOne(sensor, ['color']);
    expect([color.width, ...color.data.subarray(3 * 1919, 3 * 1920)]).toEqual([1920, 6, 5, 4]);
    expect(sensor.info.model).toEqual(model);
  });

  test('says what it needs when the package is not there', async () => {
    await expect(openDriver('kinect-v2', {}, scratch())).rejects.toThrow(
      /needs Windows, the Kinect for Windows SDK 2.0/,
    );
  });
});

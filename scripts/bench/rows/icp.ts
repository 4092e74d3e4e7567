import { readFileSync } from 'node:fs';
import sharp from 'sharp';
import { alignByIcp, prepareTarget } from '../../../calibration/registration/icp.js';
import { depthToCloud } from '../../../shared/geometry/depth-image.js';
import { nearestRotation } from '../../../shared/math/fit-rigid.js';
import { gaussian, seededRandom } from '../../../shared/math/random.js';
import { compose, fromTwist, invert, type Rigid } from '../../../shared/math/rigid.js';
import type { Mat3 } from '../../../shared/math/rotation.js';
import { radians } from '../../../shared/math/scalar.js';
import { sum } from '../../../shared/math/statistics.js';
import { normalize, scale, type Vec3 } from '../../../shared/math/vec3.js';
import { compared, type Figure, runPeer, type Timing, timingOf } from '../../../tests/harness/measure.js';
import { hasRecordedData, recorded } from '../../../tests/harness/recorded-data.js';

const LENS = { width: 640, height: 480, fx: 585, fy: 585, cx: 320, cy: 240, k1: 0, k2: 0 };
const FRAME_STEP = 20;
const PAIRS = 24;
const STRIDE = 4;
const FIT_M = 0.02;

const framePath = (frame: number, kind: string): string =>
  recorded(`kitchen-depth/frame-${String(frame).padStart(6, '0')}.${kind}`);

async function readDepth(frame: number): Promise<Float32Array> {
  const bytes = await sharp(framePath(frame, 'depth.png')).toColourspace('grey16').raw({ depth: 'ushort' }).toBuffer();
  return Float32Array.from(new Uint16Array(new Uint8Array(bytes).buffer), (mm) => (mm === 0xffff ? 0 : mm / 1000));
}

function readPose(frame: number): Rigid {
  const m = readFileSync(framePath(frame, 'pose.txt'), 'utf8').trim().split(/\s+/).map(Number);
  return {
    rotation: nearestRotation([0, 1, 2, 4, 5, 6, 8, 9, 10].map((i) => m[i]) as Mat3),
    translation: [m[3], m[7], m[11]],
  };
}

interface Fit {
  /** The share of source points within 2 cm of a target point, and their RMS distance. */
  fitness: number;
  rmse: number;
}

/** Ours against Open3D's point-to-plane ICP on real frames, from starts 5 cm and 3 degrees off. Open3D judges both. */
export async function run(): Promise<Figure[]> {
  if (!hasRecordedData) return [{ name: 'ICP', value: 'not run', note: 'the recorded data is missing' }];
  const random = seededRandom(1);
  const direction = (): Vec3 => normalize([gaussian(random), gaussian(random), gaussian(random)]);
  const pairs = [];
  for (let pair = 0; pair < PAIRS; pair++) {
    const frames = [2 * pair * FRAME_STEP, (2 * pair + 1) * FRAME_STEP];
    const [target, source] = await Promise.all(frames.map(readDepth));
    const error = fromTwist([...scale(direction(), radians(3)), ...scale(direction(), 0.05)]);
    const start = compose(error, compose(invert(readPose(frames[0])), readPose(frames[1])));
    const began = performance.now();
    const { targetFromSource } = alignByIcp(
      depthToCloud(LENS, source, STRIDE),
      prepareTarget(LENS, target, STRIDE),
      start,
    );
    pairs.push({
      paths: frames.map((frame) => framePath(frame, 'depth.png')),
      start,
      ours: targetFromSource,
      ms: performance.now() - began,
    });
  }
  const peer = runPeer<{ ours: Fit; theirs: Fit; ms: number }[]>('icp.py', {
    lens: LENS,
    stride: STRIDE,
    fitM: FIT_M,
    pairs,
  });
  const [ours, theirs] = [pairs, peer].map((runs) => runs && timingOf(runs.map(({ ms }) => ms)));
  const speed = compared('Time, with normals', ours as Timing, 'Open3D', theirs, 'goal 2x');
  if (!peer) return [speed];
  const mean = (who: 'ours' | 'theirs', what: keyof Fit, factor: number): number =>
    (factor * sum(peer.map((fits) => fits[who][what]))) / peer.length;
  const capped = (who: 'ours' | 'theirs'): number =>
    (1000 *
      sum(peer.map(({ [who]: { fitness, rmse } }) => Math.sqrt(fitness * rmse ** 2 + (1 - fitness) * FIT_M ** 2)))) /
    peer.length;
  return [
    {
      name: 'Points within 2 cm',
      value: mean('ours', 'fitness', 100),
      unit: '%',
      note: `Open3D ${mean('theirs', 'fitness', 100).toFixed(2)}%`,
    },
    {
      name: 'Their RMS distance',
      value: mean('ours', 'rmse', 1000),
      unit: 'mm',
      note: `Open3D ${mean('theirs', 'rmse', 1000).toFixed(2)} mm`,
    },
    {
      name: 'RMS distance of all, capped at 2 cm',
      value: capped('ours'),
      unit: 'mm',
      note: `Open3D ${capped('theirs').toFixed(2)} mm`,
    },
    speed,
  ];
}

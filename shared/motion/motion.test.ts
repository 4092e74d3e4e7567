import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toCsv, wavingRows } from '../../tests/support/waving-csv.js';
import { InputError } from '../errors.js';
import { fromQuaternion, rotate } from '../math/rotation.js';
import { distance, normalize, subtract } from '../math/vec3.js';
import { durationOf, frameAt, resample, retime, trim } from './clip.js';
import { decodeMotion, encodeMotion } from './clip-binary.js';
import { asClip, motionFromJson, motionToJson } from './clip-json.js';
import { readKinectCsv } from './kinect-csv.js';
import { mirror, slerp } from './pose.js';
import { jointIndex, KINECT_SKELETON } from './skeleton.js';

const blend = (a, b, share) => a + (b - a) * share;
const at = (name) => jointIndex(KINECT_SKELETON, name);
const csv = toCsv(wavingRows());
const capture = readKinectCsv(csv, 'wave.csv');

test('resampling uneven frames of a steady movement gives that movement', () => {
  fc.assert(
    fc.property(fc.array(fc.double({ min: 0.01, max: 0.3, noNaN: true }), { minLength: 1 }), (gaps) => {
      const times = [0];
      for (const gap of gaps) times.push(times.at(-1) + gap);
      const { frames } = resample({ header: null, times, frames: times.map((time) => 2 * time) }, 0.05, blend);
      for (const [k, value] of frames.entries()) expect(value).toBeCloseTo(2 * Math.min(0.05 * k, times.at(-1)), 9);
    }),
    { seed: 1 },
  );
});

test('a clip holds, loops, reverses, trims and changes speed', () => {
  const clip = { header: null, interval: 0.5, frames: [0, 1, 2, 3, 4] };
  expect([-1, 0.25, 9].map((time) => frameAt(clip, time, blend))).toEqual([0, 0.5, 4]);
  expect(frameAt(clip, 2.25, blend, { loop: true })).toBe(0.5);
  expect(frameAt(clip, 0.25, blend, { speed: -2 })).toBe(3);
  expect(trim(clip, 0.5, 1.5).frames).toEqual([1, 2, 3]);
  expect(durationOf(retime(clip, 4))).toBe(0.5);
  expect(() => trim(clip, 3, 4)).toThrow(InputError);
});

test('rotations blend along the shorter arc at a steady rate', () => {
  const about = (angle) => [0, Math.sin(angle / 2), 0, Math.cos(angle / 2)];
  const blended = slerp(
    about(0),
    about(2).map((value) => -value),
    0.25,
  );
  for (const [k, value] of about(0.5).entries()) expect(blended[k]).toBeCloseTo(value, 9);
});

test('an imported body stands on the floor, and its rotations carry its bones, mirrored or not', () => {
  expect(distance(capture.frames[0][at('head')].position, [0, 1.63, 0])).toBeLessThan(0.001);
  for (const pose of [capture, mirror(capture)].map(({ frames }) => frames.at(-1))) {
    for (const [joint, { parent, rest }] of KINECT_SKELETON.joints.entries()) {
      if (parent < 0) continue;
      const turned = rotate(
        fromQuaternion(pose[joint].quaternion),
        subtract(rest, KINECT_SKELETON.joints[parent].rest),
      );
      expect(
        distance(normalize(turned), normalize(subtract(pose[joint].position, pose[parent].position))),
      ).toBeLessThan(1e-6);
    }
  }
  expect(mirror(capture).frames.at(-1)[at('handLeft')].position).toEqual([
    expect.closeTo(-0.3),
    expect.closeTo(1.49),
    expect.any(Number),
  ]);
});

test('a lost joint is filled in from before and after, and stays marked', () => {
  const rows = wavingRows();
  for (const row of rows.slice(10, 20)) row.splice(1 + 4 * at('wristRight'), 4, 'NaN', '', '-inf', 1);
  for (const row of rows) row.splice(1 + 4 * at('footLeft'), 4, 0, 0, 0, 0);
  const pose = readKinectCsv(toCsv(rows), 'lost.csv').frames[15];
  for (const joint of [at('wristRight'), at('footLeft')]) {
    expect(pose[joint].confidence).toBe(0);
    expect(distance(pose[joint].position, capture.frames[15][joint].position)).toBeLessThan(0.005);
  }
});

test.each([
  ['semicolons and decimal commas', csv.replaceAll(',', ';').replaceAll('.', ',')],
  ['tabs and CRLF', csv.replaceAll(',', '\t').replaceAll('\n', '\r\n')],
  ['a title and a header', `Session 3\n\ntime,${Array.from({ length: 100 }, (_, k) => `v${k}`)}\n${csv}`],
  ['quoted decimal commas', csv.replace(/(-?\d+)\.(\d+)/g, '"$1,$2"')],
])('a CSV with %s reads like a clean one', (_, text) => {
  expect(readKinectCsv(text, 'wave.csv')).toEqual(capture);
});

test.each([
  ['line 40: it has', csv.slice(0, -100)],
  ['line 2: the time', csv.replace(/^\d+/gm, '8.98E+10')],
  ['no rows of 101 numbers', 'a,b\n1,2\n'],
])('a broken CSV is refused with "%s"', (message, text) => {
  expect(() => readKinectCsv(text, 'wave.csv')).toThrow(message);
});

test.each([capture, asClip(capture)])('binary and JSON keep a motion to a millimetre (%#)', (motion) => {
  for (const back of [
    decodeMotion(encodeMotion(motion), 'a'),
    motionFromJson(JSON.parse(JSON.stringify(motionToJson(motion))), 'a'),
  ]) {
    expect({ ...back, frames: back.frames.length }).toEqual({ ...motion, frames: motion.frames.length });
    const joints = back.frames.flat();
    expect(
      Math.max(...motion.frames.flat().map(({ position }, k) => distance(position, joints[k].position))),
    ).toBeLessThan(0.001);
  }
});

test('a cut or newer file is refused', () => {
  const bytes = encodeMotion(capture);
  fc.assert(
    fc.property(
      fc.nat(bytes.length - 1),
      (length) => void expect(() => decodeMotion(bytes.subarray(0, length), 'a')).toThrow(InputError),
    ),
    { seed: 1, numRuns: 40 },
  );
  expect(() => motionFromJson({ ...motionToJson(capture), version: 2 }, 'a')).toThrow('Update Roomlight');
});

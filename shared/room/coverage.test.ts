import { expect, it } from 'vitest';
import { unproject } from '../geometry/lens.js';
import { transform } from '../math/rigid.js';
import { cross, length, lerp, subtract, UP } from '../math/vec3.js';
import { rigOf, SENSOR_DROP_M } from '../planning/planned-rig.js';
import { planRequestSchema } from '../planning/request.js';
import { boxRoom } from './box-room.js';
import { Coverage } from './coverage.js';
import { coverAt } from './covers.js';
import { sampleRoom } from './samples.js';
import { withTags } from './tags.js';
import { virtualRig } from './virtual-rig.js';

const room = sampleRoom('living-room');
const rig = virtualRig(room);
const coverage = new Coverage(room, rig);

it('says which projectors light a point, and how large their pixels are there', () => {
  const { name, lens, worldFromProjector } = rig.projectors[0];
  const eye = worldFromProjector.translation;
  const onFloor = (u, v) => {
    const ahead = transform(worldFromProjector, unproject(lens, u, v));
    return lerp(eye, ahead, eye[1] / (eye[1] - ahead[1]));
  };
  const point = onFloor(600, 600);
  const pixelM2 = length(cross(subtract(onFloor(601, 600), point), subtract(onFloor(600, 601), point)));
  expect(coverage.projectorsAt(point, UP).find((cover) => cover.name === name).pixelM).toBeCloseTo(
    Math.sqrt(pixelM2),
    4,
  );
  expect(coverage.sensorsAt(point, UP).map((cover) => cover.name)).toContain(name);
  expect(coverage.projectorsAt([-2.3, 0, 0.25], UP)).toEqual([]);
});

it('lets a player reach what is low, near free floor and not kept out', () => {
  expect(coverage.isReachable([0, 1.2, 1.85], [0, 0, -1])).toBe(true);
  expect(coverage.isReachable([0, 2.3, 1.85], [0, 0, -1])).toBe(false);
  expect(coverage.isReachable([-2.75, 1.2, 0.25], [1, 0, 0])).toBe(false);
  const tagged = withTags(room, [{ name: 'keep-out', centre: [0, 1, 1.5], size: [1, 2, 1], yaw: 0 }]);
  expect(new Coverage(tagged, null).isReachable([0, 1.2, 1.85], [0, 0, -1])).toBe(false);
});

it('counts nothing as lit that a mask covers or shades', () => {
  const point = [0.5, 0, 0];
  const [first, ...others] = coverage.projectorsAt(point, UP).map(({ name }) => name);
  const { translation } = rig.projectors.find(({ name }) => name === first).worldFromProjector;
  const masked = (centre, withRig) =>
    new Coverage(withTags(room, [{ name: 'no-light', centre, size: [0.2, 0.2, 0.2], yaw: 0.4 }]), withRig);
  expect(
    masked(lerp(translation, point, 0.5), rig)
      .projectorsAt(point, UP)
      .map(({ name }) => name),
  ).toEqual(others);
  expect([rig, null].map((each) => masked(point, each).isLit(point, UP))).toEqual([false, false]);
  expect([rig, null].map((each) => masked([0.5, 0, 0.3], each).isLit(point, UP))).toEqual([true, true]);
});

it.each([
  ['kinect-v2', 4.5, 4.5],
  ['kinect-v1', 3.2, 4],
  ['femto', 3.7, 3.86],
  ['realsense', 2.9, 4.3],
])(
  'lets a %s sense touches to about %s m and feet to about %s m, and says where it is too far',
  (sensor, touch, foot) => {
    const hall = boxRoom([30, 12, 20]);
    const coverFrom = (position, pitch, point, normal) => {
      const poses = [{ position, yaw: 0, pitch, sensorPitch: pitch }];
      return coverAt(new Coverage(hall, rigOf({ poses, request: planRequestSchema.parse({ sensor }) })), point, normal);
    };
    const onWall = (metres) => coverFrom([0, 1.5, metres - 10], 0, [0, 1.4, -10], [0, 0, 1]);
    const onFloor = (metres) => coverFrom([0, metres + SENSOR_DROP_M, 0], Math.PI / 2, [0, 0, 0], UP);
    expect([onWall(touch - 0.1), onWall(touch + 0.6), onWall(10)]).toEqual(['playable', 'tooFar', 'tooFar']);
    expect([onFloor(foot - 0.1), onFloor(foot + 0.7), onFloor(10)]).toEqual(['playable', 'tooFar', 'tooFar']);
  },
);

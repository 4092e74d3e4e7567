import { expect, it } from 'vitest';
import { unproject } from '../geometry/lens.js';
import { transform } from '../math/rigid.js';
import { cross, length, lerp, subtract, UP } from '../math/vec3.js';
import { Coverage } from './coverage.js';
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

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { distance } from '../math/vec3.js';
import { boxRoom } from '../room/box-room.js';
import { pointsOf } from '../room/points.js';
import { sampleRoom } from '../room/samples.js';
import { surfaceFrom } from '../room/surface-frame.js';
import { withTags } from '../room/tags.js';
import { canvasOf, trianglesOf } from './canvas.js';
import { pictureRectangle } from './placement.js';
import { realEdges } from './real-edges.js';
import { flatten, unfold } from './unfold.js';

const near = (numbers) => numbers.map((number) => expect.closeTo(number, 3));
const between = (min, max) => fc.double({ min, max, noNaN: true });
const room = boxRoom([6, 3, 4]);

test('a run of walls at any angles, in any order, opens into one upright strip with no seam', () => {
  const walls = fc.array(fc.record({ width: between(0.6, 5), turn: between(-1.6, 1.6) }), {
    minLength: 2,
    maxLength: 3,
  });
  const property = fc.property(walls, between(-3, 3), fc.boolean(), (run, firstHeading, isReversed) => {
    let [corner, heading] = [[1, 0, 2], firstHeading];
    const corners = [corner];
    const surfaces = run.map(({ width, turn }) => {
      heading += Math.abs(turn) < 0.25 ? 0 : turn;
      const [from, to] = [corner, [corner[0] + width * Math.cos(heading), 0, corner[2] + width * Math.sin(heading)]];
      corners.push(to);
      corner = to;
      return surfaceFrom(
        'wall',
        [-Math.sin(heading), 0, Math.cos(heading)],
        [[from, to, to.with(1, 2.5), from.with(1, 2.5)]],
      );
    });
    const { panels, size } = unfold(isReversed ? surfaces.toReversed() : surfaces);
    if (isReversed) panels.reverse();
    expect(size).toEqual(near([run.reduce((total, { width }) => total + width, 0), 2.5]));
    for (const [i, panel] of panels.slice(1).entries()) {
      const joint = corners[i + 1].with(1, 2);
      expect(flatten(panel, joint)).toEqual(near([flatten(panels[i], joint)[0], 0.75]));
    }
  });
  fc.assert(property, { seed: 17, numRuns: 300 });
});

test('a floor hangs below its wall, walls that face each other lie side by side, and four walls make one strip', () => {
  const [far, back] = [1, -1].map((z) => room.surfaces.find(({ normal }) => normal[2] === z).id);
  const { panels, size } = canvasOf(room, ['floor', far]);
  expect(size).toEqual(near([6, 7]));
  expect(panels.map((panel) => flatten(panel, [1, 0, -2]))).toEqual([near([1, 0.5]), near([1, 0.5])]);
  expect(canvasOf(room, [far, back]).size).toEqual(near([12, 3]));
  expect(canvasOf(room, ['wall', 'nowhere'])).toMatchObject({ size: near([20, 3]), unknown: ['nowhere'] });
});

test('every surface of a furnished room keeps its true size', () => {
  const furnished = sampleRoom('living-room');
  const { position, flat } = trianglesOf(furnished, canvasOf(furnished, ['wall', 'floor', 'table']));
  expect(position.length).toBeGreaterThan(100);
  for (let i = 0; i < position.length / 3; i += 3) {
    const inPlane = Math.hypot(flat[2 * i] - flat[2 * i + 2], flat[2 * i + 1] - flat[2 * i + 3]);
    expect(inPlane).toBeCloseTo(distance(position.slice(3 * i, 3 * i + 3), position.slice(3 * i + 3, 3 * i + 6)), 3);
  }
});

test('a tag on part of a wall is a canvas of its own size, and a point takes the pose of its surface', () => {
  const tag = (name, centre, yaw = 0) => ({ name, centre, size: [1, 0.5, 0.3], yaw });
  const tagged = withTags(room, [tag('point:sign', [1, 1.5, -1.98]), tag('point:start', [0, 0, 0], Math.PI / 2)]);
  expect(canvasOf(tagged, ['point:sign']).size).toEqual(near([1, 0.5]));
  const half = Math.SQRT1_2;
  expect(pointsOf(tagged)).toMatchObject([
    { name: 'sign', position: near([1, 1.5, -2]), normal: near([0, 0, 1]), quaternion: near([half, 0, 0, half]) },
    { name: 'start', surface: 'floor-1', quaternion: near([0, half, 0, half]) },
  ]);
});

test('only stretch changes a picture’s proportions', () => {
  const sizes = ['cover', 'contain', 'stretch', 'tile'].map((fit) => pictureRectangle([6, 2], 2, { fit }).size);
  expect(sizes).toEqual([
    [6, 3],
    [4, 2],
    [6, 2],
    [1, 0.5],
  ]);
});

test('a bare room has twelve edges', () => {
  const lengths = realEdges(room).map(([from, to]) => Math.round(distance(from, to)));
  expect(lengths.sort()).toEqual([3, 3, 3, 3, 4, 4, 4, 4, 6, 6, 6, 6]);
});

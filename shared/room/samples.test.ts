import { describe, expect, it } from 'vitest';
import { triangleNormalInto } from '../geometry/mesh.js';
import { clearance } from '../geometry/polygon.js';
import { dot, normalize } from '../math/vec3.js';
import { boxRoom } from './box-room.js';
import { Coverage } from './coverage.js';
import { FloorMap, floorYOf } from './floor-map.js';
import { generateRoom } from './generate.js';
import { SAMPLE_ROOM_NAMES, sampleRoom } from './samples.js';
import { roomSchema } from './schema.js';
import { middleOf } from './surface-frame.js';
import { boxAroundSurface, tagsAt, withTags } from './tags.js';
import { virtualRig } from './virtual-rig.js';

describe.each(SAMPLE_ROOM_NAMES)('the sample room %s', (name) => {
  const room = sampleRoom(name);
  const { outline } = room.plan.rooms[0];

  it('is valid, and its triangles face the way of their surfaces', () => {
    expect(roomSchema.safeParse(room).error).toBeUndefined();
    const normal = [0, 0, 0];
    room.mesh.surfaceOfTriangle.forEach((surface, triangle) => {
      triangleNormalInto(room.mesh, triangle, normal);
      if (surface >= 0) expect(dot(normalize(normal), room.surfaces[surface].normal)).toBeCloseTo(1);
    });
  });

  it('has walls that face into it, and virtual units inside it', () => {
    for (const wall of room.surfaces.filter(({ label }) => label === 'wall')) {
      const [x, , z] = middleOf(wall);
      expect(clearance(outline, [x + 0.1 * wall.normal[0], z + 0.1 * wall.normal[2]])).toBeGreaterThan(0.05);
    }
    for (const { worldFromProjector } of virtualRig(room).projectors) {
      const [x, , z] = worldFromProjector.translation;
      expect(clearance(outline, [x, z])).toBeGreaterThan(0.3);
    }
  });
});

it.each([1.2, 2, 3, 6])('virtual units light the middle of the floor of a room %f m across', (side) => {
  const room = boxRoom([side, 2.5, side]);
  expect(new Coverage(room, virtualRig(room)).isLit([0, 0, 0], [0, 1, 0])).toBe(true);
});

it('a room with no plan has its floor where its mesh has', () => {
  const room = generateRoom({
    rooms: [{ ...boxRoom([1, 2, 1]).plan.rooms[0], floorY: 10, ceilingY: 12 }],
    openings: [],
  });
  const unplanned = { ...room, plan: { rooms: [], openings: [] } };
  expect([floorYOf(unplanned), floorYOf({ ...unplanned, surfaces: [] })]).toEqual([10, 10]);
});

describe('the floor map and tags', () => {
  const room = sampleRoom('living-room');

  it.each([
    [0.5, 0, 'open'],
    [0, 1.8, 'edge'],
    [1.6, 1.6, 'door'],
    [0.4, -1.75, 'window'],
    [-2.3, 0.25, 'blocked'],
    [-1.1, 0.25, 'blocked'],
    [4, 0, 'outside'],
  ])('has (%f, %f) as %s', (x, z, kind) => {
    expect(new FloorMap(room).kindAt(x, z)).toBe(kind);
  });

  it('blocks what is kept out, and makes a door of a tag', () => {
    const tagged = withTags(room, [
      { name: 'keep-out', centre: [0.5, 1, 0], size: [0.6, 2, 0.6], yaw: 0.5 },
      { name: 'door', centre: [-0.5, 1, 1.7], size: [0.8, 2, 0.2], yaw: 0 },
    ]);
    expect(tagsAt(tagged, [0.5, 0.2, 0.1])).toEqual(['keep-out']);
    expect(tagsAt(tagged, [1.5, 0.2, 0.1])).toEqual([]);
    expect(new FloorMap(tagged).kindAt(0.5, 0)).toBe('blocked');
    expect(new FloorMap(tagged).kindAt(-0.5, 1.6)).toBe('door');
  });

  it('relabels one surface, and undoes that when the tag goes', () => {
    const table = room.surfaces.find(({ id }) => id === 'table-1');
    const tagged = withTags(room, [{ name: 'bench', ...boxAroundSurface(table), label: 'seat' }]);
    expect(tagged.surfaces.filter(({ foundLabel }) => foundLabel).map(({ id, label }) => [id, label])).toEqual([
      ['table-1', 'seat'],
    ]);
    expect(withTags(tagged, [])).toEqual(room);
  });
});

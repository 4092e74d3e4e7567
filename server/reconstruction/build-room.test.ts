import { beforeAll, describe, expect, it } from 'vitest';
import { DepthBuffer } from '../../shared/geometry/depth-buffer.js';
import { unproject } from '../../shared/geometry/lens.js';
import { cornersOf } from '../../shared/geometry/mesh.js';
import { heightAbove } from '../../shared/geometry/plane.js';
import { quantile } from '../../shared/math/statistics.js';
import { distance } from '../../shared/math/vec3.js';
import { generateRoom, meshOfFaces } from '../../shared/room/generate.js';
import { areaOf, rectangle } from '../../shared/room/outlines.js';
import { roomSchema } from '../../shared/room/schema.js';
import { middleOf } from '../../shared/room/surface-frame.js';
import { virtualRig } from '../../shared/room/virtual-rig.js';
import { install } from '../../simulator/installation.js';
import { MATERIALS } from '../../simulator/scene/furniture.js';
import { traceLight } from '../../simulator/truth.js';
import { trueRig } from '../../tests/harness/against-truth.js';
import { renderScans } from '../../tests/harness/rendered-scans.js';
import { matchesOf, scanAll, seenSurfaces } from '../../tests/harness/true-surfaces.js';
import { buildRoom } from './build-room.js';
import { addTag } from './corrections.js';

const labelled = (room, label) => room.surfaces.filter((surface) => surface.label === label);

function expectBareShell({ surfaces }) {
  expect(surfaces.map(({ label }) => label).sort()).toEqual(['ceiling', 'floor', 'wall', 'wall', 'wall', 'wall']);
}

describe('the simulated six-unit room', () => {
  const installation = install({ units: 6 });
  const rig = trueRig(installation);
  let room = null;
  beforeAll(async () => {
    room = await buildRoom(rig, await scanAll(installation));
  }, 180_000);

  it('has every seen surface over 0.25 m² once, with its label, within 1° and 15 mm', () => {
    const truths = seenSurfaces(installation);
    expect(truths.length).toBeGreaterThan(12);
    for (const truth of truths) {
      const matches = matchesOf(room, truth);
      expect(
        matches.map(({ label }) => label),
        `at ${truth.points[0]}`,
      ).toEqual([truth.label]);
      expect(matches[0].degrees).toBeLessThan(1);
      expect(matches[0].mm).toBeLessThan(15);
    }
  });

  it('has its true plan, with no doors or windows', () => {
    expect(room.plan.rooms.map(({ outline }) => outline.map((ring) => ring.length))).toEqual([[4]]);
    expect(areaOf(room.plan.rooms[0].outline)).toBeCloseTo(5.5 * 3.7, 1);
    expect(room.plan.openings).toEqual([]);
  });

  it('has a light mesh whose surfaces are flat', () => {
    expect(roomSchema.safeParse(room).error).toBeUndefined();
    expect(room.mesh.surfaceOfTriangle.length).toBeLessThan(10_000);
    const gaps = [...room.mesh.surfaceOfTriangle].flatMap((surface, triangle) =>
      surface < 0
        ? []
        : cornersOf(room.mesh, triangle).map((corner) => Math.abs(heightAbove(room.surfaces[surface], corner))),
    );
    expect(quantile(gaps, 0.97)).toBeLessThan(1e-4);
  });

  it('leaves no holes in a projector’s view, and reaches the edges of things', () => {
    const { lens, worldFromProjector } = rig.projectors[0];
    const buffer = new DepthBuffer(lens, worldFromProjector, room.mesh, 1280);
    const errors = [];
    for (let v = 5; v < lens.height; v += 11) {
      for (let u = 5; u < lens.width; u += 11) {
        const ray = unproject(lens, u, v);
        const { point, solid } = traceLight(installation, 0, u, v);
        // Black cloth gives no depth, so its shape is unknown.
        if (solid.material === MATERIALS.blackCloth) continue;
        const range = distance(point, worldFromProjector.translation);
        errors.push(Math.abs(buffer.depthAlong(ray) * Math.hypot(...ray) - range));
      }
    }
    expect(errors.filter((error) => !Number.isFinite(error)).length / errors.length).toBeLessThan(0.002);
    expect(quantile(errors, 0.97)).toBeLessThan(0.03);
  });
});

describe('a plain room', () => {
  const plan = {
    rooms: [{ id: 'a', outline: [rectangle({ min: [-2, -1.8], max: [2, 1.8] })], floorY: 0, ceilingY: 2.5 }],
    openings: [],
  };
  const block = (centre, size) => ({ centre, size, yaw: 0, top: 'table', color: [0, 0, 0] });
  const table = (x, z, width) => block([x, 0.72, z], [width, 0.04, 0.6]);
  const bare = generateRoom(plan);
  const rig = virtualRig(bare);
  const scansOf = (...blocks) => renderScans(rig, generateRoom(plan, blocks).mesh);

  it('keeps two tables of one height apart, and keeps ids and tags when one moves', async () => {
    const first = await buildRoom(rig, scansOf(table(-0.7, 0, 1.1), table(0.8, 0, 0.7)));
    const before = addTag(first, { name: 'fragile', surface: 'table-1', yaw: 0 });
    expect(labelled(before, 'table').map(({ id }) => id)).toEqual(['table-1', 'table-2']);
    const after = await buildRoom(
      rig,
      scansOf(table(-0.7, 0, 1.1), table(0.6, 0.8, 0.7), block([0.4, 0.45, -0.9], [1.5, 0.9, 0.6])),
      before,
    );
    const placeOf = (room, id) => middleOf(room.surfaces.find((surface) => surface.id === id));
    for (const id of ['floor-1', 'table-1', 'wall-1', 'wall-2', 'wall-3', 'wall-4'])
      expect(distance(placeOf(before, id), placeOf(after, id)), id).toBeLessThan(0.1);
    expect(distance(placeOf(after, 'table-2'), [0.6, 0.74, 0.8])).toBeLessThan(0.05);
    expect(distance(placeOf(after, 'table-3'), [0.4, 0.9, -0.9])).toBeLessThan(0.05);
    expect(after.tags).toEqual(before.tags);
  });

  it('leaves out someone whom one sensor caught and the others saw through', async () => {
    const scans = scansOf();
    scans.set('virtual-1', scansOf(block([0, 0.85, 0], [0.4, 1.3, 0.3])).get('virtual-1'));
    const room = await buildRoom(rig, scans);
    expectBareShell(room);
  });

  it('makes one wall of sensors that disagree by 3 cm', async () => {
    const scans = scansOf();
    scans.get('virtual-1').depth.forEach((z, i, depth) => {
      if (z > 0) depth[i] = z + 0.03;
    });
    const room = await buildRoom(rig, scans);
    expectBareShell(room);
  });

  it('finds a door and a window in gaps, and does not take a wardrobe for a wall', async () => {
    const door = { kind: 'door', centre: [0.9, 1, -1.8], normal: [0, 0, 1], width: 0.9, height: 2 };
    const window = { kind: 'window', centre: [2, 1.4, 0], normal: [-1, 0, 0], width: 1.2, height: 0.9 };
    const truth = generateRoom({ ...plan, openings: [door, window] }, [block([-1, 0.9, -1.5], [1.4, 1.8, 0.6])]);
    const mesh = meshOfFaces(truth.surfaces.map((face) => ({ face, color: [0, 0, 0], index: -1 })));
    const room = await buildRoom(rig, renderScans(rig, mesh));
    expect(labelled(room, 'wall')).toHaveLength(4);
    expect(room.plan.openings.map(({ kind }) => kind).sort()).toEqual(['door', 'window']);
    for (const { kind, centre, width } of [door, window]) {
      const found = room.plan.openings.find((opening) => opening.kind === kind);
      expect(distance(found.centre, centre)).toBeLessThan(0.1);
      expect(Math.abs(found.width - width)).toBeLessThan(0.12);
    }
  });

  it('gives an empty room for sensors that read nothing', async () => {
    const scans = scansOf();
    for (const { depth } of scans.values()) depth.fill(0);
    expect(await buildRoom(rig, scans)).toMatchObject({ surfaces: [], plan: { rooms: [] } });
  });
});

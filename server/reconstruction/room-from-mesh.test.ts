import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { transformPoints } from '../../shared/math/rigid.js';
import { fromRotationVector } from '../../shared/math/rotation.js';
import { generateRoom } from '../../shared/room/generate.js';
import { areaOf, rectangle } from '../../shared/room/outlines.js';
import { SAMPLE_ROOM_NAMES, sampleRoom } from '../../shared/room/samples.js';
import { LABELLED_SCANS, matchLabelledPlanes } from '../../tests/harness/labelled-scans.js';
import { hasRecordedData } from '../../tests/harness/recorded-data.js';
import { CellTable } from './fusion/cell-table.js';
import { roomFromMesh } from './room-from-mesh.js';

const countOf = (room, label) => room.surfaces.filter((surface) => surface.label === label).length;

describe('a bare mesh', () => {
  it.each(SAMPLE_ROOM_NAMES)('of the %s, turned and shifted, gives back its labels and its plan', async (name) => {
    const truth = sampleRoom(name);
    const pose = { rotation: fromRotationVector([0, 0.6, 0]), translation: [3, -1.2, 7] };
    const room = await roomFromMesh({ ...truth.mesh, positions: transformPoints(pose, truth.mesh.positions) });
    for (const label of ['floor', 'wall', 'ceiling', 'table', 'seat'])
      expect(countOf(room, label), label).toBe(countOf(truth, label));
    expect(room.plan.rooms).toHaveLength(1);
    const [found, real] = [room, truth].map(({ plan }) => plan.rooms[0]);
    expect(found.floorY).toBeCloseTo(-1.2, 2);
    expect(found.outline.map((ring) => ring.length)).toEqual(real.outline.map((ring) => ring.length));
    expect(areaOf(found.outline)).toBeCloseTo(areaOf(real.outline), 1);
    expect(room.plan.openings).toEqual([]);
  });

  it('of two rooms side by side gives two', async () => {
    const rooms = [0, 3.12].map((x) => ({
      id: 'a',
      outline: [rectangle({ min: [x, 0], max: [x + 3, 2.5] })],
      floorY: 0,
      ceilingY: 2.4,
    }));
    const { plan } = await roomFromMesh(generateRoom({ rooms, openings: [] }).mesh);
    expect(plan.rooms.map(({ outline }) => areaOf(outline).toFixed(1))).toEqual(['7.5', '7.5']);
  });

  it.skipIf(!hasRecordedData).each(LABELLED_SCANS)(
    'of the recorded %s has its floor, walls and tables',
    async (name) => {
      const { matches } = await matchLabelledPlanes(name);
      expect(matches.length).toBeGreaterThan(5);
      const missed = matches.filter(({ degrees, metres }) => degrees > 3 || metres > 0.08);
      expect(missed.map(({ label, areaM2 }) => `${label} ${areaM2.toFixed(2)}`)).toEqual([]);
    },
  );
});

it('a cell table numbers cells as a Map would', () => {
  const cell = fc.array(fc.integer({ min: -6, max: 6 }), { minLength: 3, maxLength: 3 });
  fc.assert(
    fc.property(fc.array(cell, { maxLength: 200, size: 'max' }), (cells) => {
      const table = new CellTable(2);
      const map = new Map();
      for (const each of cells) {
        expect(table.find(...each)).toBe(map.get(String(each)) ?? -1);
        if (!map.has(String(each))) map.set(String(each), map.size);
        expect(table.add(...each)).toBe(map.get(String(each)));
      }
    }),
    { seed: 4, numRuns: 30 },
  );
});

import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { radians } from '../math/scalar.js';
import { distance, dot } from '../math/vec3.js';
import { boxRoom } from '../room/box-room.js';
import { sampleRoom } from '../room/samples.js';
import { SENSOR_NAMES } from '../room/sensor-makes.js';
import { withTags } from '../room/tags.js';
import { assess, surveyOf } from './assess.js';
import { Footprints, LIT, SENSED } from './footprints.js';
import { hangingOf, hangingRow } from './hanging.js';
import { parseProjector } from './hardware.js';
import { Mounts } from './mounts.js';
import { planUnits } from './plan-units.js';
import { draftOf, rigOf } from './planned-rig.js';
import { planRequestSchema } from './request.js';
import { hangingSheet } from './sheet.js';
import { Survey, spaceOf } from './survey.js';

const ask = (fields = {}) => planRequestSchema.parse(fields);
const pose = (position, yaw, pitch) => ({
  position,
  yaw: radians(yaw),
  pitch: radians(pitch),
  sensorPitch: radians(pitch),
});
const box = boxRoom([6, 3, 4]);
const survey = new Survey(box, spaceOf(box), 0.2);
const angle = (from, to) => fc.integer({ min: from, max: to }).map(radians);
const drafts = fc.record({
  request: fc
    .record({
      sensor: fc.constantFrom(...SENSOR_NAMES),
      projector: fc.constantFrom('1920x1080:0.5:3000', '1280x800:1.2:500:110').map(parseProjector),
    })
    .map(ask),
  poses: fc.tuple(
    fc.record({
      position: fc.tuple(fc.integer({ min: -2, max: 2 }), fc.constant(2.8), fc.integer({ min: -1, max: 1 })),
      yaw: angle(-179, 179),
      pitch: angle(0, 90),
      sensorPitch: angle(0, 90),
    }),
  ),
});
const SEEDED = { seed: 1, numRuns: 25 };

describe('the figures of a plan', () => {
  it('are those of the data sheet, for a projector that points straight down', () => {
    const request = ask({ projector: parseProjector('2000x1000:1:1000'), on: ['floor'] });
    const { coverage, pixelMm, lux, units } = assess(surveyOf(box), { request, poses: [pose([0, 2, 0], 0, 90)] }).plan;
    // The picture is 2 m by 1 m, and the sensor's view from 1.88 m is 2.63 m by 2.17 m.
    expect(24 * coverage.floor.lit).toBeCloseTo(2, 0.7);
    expect(24 * coverage.floor.sensed).toBeCloseTo(5.71, 0.3);
    expect(coverage.floor.playable).toBe(coverage.floor.lit);
    expect([pixelMm.median, lux.median]).toEqual([expect.closeTo(1), expect.closeTo(500)]);
    expect(units[0].lookAt).toEqual([0, 0, 0].map((at) => expect.closeTo(at)));
  });

  it('name what would go wrong', () => {
    const hall = boxRoom([12, 3, 12]);
    const problemsOf = (...poses) =>
      assess(new Survey(hall, spaceOf(hall), 0.2), { request: ask(), poses }).plan.problems;
    const apart = problemsOf(pose([-3, 2.8, 0], 0, 80), pose([3, 2.8, 0], 0, 80));
    expect(apart).toContainEqual(expect.objectContaining({ code: 'little-overlap', devices: ['unit-2'] }));
    expect(apart).toContainEqual(expect.objectContaining({ code: 'little-relief', devices: ['unit-1', 'unit-2'] }));
    const farWall = hall.surfaces.find(({ normal }) => normal[2] === 1).id;
    const far = problemsOf(pose([0, 2.8, 0], 0, 10));
    expect(far.find(({ code }) => code === 'too-far-for-touch').message).toContain(`m² of ${farWall}`);
    expect(far.map(({ code }) => code)).toContain('washed-out');
  });

  it('bear out what the search counts on, which is nearly all of it', () => {
    fc.assert(
      fc.property(drafts, (draft) => {
        const footprints = new Footprints(survey, new Mounts(survey, draft.request), draft.request, 0.25);
        const counted = [...footprints.of(draft.poses[0])].filter((entry) => entry >> 2 < survey.probes.length);
        const { spots, plan } = assess(survey, draft);
        for (const [flag, key] of [
          [LIT, 'lights'],
          [SENSED, 'sensors'],
        ]) {
          const flagged = counted.filter((entry) => entry & flag).map((entry) => spots[entry >> 2]);
          expect(flagged.filter((spot) => spot[key].length === 0).length).toBeLessThanOrEqual(0.02 * flagged.length);
        }
        // A wall at the very end of the range gains much area from its last centimetres, which the search leaves out.
        const sureM = 0.95 * plan.rangesM.touch;
        const sure = spots.filter(
          ({ sensors, point }) => sensors.length && distance(point, draft.poses[0].position) < sureM,
        );
        const sensed = new Set(counted.filter((entry) => entry & SENSED).map((entry) => spots[entry >> 2]));
        expect(sure.filter((spot) => sensed.has(spot)).length).toBeGreaterThanOrEqual(0.8 * sure.length);
      }),
      SEEDED,
    );
  });
});

it('gets a draft back from its rig', () => {
  fc.assert(
    fc.property(drafts, ({ request, poses: [{ position, ...angles }] }) => {
      const near = Object.fromEntries(Object.entries(angles).map(([name, value]) => [name, expect.closeTo(value, 6)]));
      expect(draftOf(rigOf({ request, poses: [{ position, ...angles }] }))).toEqual({
        request,
        poses: [{ position, ...near }],
      });
    }),
    SEEDED,
  );
});

describe('the hanging sheet', () => {
  it('measures from the two nearest walls, and says which way to turn', () => {
    const wallFacing = (normal) => box.surfaces.find((surface) => dot(surface.normal, normal) > 0.9).id;
    const unit = pose([2, 2.8, -0.5], 100, 40);
    expect(hangingRow({ name: 'unit-1', ...unit, hanging: hangingOf(survey, unit) })).toEqual([
      'unit-1',
      `1.00 m from ${wallFacing([-1, 0, 0])}, 1.50 m from ${wallFacing([0, 0, 1])}`,
      '2.80 m',
      `${wallFacing([1, 0, 0])}, 10° left`,
      '40° down',
      '40° down',
    ]);
  });

  it('keeps a surface’s name as text', () => {
    const room = { ...box, surfaces: box.surfaces.map((surface) => ({ ...surface, id: `<b>${surface.id}` })) };
    const page = hangingSheet(room, { request: ask(), poses: [pose([0, 2.8, 1], 0, 40)] });
    expect(page).toContain('&#60;b&#62;wall');
    expect(page).not.toMatch(/<b>wall|NaN|undefined/);
  });
});

describe('the search', () => {
  const tag = (name, centre, size) => ({ name, centre, size, yaw: 0 });

  it('hangs units only on a truss, and not where it is barred', () => {
    const room = withTags(box, [tag('mount', [0, 2.7, 1], [5, 0.2, 0.2]), tag('no-mount', [0, 2, 0], [2, 1, 4])]);
    for (const { position } of planUnits(room, ask({ units: 2 })).poses) {
      expect(position).toEqual([expect.anything(), expect.closeTo(2.5), expect.closeTo(1, 0.4)]);
      expect(Math.abs(position[0])).toBeGreaterThan(1);
    }
  });

  it('finds how many units are needed', () => {
    const room = sampleRoom('bare-box');
    const draft = planUnits(room, ask({ on: ['floor'] }));
    expect(draft.poses).toHaveLength(2);
    expect(assess(surveyOf(room), draft).plan.coverage.floor.playable).toBeGreaterThan(0.9);
  });

  it.each([
    [{ height: 5 }, /nowhere to hang a unit 5 m above/],
    [{ on: ['table'] }, /no free table/],
    [{ room: 'attic' }, /no room "attic".*room-1/],
  ])('refuses %j with the cause', (fields, cause) => {
    expect(() => planUnits(box, ask(fields))).toThrow(cause);
  });
});

import { expect, test } from 'vitest';
import { placeReflections } from '../../calibration/photometry/place-reflections.js';
import { DepthBuffer } from '../geometry/depth-buffer.js';
import { REFLECTION_GRID, REFLECTION_UNIT } from '../rig/rig.js';
import { boxRoom } from '../room/box-room.js';
import { LightPlan } from './light-plan.js';
import { signalCurves } from './signal-curve.js';

const lens = { width: 128, height: 72, fx: 200, fy: 200, cx: 63.5, cy: 35.5, k1: 0, k2: 0 };
const at = (x) => ({
  name: `${x}`,
  lens,
  worldFromProjector: { rotation: [1, 0, 0, 0, -1, 0, 0, 0, -1], translation: [x, 1.5, 1] },
});
const room = boxRoom([8, 3, 6]);
const planOf = (projectors, { mesh } = room) =>
  new LightPlan(
    projectors,
    projectors.map((each) => new DepthBuffer(lens, each.worldFromProjector, mesh)),
    [],
  );

test('without measurements, shares of an overlap add up to one', () => {
  // 2 cm a pixel at the wall, so the second picture starts at the first one's middle.
  const plan = planOf([at(0), at(1.28)]);
  const shareOf = (projector, column) => plan.mapOf(projector).blend[2 * (36 * 128 + column)];
  expect([plan.mapOf(0).compensation, shareOf(0, 30)]).toEqual([null, 1]);
  for (let column = 64; column < 128; column++) expect(shareOf(0, column) + shareOf(1, column - 64)).toBeCloseTo(1, 3);
  expect(shareOf(0, 127)).toBeLessThan(0.01);
});

test('a red patch gets more green, until the room changes there', () => {
  const { width, height } = REFLECTION_GRID;
  const reflected = Uint16Array.from({ length: 3 * width * height }, (_, i) =>
    Math.floor(i / 3) % width < 10 && i % 3 > 0 ? REFLECTION_UNIT / 2 : REFLECTION_UNIT,
  );
  const { projectors } = placeReflections({ projectors: [at(0)] }, [{ name: '0', reflected }], room.mesh);
  const greenOverRed = (plan) => {
    const [red, green] = plan.mapOf(0).compensation?.subarray(4 * (36 * 128 + 4)) ?? [1, 1];
    return green / red;
  };
  expect(greenOverRed(planOf(projectors))).toBeCloseTo(2);
  expect(greenOverRed(planOf(projectors, boxRoom([8, 3, 5])))).toBeCloseTo(1);
});

test('a response keeps a real S-curve, drops noise, and always rises', () => {
  const levels = [0, 64, 128, 192, 255];
  const curvesOf = (grey, blue = grey) => signalCurves({ levels, grey, red: grey, green: grey, blue, blackLevel: 0 });
  const power = levels.map((level) => (level / 255) ** 2.4);
  expect(curvesOf(power, [0, 0.02, 0.2, 0.49, 1])[2]).toEqual(
    [0.25, 0.5, 0.75, 1].map((signal) => expect.closeTo(signal ** 2.4, 3)),
  );
  expect(curvesOf([0, 0.02, 0.25, 0.8, 1])[0][2]).toBeGreaterThan(0.76);
  for (const curve of curvesOf([0, -0.2, 1.4, 0.1, 1]))
    expect(curve.every((light, i) => light > (curve[i - 1] ?? 0))).toBe(true);
});

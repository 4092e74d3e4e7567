import { Box3, Ray, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { placeReflections } from '../../calibration/photometry/place-reflections.js';
import { project } from '../geometry/lens.js';
import { invert, transform } from '../math/rigid.js';
import { REFLECTION_GRID, REFLECTION_UNIT } from '../rig/rig.js';
import { boxRoom } from '../room/box-room.js';
import { joinMeshes } from '../room/room.js';
import { virtualRig } from '../room/virtual-rig.js';
import { LightPlan } from './light-plan.js';
import { signalCurves } from './signal-curve.js';

const lens = { width: 128, height: 72, fx: 200, fy: 200, cx: 63.5, cy: 35.5, k1: 0, k2: 0 };
const at = (x) => ({
  name: `${x}`,
  lens,
  worldFromProjector: { rotation: [1, 0, 0, 0, -1, 0, 0, 0, -1], translation: [x, 1.5, 1] },
});
const room = boxRoom([8, 3, 6]);
const planOf = (projectors, inRoom = room) => new LightPlan(projectors, inRoom);

test('without measurements, shares of an overlap add up to one', () => {
  // 2 cm a pixel at the wall, so the second picture starts at the first one's middle.
  const plan = planOf([at(0), at(1.28)]);
  const shareOf = (projector, column) => plan.blendOf(projector).cells[2 * (36 * 128 + column)];
  expect([plan.compensationOf(0, 1), shareOf(0, 30)]).toEqual([null, 1]);
  for (let column = 64; column < 128; column++) expect(shareOf(0, column) + shareOf(1, column - 64)).toBeCloseTo(1, 3);
  expect(shareOf(0, 127)).toBeLessThan(0.01);
});

test('on a plinth and the floor around it, the projectors that truly reach a point give all its light', () => {
  const bare = boxRoom([6, 3, 5]);
  const { mesh: box } = boxRoom([0.6, 1, 0.6]);
  const mesh = joinMeshes(bare.mesh, { ...box, surfaceOfTriangle: box.surfaceOfTriangle.map(() => -1) });
  const { projectors } = virtualRig(bare);
  const plan = planOf(projectors, { ...bare, mesh });
  const plinth = new Box3(new Vector3(-0.3, 0, -0.3), new Vector3(0.3, 1, 0.3)).expandByScalar(-1e-4);
  const lightAt = (point) => {
    const shares = projectors.flatMap(({ lens: optics, worldFromProjector: pose }, i) => {
      const towards = new Vector3(...pose.translation).sub(new Vector3(...point)).normalize();
      const [u, v] = project(optics, transform(invert(pose), point))?.map(Math.round) ?? [-1, -1];
      const isLit = u >= 0 && v >= 0 && u < optics.width && v < optics.height;
      if (!isLit || new Ray(new Vector3(...point), towards).intersectsBox(plinth)) return [];
      return plan.blendOf(i).cells[2 * (v * optics.width + u)];
    });
    return shares.length > 0 ? shares.reduce((a, b) => a + b) : [];
  };
  const across = Array.from({ length: 59 }, (_, i) => (i - 29) / 100);
  const sides = [0.3, 0.6, 0.95].flatMap((y) =>
    across.flatMap((x) => [-0.3, 0.3].flatMap((side) => [lightAt([x, y, side]), lightAt([side, y, x])].flat())),
  );
  const floor = across.flatMap((x) => [0.32, 0.4, 0.8].flatMap((z) => lightAt([4 * x, 0, z])));
  expect(Math.min(sides.length, 4 * floor.length)).toBeGreaterThan(300);
  expect(Math.max(...sides.map((light) => Math.abs(light - 1)))).toBeLessThan(0.05);
  expect(floor.filter((light) => Math.abs(light - 1) < 0.1).length).toBeGreaterThan(0.95 * floor.length);
});

test('a dark floor dims the walls only when the installer asks for the most even picture', () => {
  const { width, height } = REFLECTION_GRID;
  const wide = { ...at(0), lens: { ...lens, fx: 40, fy: 40 } };
  const reflected = Uint16Array.from({ length: 3 * width * height }, (_, i) =>
    i / 3 / width > 51 ? REFLECTION_UNIT / 4 : REFLECTION_UNIT,
  );
  const planIn = (hall) =>
    planOf(placeReflections({ projectors: [wide] }, [{ name: '0', reflected }], hall.mesh).projectors, hall);
  const driveOn = (plan, row) =>
    [0, 0.25, 1].map((evenness) => plan.compensationOf(0, evenness).cells[4 * (row * 128 + 64)]);
  const plan = planIn(boxRoom([14, 3, 6]));
  expect(driveOn(plan, 36)).toEqual([1, 1, 0.85 / 4].map((drive) => expect.closeTo(drive, 2)));
  expect(driveOn(plan, 65)).toEqual([1, 1, 0.85].map((drive) => expect.closeTo(drive, 2)));
  // In a narrower room the dark rows climb the side walls, as a television or a door would.
  expect(driveOn(planIn(room), 36)[1]).toBeCloseTo(0.8);
});

test('a red patch gets more green, until the room changes there', () => {
  const { width, height } = REFLECTION_GRID;
  const reflected = Uint16Array.from({ length: 3 * width * height }, (_, i) =>
    Math.floor(i / 3) % width < 10 && i % 3 > 0 ? REFLECTION_UNIT / 2 : REFLECTION_UNIT,
  );
  const { projectors } = placeReflections({ projectors: [at(0)] }, [{ name: '0', reflected }], room.mesh);
  const greenOverRed = (plan) => {
    const [red, green] = plan.compensationOf(0, 1)?.cells.subarray(4 * (36 * 128 + 4)) ?? [1, 1];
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

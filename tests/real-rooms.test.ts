import { describe, expect, test } from 'vitest';
import { correctionBetween } from '../calibration/color/correction.js';
import { solveRig } from '../calibration/solve-rig.js';
import { solveSite } from '../server/jobs/solve/solve-site.js';
import { DepthBuffer } from '../shared/geometry/depth-buffer.js';
import { project } from '../shared/geometry/lens.js';
import { gameRoom } from '../shared/mapping/game-room.js';
import { seededRandom } from '../shared/math/random.js';
import { invert, transform } from '../shared/math/rigid.js';
import { radians } from '../shared/math/scalar.js';
import { withGapsClosed } from '../shared/room/room.js';
import { install } from '../simulator/installation.js';
import { TRULY_STATED } from '../simulator/optics/true-devices.js';
import { box, chair, MATERIALS, placed, wallShelf } from '../simulator/scene/furniture.js';
import { rectangularRoom } from '../simulator/scene/rooms.js';
import { realFromWorld, tiltDegrees, trueRig } from './harness/against-truth.js';
import { randomInstallation, standLevel } from './harness/random-installation.js';
import { captureOffline, saveCapture } from './harness/simulated-capture.js';
import { calibrate, changed, trueMedianMm } from './support/calibrating.js';
import { roomlight, scratchFolders } from './support/cli.js';
import { withSofaMoved } from './support/installations.js';

const scratch = scratchFolders();
const codesOf = ({ problems }) => problems.map(({ code }) => code);

async function solved(installation) {
  const memory = { rig: null, room: null, lenses: new Map() };
  const { report, result } = await solveSite({ ...(await captureOffline(installation)), problems: [], memory });
  return { report, ...result };
}

describe('a wrong colour model', () => {
  const turn = (unit) =>
    Object.assign(unit.sensor, TRULY_STATED, { statedColor: { turn: [0, radians(0.15), 0], centre: [0, 0] } });

  test('is found from the edges, and the rig keeps the true one', async () => {
    const installation = changed(turn, { sensor: 'kinect-v2' });
    const { rig, report, devices, views } = await calibrate(installation);
    const [, yaw, , , across] = correctionBetween(rig.sensors[0].model, trueRig(installation).sensors[0].model);
    expect(Math.abs(yaw + across)).toBeLessThan(radians(0.03));
    expect([report.verdict, trueMedianMm(installation, rig) < 3]).toEqual(['pass', true]);

    const blind = await solveRig(devices, [{ ...views[0], edges: [] }]);
    expect(trueMedianMm(installation, blind.rig)).toBeGreaterThan(7);
  });

  test('is found from how the stripes bend in a corner, when a lone sensor sees next to no outline', async () => {
    const { installation } = randomInstallation(27);
    const { rig } = await calibrate(installation);
    expect(trueMedianMm(installation, rig)).toBeLessThan(4);
  });

  test('that a bare room cannot reveal is in the stated millimetres, with what would help', async () => {
    const installation = changed(turn, { room: 'bare-box' });
    const { rig, report } = await calibrate(installation);
    expect(report.problems).toEqual([
      expect.objectContaining({ code: 'edges-uncertain', remedy: expect.stringMatching(/chairs/) }),
    ]);
    const ratio = report.projectors[0].medianMm / trueMedianMm(installation, rig);
    expect([ratio > 0.5, ratio < 2, report.projectors[0].fitMm < 2]).toEqual([true, true, true]);
  });
});

describe('a sofa that differs between the scan and the stripes', () => {
  const both = install({ sensor: 'kinect-v1', units: 2 });
  const facingIt = { ...both, units: both.units.slice(1) };

  test('exits 3 with that cause', async () => {
    const capture = scratch();
    await saveCapture(withSofaMoved(facingIt, [0, 0.2]), capture, facingIt);
    const { status, stdout } = await roomlight('solve', capture, '--site', scratch());
    expect([status, stdout]).toEqual([3, expect.stringMatching(/moved between the scan and the stripes/)]);
  });

  test.each([
    ['has gone', facingIt, withSofaMoved(facingIt, null)],
    ['has arrived', withSofaMoved(facingIt, null), facingIt],
  ])('is refused when it %s', async (_, scanned, lit) => {
    const { devices, views } = await captureOffline(lit, undefined, scanned);
    expect(codesOf((await solveRig(devices, views)).report)).toEqual(['scene-changed']);
  });
});

describe('a level unit that sees no floor', () => {
  const board = box([0.9, 1.5, -1.5], [0.5, 0.4, 0.02], MATERIALS.whiteboard);
  const furniture = [board, ...placed(wallShelf(1.7), -0.3, -2), ...placed(chair(MATERIALS.oak), 0, -1.2)];
  const installation = install({ sensor: 'kinect-v1', units: 1, room: rectangularRoom('study', 4, 4, 2.8, furniture) });
  standLevel(installation.units[0], [-0.3, 1.2, 1], radians(-28), radians(-14));
  installation.units[0].projector.optics.stance.origin[0] += 0.3;
  let site = null;
  const solvedOnce = async () => {
    site ??= await solved(installation);
    return site;
  };

  test('gives an upright room without one, whose walls take content', async () => {
    const { rig, room, report } = await solvedOnce();
    expect([tiltDegrees(installation, rig) < 1, codesOf(report).includes('up-uncertain')]).toEqual([true, false]);
    expect(room.surfaces.map(({ label }) => label)).not.toContain('floor');
    const occupants = { obstacles: () => [], players: () => [], random: seededRandom(1) };
    expect(gameRoom({ room, rig }, occupants).findSpot({ on: 'wall', radius: 0.2 })).not.toBeNull();
  });

  test('has a whole picture, which stripes put on a board that gave no depth, and content stays off that', async () => {
    const { rig, room } = await solvedOnce();
    const [{ lens, worldFromProjector }] = rig.projectors;
    const [measured, whole] = [room.mesh, withGapsClosed(room).mesh].map(
      (mesh) => new DepthBuffer(lens, worldFromProjector, mesh),
    );
    expect([measured, whole].map(({ inverseDepth }) => inverseDepth.includes(0))).toEqual([true, false]);

    const middle = transform(invert(realFromWorld(installation, rig)), board.centre);
    const [x, y, z] = transform(invert(worldFromProjector), middle);
    expect(project(lens, [x, y, z])).not.toBeNull();
    expect(Math.abs(whole.depthAlong([x / z, y / z, 1]) - z)).toBeLessThan(0.12);
    const occupants = { obstacles: () => [], players: () => [], random: seededRandom(1) };
    expect(gameRoom({ room, rig }, occupants).spotAt(middle, 0.05)).toBeNull();
  });
});

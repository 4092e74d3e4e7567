import type { Lens } from '../geometry/lens.js';
import { boxAround } from '../geometry/mesh.js';
import { boundsOf, clearance } from '../geometry/polygon.js';
import { Raster } from '../geometry/raster.js';
import type { Rigid } from '../math/rigid.js';
import { fromColumns } from '../math/rotation.js';
import { radians } from '../math/scalar.js';
import { maxBy } from '../math/statistics.js';
import { cross, normalize, UP, type Vec2, type Vec3 } from '../math/vec3.js';
import { NO_DEPTH_BIAS, type Rig } from '../rig/rig.js';
import { roomsBySize } from './floor-map.js';
import { rectangle } from './outlines.js';
import type { PlanRoom, Room } from './room.js';

/** Short-throw optics, 85° across. A small room gets wider ones. */
const PROJECTOR_LENS: Lens = { width: 1280, height: 720, fx: 700, fy: 700, cx: 639.5, cy: 359.5, k1: 0, k2: 0 };
const DEPTH_LENS: Lens = { width: 512, height: 424, fx: 280, fy: 280, cx: 255.5, cy: 211.5, k1: 0, k2: 0 };
/** The top of the picture is just above level. */
const TOP_RAY = radians(0.2);
const BELOW_CEILING_M = 0.25;
const MAX_MOUNT_HEIGHT_M = 3;
const WALL_GAP_M = 0.4;
const MEETING_SHARE = 0.45;
const SEARCH_CELLS = 24;

/** Four ceiling units for a room that has no rig. Each looks across the largest room, square to its main wall. */
export function virtualRig(room: Room): Rig {
  const space = roomsBySize(room)[0] ?? spaceAround(room);
  const wall = maxBy(
    room.surfaces.filter(({ label }) => label === 'wall'),
    ({ areaM2 }) => areaM2,
  );
  const heading = wall ? Math.atan2(-wall.normal[0], -wall.normal[2]) : Math.PI;
  const y = Math.min(space.ceilingY - BELOW_CEILING_M, space.floorY + MAX_MOUNT_HEIGHT_M);
  const mounts = [0, 1, 2, 3].map((quarter) => {
    const yaw = heading + (quarter * Math.PI) / 2;
    return { yaw, place: mountFacing(space, [Math.sin(yaw), Math.cos(yaw)]) };
  });
  const apart = Math.max(
    ...[0, 1].map((i) => Math.hypot(...mounts[i].place.map((at, k) => at - mounts[i + 2].place[k]))),
  );
  // Two units that face each other must meet on the floor between them.
  const halfField = Math.max(
    Math.atan(PROJECTOR_LENS.height / 2 / PROJECTOR_LENS.fy),
    Math.atan2(y - space.floorY, MEETING_SHARE * apart) / 2,
  );
  const zoom = PROJECTOR_LENS.height / 2 / Math.tan(halfField) / PROJECTOR_LENS.fy;
  const [lens, depthLens] = [PROJECTOR_LENS, DEPTH_LENS].map((usual) => ({
    ...usual,
    fx: zoom * usual.fx,
    fy: zoom * usual.fy,
  }));
  const pitch = halfField - TOP_RAY;
  const units = mounts.map(({ yaw, place: [x, z] }, i) => {
    const forward: Vec3 = [Math.sin(yaw) * Math.cos(pitch), -Math.sin(pitch), Math.cos(yaw) * Math.cos(pitch)];
    const right = normalize(cross(forward, UP));
    const pose: Rigid = { rotation: fromColumns(right, cross(forward, right), forward), translation: [x, y, z] };
    return { name: `virtual-${i + 1}`, pose };
  });
  return {
    sensors: units.map(({ name, pose }) => ({
      name,
      unit: name,
      model: { depthLens, color: null },
      depthBias: NO_DEPTH_BIAS,
      worldFromSensor: pose,
    })),
    projectors: units.map(({ name, pose }) => ({ name, unit: name, lens, worldFromProjector: pose })),
  };
}

function spaceAround({ mesh }: Room): PlanRoom {
  const { min, max } = boxAround(mesh.positions.length > 0 ? mesh.positions : [-2, 0, -2, 2, 2.5, 2]);
  const outline = [rectangle({ min: [min[0], min[2]], max: [max[0], max[2]] })];
  return { id: '', outline, floorY: min[1], ceilingY: Math.max(max[1], min[1] + 2.5) };
}

/** As far back as the walls allow, and near the middle from side to side. */
function mountFacing({ outline }: PlanRoom, [aheadX, aheadZ]: Vec2): Vec2 {
  const { min, max } = boundsOf(outline);
  const grid = new Raster({ min, max }, Math.max(max[0] - min[0], max[1] - min[1]) / SEARCH_CELLS);
  const middle: Vec2 = [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2];
  const score = (point: Vec2): number => {
    const [x, z] = [point[0] - middle[0], point[1] - middle[1]];
    const cramped = Math.max(0, WALL_GAP_M - clearance(outline, point));
    return -(x * aheadX + z * aheadZ) - Math.abs(x * aheadZ - z * aheadX) - 100 * cramped;
  };
  return (
    maxBy(
      Array.from(grid.cells, (_, index) => grid.centreOf(index)),
      score,
    ) ?? middle
  );
}

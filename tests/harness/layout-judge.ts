// A second opinion on layouts. It imports only types from the product, and uses other methods than the placer does.
import Flatbush from 'flatbush';
import { Matrix4, Quaternion, Vector3 } from 'three';
import type { PlacedItem } from '../../shared/mapping/layout/layout.js';
import type { Room, Surface } from '../../shared/room/room.js';

const SLACK_M = 0.001;
/** A scan is this rough under and behind what rests on it. */
const ROUGH_M = 0.035;
const DOOR_SWING_M = 0.9;
const STEP_M = 0.05;
const HALF_BODY_M = 0.13;

export interface Solid {
  name: string;
  worldFromBox: Matrix4;
  boxFromWorld: Matrix4;
  half: Vector3;
}

export function solid(
  name: string,
  position: readonly number[],
  quaternion: readonly number[],
  size: readonly number[],
): Solid {
  const worldFromBox = new Matrix4().compose(
    new Vector3().fromArray(position),
    new Quaternion().fromArray([...quaternion]),
    new Vector3(1, 1, 1),
  );
  return {
    name,
    worldFromBox,
    boxFromWorld: worldFromBox.clone().invert(),
    half: new Vector3().fromArray(size).divideScalar(2),
  };
}

const local = (box: Solid, point: Vector3): Vector3 => point.clone().applyMatrix4(box.boxFromWorld);
const corner = (box: Solid, x: number, y: number, z: number): Vector3 =>
  new Vector3(x, y, z).multiply(box.half).applyMatrix4(box.worldFromBox);
const SQUARE = [
  [-1, -1],
  [1, -1],
  [1, 1],
  [-1, 1],
];

/** Whether any of a polygon or a segment, in a box's own frame, is strictly between `low` and `high`. */
function enters(polygon: Vector3[], low: number[], high: number[]): boolean {
  let rest = polygon;
  for (let side = 0; side < 6 && rest.length > 0; side++) {
    const axis = side >> 1;
    const depth = (point: Vector3): number =>
      side & 1 ? high[axis] - point.getComponent(axis) : point.getComponent(axis) - low[axis];
    rest = rest.flatMap((from, i, all) => {
      const to = all[(i + 1) % all.length];
      const crossing =
        depth(from) > 0 === depth(to) > 0 ? [] : [from.clone().lerp(to, depth(from) / (depth(from) - depth(to)))];
      return depth(from) > 0 ? [from, ...crossing] : crossing;
    });
  }
  return rest.length > 0;
}

/** Whether two boxes share more than `slack`. */
export function collide(a: Solid, b: Solid, slack = SLACK_M): boolean {
  if (corner(a, 0, 0, 0).distanceTo(corner(b, 0, 0, 0)) > a.half.length() + b.half.length()) return false;
  const cuts = (cutter: Solid, cut: Solid): boolean => {
    const high = cut.half.toArray().map((half) => Math.max(half - slack, half / 10));
    const faces = [-1, 0, 1].flatMap((s) => [
      SQUARE.map(([p, q]) => [s, p, q]),
      SQUARE.map(([p, q]) => [p, s, q]),
      SQUARE.map(([p, q]) => [p, q, s]),
    ]);
    return faces.some((face) =>
      enters(
        face.map(([x, y, z]) => local(cut, corner(cutter, x, y, z))),
        high.map((half) => -half),
        high,
      ),
    );
  };
  return cuts(a, b) || cuts(b, a);
}

function isInside(rings: number[][][], x: number, y: number): boolean {
  let crossings = 0;
  for (const ring of rings) {
    ring.forEach(([x0, y0], i) => {
      const [x1, y1] = ring[(i + 1) % ring.length];
      if (y0 <= y !== y1 <= y && x < x0 + ((y - y0) * (x1 - x0)) / (y1 - y0)) crossings++;
    });
  }
  return crossings % 2 === 1;
}

/** Whether a box's base (axis 1) or back (axis 2) is on a surface: its middle is inside, and no edge runs under it. */
function restsOn(box: Solid, axis: 1 | 2, surface: Surface, maxGap: number, outlineCounts = true): boolean {
  const [normal, u] = [new Vector3(...surface.normal), new Vector3(...surface.uAxis)];
  const v = normal.clone().cross(u);
  const face = SQUARE.map(([p, q]) => (axis === 1 ? corner(box, p, -1, q) : corner(box, p, q, -1)));
  const gap = Math.min(...face.map((point) => point.dot(normal) - surface.offset));
  const outwards = new Vector3().setFromMatrixColumn(box.worldFromBox, axis);
  if (gap < -SLACK_M || gap > maxGap || outwards.dot(normal) < 0.98) return false;
  if (!outlineCounts) return true;
  const middle = face[0].clone().lerp(face[2], 0.5);
  if (!isInside(surface.outline, middle.dot(u), middle.dot(v))) return false;
  // On a leaning surface, what is under a face depends a little on the direction of view.
  const slack = SLACK_M + box.half.length() * 2 * outwards.clone().cross(normal).lengthSq();
  const high = box.half.toArray().map((half, i) => (i === axis ? 1e9 : half - slack));
  return !surface.outline.some((ring) => {
    const points = ring.map(([a, b]) =>
      local(box, normal.clone().multiplyScalar(surface.offset).addScaledVector(u, a).addScaledVector(v, b)),
    );
    return points.some((from, i) =>
      enters(
        [from, points[(i + 1) % points.length]],
        high.map((half) => -half),
        high,
      ),
    );
  });
}

/** Returns a function that lists all that is wrong with the valid items of a layout. `groups` names the items that are on top of or under another. */
export function layoutJudge(
  room: Room,
): (items: PlacedItem[], groups?: { onTop: string[]; under: string[] }) => string[] {
  const { positions, indices, surfaceOfTriangle } = room.mesh;
  const triangles = Array.from(surfaceOfTriangle, (_, t) =>
    [0, 1, 2].map((k) => new Vector3().fromArray(positions, 3 * indices[3 * t + k])),
  );
  const index = new Flatbush(triangles.length);
  const extent = (points: Vector3[]): [number, number, number, number] => {
    const [xs, zs] = [points.map(({ x }) => x), points.map(({ z }) => z)];
    return [Math.min(...xs), Math.min(...zs), Math.max(...xs), Math.max(...zs)];
  };
  for (const triangle of triangles) index.add(...extent(triangle));
  index.finish();
  const doors = room.plan.openings
    .filter(({ kind }) => kind === 'door')
    .map(({ centre, normal, width, height }) => {
      const turn = new Quaternion().setFromAxisAngle(new Vector3(0, 1, 0), Math.atan2(normal[0], normal[2]));
      return solid('door', centre, turn.toArray(), [width, height, 2 * DOOR_SWING_M]);
    });
  const doorsJoin = doorJudge(room, doors);

  return (items, { onTop, under } = { onTop: [], under: [] }) => {
    const valid = items.flatMap((item) =>
      item.valid ? [{ on: item.on, ...solid(item.name, item.position, item.quaternion, item.size) }] : [],
    );
    const findings: string[] = [];
    valid.forEach((box, i) => {
      const { name, on } = box;
      const labels = {
        'against-wall': ['floor'],
        wall: [],
        desk: ['table', 'floor'],
        floor: ['floor'],
        horizontal: ['floor', 'table', 'other'],
      }[on] as string[];
      const level = room.surfaces.find((surface) => labels.includes(surface.label) && restsOn(box, 1, surface, 0.012));
      const walls = room.surfaces.filter(
        (surface) => on.endsWith('wall') && surface.label === 'wall' && restsOn(box, 2, surface, 0.13, on === 'wall'),
      );
      if (on !== 'wall' && !level && !onTop.includes(name)) findings.push(`${name} is outside its surface`);
      if (on.endsWith('wall') && walls.length === 0) findings.push(`${name} is not on a wall`);
      for (const other of valid.slice(0, i))
        if (!under.includes(name) && !under.includes(other.name) && collide(box, other))
          findings.push(`${name} overlaps ${other.name}`);
      if (doors.some((door) => collide(box, door))) findings.push(`${name} is in a doorway`);
      const high = box.half.toArray().map((half) => half - SLACK_M);
      const low = [-high[0], -high[1] + (level ? ROUGH_M : 0), -high[2] + (walls.length > 0 ? ROUGH_M : 0)];
      const isCut = index.search(...extent(SQUARE.map(([x, z]) => corner(box, x, 0, z)))).some((t) => {
        const surface = room.surfaces[surfaceOfTriangle[t]];
        return (
          !(surface && (surface === level || walls.includes(surface))) &&
          enters(
            triangles[t].map((point) => local(box, point)),
            low,
            high,
          )
        );
      });
      if (isCut) findings.push(`${name} overlaps the room`);
    });
    return doorsJoin(valid) ? findings : [...findings, 'a door is cut off'];
  };
}

/** Whether a slim person still gets from each door to most of where they could get before. */
function doorJudge(room: Room, doors: Solid[]): (boxes: Solid[]) => boolean {
  const STRIDE = 2 ** 15;
  const cells = new Map<number, Vector3>();
  for (const { outline, floorY } of doors.length > 0 ? room.plan.rooms : []) {
    const [xs, zs] = [0, 1].map((axis) => outline.flat().map((point) => point[axis] / STEP_M));
    for (let x = Math.ceil(Math.min(...xs)); x < Math.max(...xs); x++) {
      for (let z = Math.ceil(Math.min(...zs)); z < Math.max(...zs); z++) {
        const fits = SQUARE.every(([p, q]) =>
          isInside(outline, x * STEP_M + 0.7 * p * HALF_BODY_M, z * STEP_M + 0.7 * q * HALF_BODY_M),
        );
        if (fits) cells.set(x * STRIDE + z, new Vector3(x * STEP_M, floorY + 0.9, z * STEP_M));
      }
    }
  }
  const reachFrom = (starts: number[], shut: Set<number>): number => {
    const seen = new Set(starts.filter((key) => !shut.has(key)));
    for (const key of seen)
      for (const next of [key - 1, key + 1, key - STRIDE, key + STRIDE])
        if (cells.has(next) && !shut.has(next)) seen.add(next);
    return seen.size;
  };
  const isBeside = (box: Solid, point: Vector3, margin: number): boolean => {
    const { x, y, z } = local(box, point);
    return (
      Math.abs(y) < box.half.y + 0.75 &&
      Math.hypot(Math.max(0, Math.abs(x) - box.half.x), Math.max(0, Math.abs(z) - box.half.z)) <= margin
    );
  };
  const steps = doors.map((door) => [...cells].flatMap(([key, point]) => (isBeside(door, point, 0) ? [key] : [])));
  const before = steps.map((starts) => reachFrom(starts, new Set()));
  return (boxes) => {
    const shut = new Set<number>();
    for (const box of doors.length > 0 ? boxes : []) {
      const { x, z } = corner(box, 0, 0, 0).divideScalar(STEP_M).round();
      const reach = Math.ceil((Math.hypot(box.half.x, box.half.z) + HALF_BODY_M) / STEP_M) + 1;
      for (let dx = -reach; dx <= reach; dx++) {
        for (let dz = -reach; dz <= reach; dz++) {
          const key = (x + dx) * STRIDE + z + dz;
          const point = cells.get(key);
          if (point && isBeside(box, point, HALF_BODY_M)) shut.add(key);
        }
      }
    }
    return steps.every((starts, i) => 2 * reachFrom(starts, shut) >= before[i] - shut.size);
  };
}

// The simulator knows only upright boxes, so a room's mesh is rebuilt of those.

import { Color, SRGBColorSpace } from 'three';
import { cornersOf, triangleNormalInto } from '../shared/geometry/mesh.js';
import { boundsOf, clearance, signedArea } from '../shared/geometry/polygon.js';
import { DisjointSets } from '../shared/math/disjoint-sets.js';
import { groupBy, maxBy, median, sum } from '../shared/math/statistics.js';
import { addScaled, centroid, length, pointAt, UP, type Vec2, type Vec3 } from '../shared/math/vec3.js';
import type { Survey } from '../shared/planning/survey.js';
import { withoutIdleCorners } from '../shared/room/outlines.js';
import { distanceToBox, type UprightBox, worldToBox } from '../shared/room/tags.js';
import { shell } from '../simulator/scene/furniture.js';
import type { Material, RoomLayout, Solid } from '../simulator/scene/solids.js';

const STRAIGHT_M = 0.04;
const LOWEST_M = 0.1;
/** What hangs higher than this is a lamp or a beam, and units were planned clear of it more exactly than boxes can say. */
const HIGHEST_M = 2.3;
const BY_WALL_M = 0.12;
const TOP = { cosine: 0.99, minAreaM2: 0.002, minFill: 0.75 };
const COLUMN_M = 0.2;
const SAME_HEIGHT_M = 0.12;
/** The simulator's cost grows with their number. */
const MOST_BOXES = 150;
const DARKEST = 0.2;

/** The walls, floor and furniture of a survey's space, with the floor at y = 0. */
export function solidsOf(survey: Survey): Pick<RoomLayout, 'footprint' | 'height' | 'solids'> {
  const { outline, floorY, ceilingY } = survey.space;
  const height = ceilingY - floorY;
  const rings = outline
    .map((ring) => withoutIdleCorners(ring, STRAIGHT_M))
    .filter((ring) => ring.length >= 3)
    .sort((a, b) => Math.abs(signedArea(b)) - Math.abs(signedArea(a)))
    .map((ring, i) => (signedArea(ring) > 0 === (i === 0) ? ring : ring.toReversed()));
  const pillars = rings.slice(1).flatMap((ring) => shell(ring, height).filter(({ role }) => role === 'wall'));
  const triangles = furnitureTriangles(survey);
  const boxes = boxesUnderTops(survey, triangles);
  const furniture = [...boxes, ...columnsOver(survey, triangles, boxes)]
    .sort((a, b) => b.size[0] * b.size[2] - a.size[0] * a.size[2])
    .slice(0, MOST_BOXES)
    .map((solid) => ({ ...solid, centre: addScaled(solid.centre, UP, -floorY) }));
  return { footprint: rings[0], height, solids: [...shell(rings[0], height), ...pillars, ...furniture] };
}

function furnitureTriangles({ room: { mesh, surfaces }, space }: Survey): number[] {
  return [...mesh.surfaceOfTriangle.keys()].filter((triangle) => {
    if (['floor', 'wall', 'ceiling'].includes(surfaces[mesh.surfaceOfTriangle[triangle]]?.label)) return false;
    const [x, y, z] = centroid(cornersOf(mesh, triangle));
    return y - space.floorY > LOWEST_M && y - space.floorY < HIGHEST_M && clearance(space.outline, [x, z]) > 0;
  });
}

function materialOf({ room: { mesh } }: Survey, triangle: number): Material {
  const [red, green, blue] = pointAt(mesh.colors, mesh.indices[3 * triangle]).map((value) => value / 255);
  const albedo = new Color().setRGB(red, green, blue, SRGBColorSpace).toArray();
  return { albedo: albedo.map((share) => Math.max(DARKEST, share)) as Vec3, infrared: 0.6 };
}

/** A box under each level top that is nearly a rectangle, down to its underside or to what it stands on. */
function boxesUnderTops(survey: Survey, triangles: number[]): Solid[] {
  const { mesh, surfaces } = survey.room;
  const normal: Vec3 = [0, 0, 0];
  const areaOf = (triangle: number): number => {
    triangleNormalInto(mesh, triangle, normal);
    return length(normal) / 2;
  };
  const level = triangles.filter((triangle) => 2 * areaOf(triangle) * TOP.cosine < normal[1]);
  const sets = new DisjointSets(mesh.positions.length / 3);
  for (const triangle of level)
    for (const corner of [1, 2]) sets.join(mesh.indices[3 * triangle + corner], mesh.indices[3 * triangle]);
  return [...groupBy(level, (triangle) => sets.rootOf(mesh.indices[3 * triangle])).values()].flatMap((top): Solid[] => {
    const areaM2 = sum(top.map(areaOf));
    if (areaM2 < TOP.minAreaM2) return [];
    const corners = top.flatMap((triangle) => cornersOf(mesh, triangle));
    const { centre, size, yaw } = rectangleAround(corners);
    if (areaM2 < TOP.minFill * size[0] * size[2]) return [];
    const y = median(corners.map((corner) => corner[1]));
    const drop = y - survey.space.floorY;
    const depth = 0.005 + (survey.cast([centre[0], y - 0.005, centre[2]], [0, -1, 0], drop)?.distance ?? drop);
    const role = surfaces[mesh.surfaceOfTriangle[top[0]]]?.label ?? 'other';
    const material = materialOf(survey, top[0]);
    return [
      {
        shape: 'box',
        centre: [centre[0], y - depth / 2, centre[2]],
        size: [size[0], depth, size[2]],
        yaw,
        material,
        role,
      },
    ];
  });
}

/** The smallest level one, to a degree. */
function rectangleAround(corners: Vec3[]): UprightBox {
  const tried = Array.from({ length: 90 }, (_, degrees): UprightBox => {
    const yaw = (degrees * Math.PI) / 180;
    const turned = corners.map((corner) => worldToBox({ centre: [0, 0, 0], yaw }, corner));
    const { min, max } = boundsOf([turned.map(([x, , z]): Vec2 => [x, z])]);
    const centre = worldToBox({ centre: [0, 0, 0], yaw: -yaw }, [(min[0] + max[0]) / 2, 0, (min[1] + max[1]) / 2]);
    return { centre, size: [max[0] - min[0], 0, max[1] - min[1]], yaw };
  });
  return maxBy(tried, ({ size }) => -size[0] * size[2]) as UprightBox;
}

/** Whatever the boxes leave over, as rows of columns. */
function columnsOver(survey: Survey, triangles: number[], boxes: Solid[]): Solid[] {
  const { room, space } = survey;
  const left = triangles
    .map((triangle) => ({ triangle, point: centroid(cornersOf(room.mesh, triangle)) }))
    .filter(
      ({ point }) =>
        clearance(space.outline, [point[0], point[2]]) > BY_WALL_M &&
        boxes.every((box) => distanceToBox(box, point) > COLUMN_M / 2),
    );
  const cellOf = ({ point }: (typeof left)[number]): Vec2 => [
    Math.round(point[0] / COLUMN_M),
    Math.round(point[2] / COLUMN_M),
  ];
  const columns = [...groupBy(left, (each) => String(cellOf(each))).values()]
    .map((members) => {
      const heights = members.map(({ point }) => point[1]).sort((a, b) => a - b);
      const low = heights[0] - space.floorY < 1 ? space.floorY : heights[0] - LOWEST_M;
      return {
        cell: cellOf(members[0]),
        count: 1,
        low,
        high: heights[heights.length - 1],
        triangle: members[0].triangle,
      };
    })
    .sort((a, b) => a.cell[1] - b.cell[1] || a.cell[0] - b.cell[0]);
  const rows: typeof columns = [];
  for (const column of columns) {
    const row = rows.at(-1);
    const isNext = row?.cell[1] === column.cell[1] && row.cell[0] + row.count === column.cell[0];
    if (isNext && Math.abs(row.high - column.high) + Math.abs(row.low - column.low) < SAME_HEIGHT_M) row.count++;
    else rows.push(column);
  }
  return rows.map(({ cell, count, low, high, triangle }) => ({
    shape: 'box',
    centre: [(cell[0] + (count - 1) / 2) * COLUMN_M, (low + high) / 2, cell[1] * COLUMN_M],
    size: [count * COLUMN_M, high - low, COLUMN_M],
    yaw: 0,
    material: materialOf(survey, triangle),
    role: 'other',
  }));
}

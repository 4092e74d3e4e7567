import type { PointCloud } from '../../shared/geometry/depth-image.js';
import { facing, fitPlane, type Plane } from '../../shared/geometry/plane.js';
import { boundsOf, clearance, type Outline, signedArea } from '../../shared/geometry/polygon.js';
import { radians, sum } from '../../shared/math/statistics.js';
import { addScaled, cross, normalize, pointAt, UP, type Vec2, type Vec3 } from '../../shared/math/vec3.js';
import {
  type Orientation,
  type Surface,
  type SurfaceLabel,
  surfaceToWorld,
  worldToSurface,
} from '../../shared/room/room.js';
import { VOXEL_M } from './fusion.js';
import { traceRegions } from './opencv.js';
import { type FoundPlane, findPlanes } from './planes.js';

export interface SurfaceWithPoints {
  surface: Surface;
  members: number[];
}

const MIN_AREA_M2 = 0.06;
const LEVEL_SINE = Math.sin(radians(10));
const FLOOR_BAND_M = 0.06;
const MIN_WALL = { areaM2: 1, height: 0.8, top: 1.2 };
const SEAT_HEIGHT_M = { min: 0.3, max: 0.55 };
const MAX_TABLE_HEIGHT_M = 1.2;
const MIN_CEILING_HEIGHT_M = 1.9;

/** The labelled flat surfaces among points that are one voxel apart, in a world with its floor at y = 0. */
export function findSurfaces(cloud: PointCloud): SurfaceWithPoints[] {
  const found = findPlanes(cloud, MIN_AREA_M2 / VOXEL_M ** 2).flatMap((plane) => surfacesOn(plane, cloud));
  found.sort((a, b) => b.surface.areaM2 - a.surface.areaM2);
  const counts = new Map<SurfaceLabel, number>();
  for (const { surface } of found) {
    counts.set(surface.label, (counts.get(surface.label) ?? 0) + 1);
    surface.id = `${surface.label}-${counts.get(surface.label)}`;
  }
  return found;
}

/** A wall or a floor is one surface however furniture cuts it up. Other planes fall into their connected pieces. */
function surfacesOn(plane: FoundPlane, cloud: PointCloud): SurfaceWithPoints[] {
  const frame = frameOf(plane);
  const uvs = plane.members.map((i) => worldToSurface(frame, pointAt(cloud.points, i)));
  const pieces = trace(uvs).filter((piece) => areaOf(piece) >= MIN_AREA_M2);
  const isShell = pieces.some((piece) =>
    ['floor', 'wall', 'ceiling'].includes(labelOf(plane.normal, plane.centre[1], piece, areaOf(piece))),
  );
  return (isShell ? [pieces] : pieces.map((piece) => [piece])).flatMap((group) => {
    const outline = group.flat();
    const members = plane.members.filter((_, k) => clearance(outline, uvs[k]) > -2 * VOXEL_M);
    const fitted = fitPlane(cloud.points, members);
    if (!fitted) return [];
    const { normal, offset, uAxis } = frameOf(facing(fitted, plane.normal));
    const areaM2 = sum(group.map(areaOf));
    const label = labelOf(normal, fitted.centre[1], outline, areaM2);
    const own = { normal, offset, uAxis };
    const reframed = outline.map((ring) => ring.map((uv) => worldToSurface(own, surfaceToWorld(frame, uv))));
    return [
      { surface: { id: '', label, orientation: orientationOf(normal), ...own, areaM2, outline: reframed }, members },
    ];
  });
}

function frameOf({ normal, offset }: Plane): Plane & { uAxis: Vec3 } {
  const uAxis = normalize(
    orientationOf(normal) === 'horizontal' ? addScaled([1, 0, 0], normal, -normal[0]) : cross(UP, normal),
  );
  return { normal, offset, uAxis };
}

function trace(uvs: Vec2[]): Outline[] {
  const MARGIN_CELLS = 3;
  const { min, max } = boundsOf([uvs]);
  const origin = min.map((value) => value - MARGIN_CELLS * VOXEL_M);
  const [width, height] = max.map((value, axis) => Math.ceil((value - origin[axis]) / VOXEL_M) + MARGIN_CELLS);
  const cells = new Uint8Array(width * height);
  for (const [u, v] of uvs)
    cells[Math.round((v - origin[1]) / VOXEL_M) * width + Math.round((u - origin[0]) / VOXEL_M)] = 1;
  return traceRegions({ width, height, cells }, 3, 1).map((region) =>
    region.map((ring) => ring.map(([x, y]): Vec2 => [origin[0] + x * VOXEL_M, origin[1] + y * VOXEL_M])),
  );
}

function areaOf([outer, ...holes]: Outline): number {
  return Math.abs(signedArea(outer)) - sum(holes.map((hole) => Math.abs(signedArea(hole))));
}

function orientationOf(normal: Vec3): Orientation {
  if (Math.abs(normal[1]) < LEVEL_SINE) return 'vertical';
  return Math.hypot(normal[0], normal[2]) < LEVEL_SINE ? 'horizontal' : 'other';
}

function labelOf(normal: Vec3, height: number, outline: Outline, areaM2: number): SurfaceLabel {
  const orientation = orientationOf(normal);
  if (orientation === 'vertical') {
    const { min, max } = boundsOf(outline);
    return areaM2 >= MIN_WALL.areaM2 && max[1] - min[1] >= MIN_WALL.height && max[1] >= MIN_WALL.top ? 'wall' : 'other';
  }
  if (orientation === 'other') return 'other';
  if (normal[1] < 0) return height >= MIN_CEILING_HEIGHT_M ? 'ceiling' : 'other';
  if (Math.abs(height) < FLOOR_BAND_M) return 'floor';
  if (height < SEAT_HEIGHT_M.min || height > MAX_TABLE_HEIGHT_M) return 'other';
  return height < SEAT_HEIGHT_M.max ? 'seat' : 'table';
}

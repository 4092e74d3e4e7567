import { heightAbove } from '../../../shared/geometry/plane.js';
import { boundsOf, clearance, type Outline, signedArea } from '../../../shared/geometry/polygon.js';
import { Raster } from '../../../shared/geometry/raster.js';
import { sum } from '../../../shared/math/statistics.js';
import { UP, type Vec3 } from '../../../shared/math/vec3.js';
import { areaOfPiece } from '../../../shared/room/outlines.js';
import { type Surface, type SurfaceLabel, worldToSurface } from '../../../shared/room/room.js';
import { frameOf, middleOf, orientationOf } from '../../../shared/room/surface-frame.js';
import { along, areaWhere, FlatView, isWithin } from '../fusion/flat-view.js';
import type { EvenCloud } from '../fusion/surfels.js';
import { traceRegions } from './opencv.js';
import type { FoundPlane } from './planes.js';
import { refined } from './refit.js';
import { reliefOn } from './relief.js';
import { findShell, type Levels } from './shell.js';

export const MIN_SURFACE_M2 = 0.06;
/** Smaller holes are drop-outs, sockets or picture frames. On a level surface they may be things that stand on it. */
const MIN_HOLE_M2 = { wall: 0.15, other: 0.012 };
const ROUGH = { thicknessM: 0.003, minAreaM2: 0.16 };
const MIN_GUIDING_WALL_M2 = 3;
const TRIM_M = 0.04;
const SEAT_HEIGHT_M = { min: 0.28, max: 0.58 };
const MAX_TABLE_HEIGHT_M = 1.2;
const MIN_TOP = { width: 0.26, areaM2: 0.1 };
const MIN_BED_M2 = 1.5;
const MAX_CUSHION_M = 0.2;
const MAX_STOOL_M2 = 0.3;
const MIN_BENCH_ASPECT = 3.2;

/** The labelled, outlined surfaces on a cloud's planes, the largest first and as yet without ids. +Y must be up. */
export function findSurfaces(
  cloud: EvenCloud,
  planes: FoundPlane[],
  floorY: number,
): { surfaces: Surface[]; levels: Levels } {
  const { shell, rest, levels } = findShell(cloud, planes, floorY);
  const isTaken = new Uint8Array(cloud.points.length / 3);
  const isShell = new Uint8Array(isTaken.length);
  for (const { members } of [...shell, ...rest]) for (const point of members) isTaken[point] = 1;
  for (const { members } of shell) for (const point of members) isShell[point] = 1;
  const up = shell.find(({ label }) => label === 'floor')?.normal ?? UP;
  const walls = shell
    .filter(({ label, areaM2 }) => label === 'wall' && areaM2 > MIN_GUIDING_WALL_M2)
    .map(({ normal }) => normal);
  const reliefs = shell.map((plane) => (plane.label === 'wall' ? reliefOn(plane, rest, cloud.points, floorY) : []));
  const absorbed = new Set(reliefs.flat());
  const surfaces = [
    ...shell.map((plane, i) => {
      const members = plane.members.concat(...reliefs[i].map((relief) => relief.members));
      return outlined(cloud, withTrim(cloud, { ...refined(cloud, plane, up, walls), members }, isTaken), plane.label);
    }),
    ...rest
      .filter((plane) => !absorbed.has(plane) && isDistinct(plane))
      .map((plane) => {
        const surface = outlined(cloud, refined(cloud, plane, up, walls), 'other');
        return { ...surface, label: furnitureLabel(cloud, surface, plane.centre[1] - floorY, isShell) };
      }),
  ];
  for (const surface of surfaces)
    if (surface.label === 'table' && surfaces.some((seat) => isCushionOn(seat, surface))) surface.label = 'other';
  return {
    surfaces: surfaces.filter(({ areaM2 }) => areaM2 >= MIN_SURFACE_M2).sort((a, b) => b.areaM2 - a.areaM2),
    levels,
  };
}

function isCushionOn(seat: Surface, top: Surface): boolean {
  if (seat.label !== 'seat' || seat.areaM2 < 2 * top.areaM2) return false;
  const middle = middleOf(top);
  const rise = heightAbove(seat, middle);
  return rise > 0 && rise < MAX_CUSHION_M && isWithin(boundsOf(seat.outline), ...worldToSurface(seat, middle));
}

/** Any curved or crumpled thing has small patches that are roughly flat. */
function isDistinct({ areaM2, thickness }: FoundPlane): boolean {
  return areaM2 >= (thickness < ROUGH.thicknessM ? MIN_SURFACE_M2 : ROUGH.minAreaM2);
}

/** Adds the stray points that lie close on a plane: the edges of posters, skirting and rugs. */
function withTrim({ points, normals }: EvenCloud, plane: FoundPlane, isTaken: Uint8Array): FoundPlane {
  const view = new FlatView(frameOf(plane), points);
  const bounds = view.boundsOf(plane.members);
  const members = plane.members.slice();
  for (let point = 0; point < isTaken.length; point++) {
    if (isTaken[point] || Math.abs(view.height(point)) > TRIM_M || along(plane.normal, normals, point) < 0.2) continue;
    if (isWithin(bounds, view.u(point), view.v(point), TRIM_M)) members.push(point);
  }
  return { ...plane, members };
}

function outlined({ points, spacing }: EvenCloud, plane: FoundPlane, label: SurfaceLabel): Surface {
  const orientation = orientationOf(plane.normal);
  const frame = frameOf(plane, orientation === 'horizontal' ? principalAxis(points, plane.members) : undefined);
  const view = new FlatView(frame, points);
  const raster = new Raster(view.boundsOf(plane.members), spacing, 4);
  for (const point of plane.members) raster.mark(view.u(point), view.v(point));
  const minHoleM2 = MIN_HOLE_M2[label === 'wall' || label === 'ceiling' ? 'wall' : 'other'];
  const pieces = traceRegions(raster, 3, 0.8)
    .map(([outer, ...holes]): Outline => [outer, ...holes.filter((hole) => Math.abs(signedArea(hole)) >= minHoleM2)])
    .filter((piece) => areaOfPiece(piece) >= MIN_SURFACE_M2 / 2);
  return { id: '', label, orientation, ...frame, areaM2: sum(pieces.map(areaOfPiece)), outline: pieces.flat() };
}

/** The long side of the smallest level rectangle around the points. Unlike their covariance, it suits squares and L shapes too. */
function principalAxis(points: Float32Array, members: number[]): Vec3 {
  const stride = Math.ceil(members.length / 3000);
  const some = members.filter((_, i) => i % stride === 0);
  const measure = (angle: number): { angle: number; areaM2: number } => {
    const frame = frameOf({ normal: [0, 1, 0], offset: 0 }, [Math.cos(angle), 0, Math.sin(angle)]);
    const { min, max } = new FlatView(frame, points).boundsOf(some);
    const [length, width] = [max[0] - min[0], max[1] - min[1]];
    return { angle: length >= width ? angle : angle - Math.PI / 2, areaM2: length * width };
  };
  let best = measure(0);
  for (const step of [Math.PI / 24, Math.PI / 288]) {
    const around = best.angle;
    for (let k = -6; k <= 6; k++) {
      const tried = measure(around + k * step);
      if (tried.areaM2 < best.areaM2) best = tried;
    }
  }
  const sign = Math.cos(best.angle + 0.1) < 0 ? -1 : 1;
  return [sign * Math.cos(best.angle), 0, sign * Math.sin(best.angle)];
}

/** A coffee table is as low as a seat, but has no backrest, and not the shape of a stool, a bench or a bed. */
function furnitureLabel(cloud: EvenCloud, surface: Surface, height: number, isShell: Uint8Array): SurfaceLabel {
  const { orientation, normal, outline, areaM2 } = surface;
  const bounds = boundsOf(outline);
  const isTop = orientation === 'horizontal' && normal[1] > 0 && areaM2 >= MIN_TOP.areaM2;
  if (!isTop || bounds.max[1] - bounds.min[1] < MIN_TOP.width) return 'other';
  if (height < SEAT_HEIGHT_M.min || height > MAX_TABLE_HEIGHT_M) return 'other';
  if (height > SEAT_HEIGHT_M.max) return 'table';
  const view = new FlatView(surface, cloud.points);
  const besideRim = (low: number, high: number, reach: number): number =>
    areaWhere(cloud, (point) => {
      if (isShell[point] || view.height(point) < low || view.height(point) > high) return false;
      const [u, v] = [view.u(point), view.v(point)];
      const inside = isWithin(bounds, u, v, reach) ? clearance(outline, [u, v]) : -reach;
      return inside > -reach && inside < 0.04;
    });
  const side = Math.sqrt(areaM2);
  const hasBackrest = besideRim(0.1, 0.35, 0.2) > 0.15 * side;
  const isStool = areaM2 < MAX_STOOL_M2 && besideRim(-0.22, -0.1, 0.06) > 0.08 * side;
  const isBench = bounds.max[0] - bounds.min[0] > MIN_BENCH_ASPECT * (bounds.max[1] - bounds.min[1]);
  return hasBackrest || isStool || isBench || areaM2 >= MIN_BED_M2 ? 'seat' : 'table';
}

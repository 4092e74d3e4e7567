import type { Scan } from '../../shared/devices/scan.js';
import { heightAbove } from '../../shared/geometry/plane.js';
import { clearance } from '../../shared/geometry/polygon.js';
import { degrees } from '../../shared/math/scalar.js';
import { centroid, dot, type Vec3 } from '../../shared/math/vec3.js';
import { type Room, worldToSurface } from '../../shared/room/room.js';
import type { Installation } from '../../simulator/optics/true-devices.js';
import { sensedPoints } from '../../simulator/truth.js';
import { scanOffline } from './simulated-capture.js';

const CELL_M = 0.025;
const MIN_AREA_M2 = 0.25;

export interface TrueSurface {
  label: string;
  normal: Vec3;
  points: Vec3[];
}

export async function scanAll(installation: Installation): Promise<Map<string, Scan>> {
  const scans = new Map<string, Scan>();
  for (const [unit, { name }] of installation.units.entries())
    scans.set(name, (await scanOffline(installation, unit)).scan);
  return scans;
}

/** The flat faces of which the sensors really see more than a quarter of a square metre. */
export function seenSurfaces(installation: Installation): TrueSurface[] {
  const faces = new Map<string, Omit<TrueSurface, 'points'> & { cells: Map<string, Vec3> }>();
  for (const unit of installation.units.keys()) {
    for (const { point, normal, solid } of sensedPoints(installation, unit, 2)) {
      const isTop = normal[1] > 0.5;
      if (solid.shape !== 'box' && !isTop) continue;
      const key = `${installation.room.solids.indexOf(solid)} ${normal.map((value) => Math.round(4 * value))}`;
      const label = isTop || solid.role === 'wall' || solid.role === 'ceiling' ? solid.role : 'other';
      const face = faces.get(key) ?? { label, normal, cells: new Map() };
      faces.set(key, face);
      const across =
        isTop || normal[1] < -0.5 ? [point[0], point[2]] : [point[0] * normal[2] - point[2] * normal[0], point[1]];
      face.cells.set(String(across.map((value) => Math.floor(value / CELL_M))), point);
    }
  }
  return [...faces.values()]
    .filter(({ cells }) => cells.size * CELL_M ** 2 > MIN_AREA_M2)
    .map(({ label, normal, cells }) => ({ label, normal, points: [...cells.values()] }));
}

/** The room's surfaces that cover a tenth or more of a true one, with their errors. */
export function matchesOf(
  room: Room,
  { normal, points }: TrueSurface,
): { label: string; degrees: number; mm: number }[] {
  const middle = centroid(points);
  const some = points.filter((_, i) => i % Math.ceil(points.length / 200) === 0);
  return room.surfaces
    .filter((surface) => dot(surface.normal, normal) > 0.95 && Math.abs(heightAbove(surface, middle)) < 0.05)
    .filter(
      (surface) =>
        10 * some.filter((point) => clearance(surface.outline, worldToSurface(surface, point)) > 0).length >=
        some.length,
    )
    .map((surface) => ({
      label: surface.label,
      degrees: degrees(Math.acos(Math.min(1, dot(surface.normal, normal)))),
      mm: 1000 * Math.abs(heightAbove(surface, middle)),
    }));
}

import type { Vector } from '../vectors.js';

export interface Material {
  /** Linear red, green and blue reflectance. */
  albedo: Vector;
  /** Reflectance in the sensor's infrared. Below about 0.06, depth drops out. */
  infrared: number;
  /** Gloss sends the sensor's light away, except head-on, where it glints. */
  glossy?: boolean;
}

/** What a person would call the solid's top or, for a wall, its face. */
export type Role = 'floor' | 'wall' | 'ceiling' | 'table' | 'seat' | 'other';

/** An upright box or cylinder, turned about Y by `yaw`. */
export interface Solid {
  shape: 'box' | 'cylinder';
  centre: Vector;
  size: Vector;
  yaw: number;
  material: Material;
  role: Role;
}

/** Where a unit hangs and how it is aimed. */
export interface Mount {
  position: Vector;
  yaw: number;
  pitch: number;
  /** Without it, the sensor looks at the middle of the usual projector's picture. */
  sensorPitch?: number;
}

export interface RoomLayout {
  name: string;
  /** The floor's corners (x, z). */
  footprint: [number, number][];
  height: number;
  solids: Solid[];
  mounts: Mount[];
  /** The model of projector, in pixels, if it is not the usual short-throw one. */
  projector?: { width: number; height: number; focal: number; centreY: number };
}

export interface RayHit {
  /** In lengths of the ray's direction. */
  distance: number;
  nx: number;
  ny: number;
  nz: number;
}

/** Intersects one solid with many rays from one origin, which must be outside it. */
export class SolidProbe {
  private readonly cos: number;
  private readonly sin: number;
  private readonly x: number;
  private readonly y: number;
  private readonly z: number;
  private readonly halfX: number;
  private readonly halfY: number;
  private readonly halfZ: number;
  private readonly isBox: boolean;

  constructor({ shape, centre, size, yaw }: Solid, origin: Vector) {
    this.cos = Math.cos(yaw);
    this.sin = Math.sin(yaw);
    this.x = this.cos * (origin[0] - centre[0]) - this.sin * (origin[2] - centre[2]);
    this.y = origin[1] - centre[1];
    this.z = this.sin * (origin[0] - centre[0]) + this.cos * (origin[2] - centre[2]);
    this.halfX = size[0] / 2;
    this.halfY = size[1] / 2;
    this.halfZ = size[2] / 2;
    this.isBox = shape === 'box';
  }

  /** Overwrites `hit` and returns true if the ray meets the solid before `hit.distance`. */
  cast(roomX: number, dy: number, roomZ: number, hit: RayHit): boolean {
    const { cos, sin, x, y, z, halfX, halfY, halfZ } = this;
    const dx = cos * roomX - sin * roomZ;
    const dz = sin * roomX + cos * roomZ;
    const signY = dy < 0 ? -1 : 1;
    let enter = (-signY * halfY - y) / (dy || 1e-12);
    let leave = (signY * halfY - y) / (dy || 1e-12);
    let nx = 0;
    let nz = 0;
    if (this.isBox) {
      const signX = dx < 0 ? -1 : 1;
      const signZ = dz < 0 ? -1 : 1;
      const perX = 1 / (dx || 1e-12);
      const perZ = 1 / (dz || 1e-12);
      const enterX = (-signX * halfX - x) * perX;
      const enterZ = (-signZ * halfZ - z) * perZ;
      leave = Math.min(leave, (signX * halfX - x) * perX, (signZ * halfZ - z) * perZ);
      if (enterX > enter && enterX >= enterZ) {
        enter = enterX;
        nx = -signX;
      } else if (enterZ > enter) {
        enter = enterZ;
        nz = -signZ;
      }
    } else {
      const speed2 = dx * dx + dz * dz || 1e-24;
      const closest = -(x * dx + z * dz) / speed2;
      const halfChord = Math.sqrt(closest * closest - (x * x + z * z - halfX * halfX) / speed2);
      if (Number.isNaN(halfChord)) return false;
      leave = Math.min(leave, closest + halfChord);
      if (closest - halfChord > enter) {
        enter = closest - halfChord;
        nx = (x + enter * dx) / halfX;
        nz = (z + enter * dz) / halfX;
      }
    }
    if (enter > leave || enter <= 0 || enter >= hit.distance) return false;
    hit.distance = enter;
    hit.nx = cos * nx + sin * nz;
    hit.ny = nx === 0 && nz === 0 ? -signY : 0;
    hit.nz = cos * nz - sin * nx;
    return true;
  }
}

export interface SurfaceHit {
  point: Vector;
  normal: Vector;
  distance: number;
  solid: Solid;
}

export function castRay(solids: Solid[], origin: Vector, [dx, dy, dz]: Vector): SurfaceHit | null {
  const hit: RayHit = { distance: Number.POSITIVE_INFINITY, nx: 0, ny: 0, nz: 0 };
  let nearest: Solid | null = null;
  for (const solid of solids) if (new SolidProbe(solid, origin).cast(dx, dy, dz, hit)) nearest = solid;
  const { distance } = hit;
  const point: Vector = [origin[0] + distance * dx, origin[1] + distance * dy, origin[2] + distance * dz];
  return nearest && { point, normal: [hit.nx, hit.ny, hit.nz], distance, solid: nearest };
}

export function cornersOf({ centre, size, yaw }: Solid): Vector[] {
  return [0, 1, 2, 3, 4, 5, 6, 7].map((corner) => {
    const [x, y, z] = size.map((extent, axis) => extent * (((corner >> axis) & 1) - 0.5));
    return [
      centre[0] + Math.cos(yaw) * x + Math.sin(yaw) * z,
      centre[1] + y,
      centre[2] + Math.cos(yaw) * z - Math.sin(yaw) * x,
    ];
  });
}

/** How far a point is from a solid; 0 inside it. */
export function gapTo({ shape, centre, size, yaw }: Solid, point: Vector): number {
  const dx = point[0] - centre[0];
  const dz = point[2] - centre[2];
  const beyond = (position: number, extent: number): number => Math.max(0, Math.abs(position) - extent / 2);
  const level =
    shape === 'cylinder'
      ? beyond(Math.sqrt(dx * dx + dz * dz), size[0]) ** 2
      : beyond(Math.cos(yaw) * dx - Math.sin(yaw) * dz, size[0]) ** 2 +
        beyond(Math.sin(yaw) * dx + Math.cos(yaw) * dz, size[2]) ** 2;
  return Math.sqrt(level + beyond(point[1] - centre[1], size[1]) ** 2);
}

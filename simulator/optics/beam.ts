import type { Pattern } from '../../shared/devices/projector.js';
import { type RayHit, type Solid, SolidProbe } from '../scene/solids.js';
import { inner, minus, norm, type Vector } from '../vectors.js';
import { Imager } from './optics.js';
import { NOTHING, Sight } from './sight.js';
import type { TrueProjector } from './true-devices.js';

const REFERENCE_DISTANCE_M = 3;
/** Shadows are cast at this share of the projector's resolution. */
const SHADOW_SCALE = 0.5;
const PATCH_COLUMNS = 8;
const PATCH_ROWS = 4;

/** Light that a patch of the picture sends on from where it lands. */
export interface Patch {
  point: Vector;
  normal: Vector;
  /** Reflected flux at full white. */
  flux: number;
}

/** Where a projector's light goes in the still room. */
export class Beam {
  /** The pixel that lights the point last given to `strengthAt`. */
  readonly imager: Imager;
  readonly patches: Patch[];
  private readonly shadows: Sight;
  private readonly probes: SolidProbe[];
  private readonly hit: RayHit = { distance: 0, nx: 0, ny: 0, nz: 0 };

  constructor(
    readonly projector: TrueProjector,
    solids: Solid[],
  ) {
    const { optics } = projector;
    this.imager = new Imager(optics);
    this.probes = solids.map((solid) => new SolidProbe(solid, optics.stance.origin));
    const shrink = (centre: number): number => (centre + 0.5) * SHADOW_SCALE - 0.5;
    const size = { width: Math.ceil(optics.width * SHADOW_SCALE), height: Math.ceil(optics.height * SHADOW_SCALE) };
    const focal = { focalX: optics.focalX * SHADOW_SCALE, focalY: optics.focalY * SHADOW_SCALE };
    this.shadows = new Sight(
      { ...optics, ...size, ...focal, centreX: shrink(optics.centreX), centreY: shrink(optics.centreY) },
      solids,
    );

    const patchArea =
      ((optics.width * optics.height) / Math.abs(optics.focalX * optics.focalY) / (PATCH_COLUMNS * PATCH_ROWS)) *
      REFERENCE_DISTANCE_M ** 2;
    this.patches = Array.from({ length: PATCH_COLUMNS * PATCH_ROWS }, (_, patch) => {
      const column = Math.floor((((patch % PATCH_COLUMNS) + 0.5) / PATCH_COLUMNS) * size.width);
      const pixel =
        Math.floor(((Math.floor(patch / PATCH_COLUMNS) + 0.5) / PATCH_ROWS) * size.height) * size.width + column;
      const albedo = this.shadows.solids[pixel] === NOTHING ? 0 : solids[this.shadows.solids[pixel]].material.albedo[1];
      return { point: this.shadows.pointAt(pixel), normal: this.shadows.normalAt(pixel), flux: albedo * patchArea };
    });
  }

  /** The light at full white on what one pixel of `sight` sees, relative to a wall 3 m away. 0 in shadow. */
  strengthAt({ optics, rays, depths, normals, solids }: Sight, pixel: number): number {
    const { imager } = this;
    const { origin, right, down, forward } = this.projector.optics.stance;
    const from = optics.stance.origin;
    const x = from[0] + depths[pixel] * rays[3 * pixel] - origin[0];
    const y = from[1] + depths[pixel] * rays[3 * pixel + 1] - origin[1];
    const z = from[2] + depths[pixel] * rays[3 * pixel + 2] - origin[2];
    const facing = -(x * normals[3 * pixel] + y * normals[3 * pixel + 1] + z * normals[3 * pixel + 2]);
    const ahead = x * forward[0] + y * forward[1] + z * forward[2];
    if (facing <= 0 || ahead <= 0) return 0;
    if (
      !imager.toPixel(x * right[0] + y * right[1] + z * right[2], x * down[0] + y * down[1] + z * down[2], ahead) ||
      !imager.isInImage
    )
      return 0;
    return this.isShadowed(solids[pixel], x, y, z) ? 0 : (REFERENCE_DISTANCE_M ** 2 * facing) / (ahead * ahead * ahead);
  }

  /** Solids are convex, so only another one can shade a point that faces the lens. The map says which might. */
  private isShadowed(own: number, x: number, y: number, z: number): boolean {
    const { imager, hit } = this;
    const { solids, optics } = this.shadows;
    const column = Math.min(optics.width - 2, Math.max(0, Math.floor((imager.x + 0.5) * SHADOW_SCALE - 0.5)));
    const row = Math.min(optics.height - 2, Math.max(0, Math.floor((imager.y + 0.5) * SHADOW_SCALE - 0.5)));
    hit.distance = 0.9999;
    for (let corner = 0; corner < 4; corner++) {
      const other = solids[(row + (corner >> 1)) * optics.width + column + (corner & 1)];
      if (other !== own && other !== NOTHING && this.probes[other].cast(x, y, z, hit)) return true;
    }
    return false;
  }

  /** How much of each patch is lit, for one layer of a pattern. */
  patchShares({ columns, rows }: Pattern[number]): number[] {
    const shares = (mask: Uint8Array, parts: number): number[] =>
      Array.from({ length: parts }, (_, part) => {
        const slice = mask.subarray(
          Math.round((part * mask.length) / parts),
          Math.round(((part + 1) * mask.length) / parts),
        );
        return slice.reduce((total, set) => total + set, 0) / slice.length;
      });
    const across = shares(columns, PATCH_COLUMNS);
    return shares(rows, PATCH_ROWS).flatMap((rowShare) => across.map((columnShare) => rowShare * columnShare));
  }
}

/** The light that a fully lit patch bounces onto a point, ignoring what stands between them. */
export function bounceOnto({ point: from, normal: sending, flux }: Patch, point: Vector, normal: Vector): number {
  const path = minus(point, from);
  const length = norm(path) || 1;
  const cosines = Math.max(0, inner(path, sending) / length) * Math.max(0, -inner(path, normal) / length);
  const PATCH_AREA_M2 = 0.3;
  return (flux * cosines) / (Math.PI * length * length + PATCH_AREA_M2);
}

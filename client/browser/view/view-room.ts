import { Box3, Vector3 } from 'three';
import { clearance } from '../../../shared/geometry/polygon.js';
import { Solids } from '../../../shared/mapping/solids.js';
import { patchAround, samplerOf } from '../../../shared/mapping/surface-sampler.js';
import type { Random } from '../../../shared/math/random.js';
import { fromColumns, type Quaternion, toQuaternion } from '../../../shared/math/rotation.js';
import { normalize, scale, UP, type Vec3 } from '../../../shared/math/vec3.js';
import { floorYOf } from '../../../shared/room/floor-map.js';
import { type NamedPoint, pointsOf } from '../../../shared/room/points.js';
import { type Opening, type Room, type Surface, surfaceToWorld, vAxisOf } from '../../../shared/room/room.js';
import { middleOf } from '../../../shared/room/surface-frame.js';
import { surfaceUnder } from '../../../shared/room/surface-under.js';
import { tagsOn } from '../../../shared/room/tags.js';

const SAMPLING_TRIES = 200;

/** A flat piece of the real room. */
export interface ViewSurface extends Readonly<Surface> {
  /** The middle of the rectangle around it. */
  readonly centre: Vec3;
  /** Turns an object as an entity on this surface is turned: +Y out of it, and -Z up a wall. */
  readonly quaternion: Quaternion;
  /** The names of the installer's tags that hold most of it. */
  readonly tags: readonly string[];
}

export interface RoomPoint {
  position: Vec3;
  /** Out of the surface. */
  normal: Vec3;
  /** Null on what is not flat. */
  surface: ViewSurface | null;
}

/** The real room, to read. */
export interface ViewRoom {
  readonly surfaces: readonly ViewSurface[];
  /** Doors and windows. */
  readonly openings: readonly Opening[];
  /** The point of this name that was placed on the Show screen, with its pose; null if the room has none. */
  point(name: string): NamedPoint | null;
  /** The box around it. */
  readonly bounds: { readonly min: Vec3; readonly max: Vec3 };
  /** The first thing of the real room along a ray. A few thousand take a frame's time, so cast them while building. */
  raycast(origin: Vec3, direction: Vec3, maxDistance?: number): (RoomPoint & { distance: number }) | null;
  /** The flat surface that a point lies on. */
  surfaceAt(point: Vec3): ViewSurface | null;
  /** A point drawn evenly from some surfaces, or from all; null if there are none. */
  randomPoint(random: () => number, surfaces?: readonly ViewSurface[]): RoomPoint | null;
}

/** Stands for all that is not flat, where a look is chosen. */
export const NOT_FLAT: ViewSurface = {
  id: 'not-flat',
  label: 'other',
  orientation: 'other',
  normal: UP,
  offset: 0,
  areaM2: 0,
  uAxis: [1, 0, 0],
  outline: [],
  centre: [0, 0, 0],
  quaternion: [0, 0, 0, 1],
  tags: [],
};

export function viewRoom(room: Room): ViewRoom {
  const surfaces = room.surfaces.map(
    (surface): ViewSurface => ({
      ...surface,
      centre: middleOf(surface),
      quaternion: toQuaternion(fromColumns(surface.uAxis, surface.normal, scale(vAxisOf(surface), -1))),
      tags: tagsOn(room, surface),
    }),
  );
  const box = new Box3().setFromArray(room.mesh.positions);
  if (box.isEmpty()) box.expandByPoint(new Vector3());
  let solids: Solids | undefined;
  return {
    surfaces,
    openings: room.plan.openings,
    point: (name) => pointsOf(room).find((point) => point.name === name) ?? null,
    bounds: { min: box.min.toArray(), max: box.max.toArray() },
    raycast(origin, direction, maxDistance) {
      solids ??= new Solids({ ...room, surfaces }, floorYOf(room));
      return solids.raycast(origin, normalize(direction), maxDistance) as ReturnType<ViewRoom['raycast']>;
    },
    surfaceAt: (point) => surfaceUnder(surfaces, point),
    randomPoint: (random, among = surfaces) => randomPoint(random, among),
  };
}

function randomPoint(random: Random, surfaces: readonly ViewSurface[]): RoomPoint | null {
  const draw = samplerOf(surfaces.filter(({ outline }) => outline.length > 0).map(patchAround), random);
  for (let tries = 0; draw && tries < SAMPLING_TRIES; tries++) {
    const { surface, uv } = draw();
    if (clearance(surface.outline, uv) > 0)
      return { position: surfaceToWorld(surface, uv), normal: surface.normal, surface: surface as ViewSurface };
  }
  return null;
}

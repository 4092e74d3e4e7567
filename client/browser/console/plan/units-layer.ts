import { Mesh, MeshBasicMaterial, type Raycaster, SphereGeometry, Vector3 } from 'three';
import { maxBy } from '../../../../shared/math/statistics.js';
import { addScaled, scale, UP, type Vec3 } from '../../../../shared/math/vec3.js';
import type { PlannedUnit, Spot } from '../../../../shared/planning/assess.js';
import type { PlanMap } from '../../../../shared/planning/maps.js';
import { projectorColor } from '../../../../shared/rig/aim.js';
import { vAxisOf } from '../../../../shared/room/room.js';
import type { Label } from '../room/labels.js';
import { lines } from '../room/layers.js';
import { mosaic } from '../room/mosaic.js';
import type { Layer } from '../room/room-view.js';

/** A finger that is this near to a unit, as an angle from the viewer, takes hold of it. */
const GRIP_RADIANS = 0.035;

/** A handle for each unit, with a line to the floor below it and another to the middle of its picture. */
export function unitsLayer(units: PlannedUnit[], chosen: number, floorY: number, radiusM: number): Layer {
  const objects = units.flatMap(({ position, lookAt }, i) => {
    const color = i === chosen ? '#ffffff' : projectorColor(i);
    const handle = new Mesh(new SphereGeometry(radiusM, 16, 12), new MeshBasicMaterial({ color }));
    handle.position.fromArray(position);
    return [handle, lines([position, lookAt], color), lines([position, position.with(1, floorY) as Vec3], color, 0.35)];
  });
  const labels = units.map(
    ({ name, position }, i): Label => ({
      text: name,
      at: addScaled(position, UP, 3.5 * radiusM),
      kind: i === chosen ? 'chosen' : 'device',
    }),
  );
  return { objects, labels };
}

/** The index of the unit along a ray, or -1. */
export function unitAlong({ ray }: Raycaster, units: { position: Vec3 }[]): number {
  const angles = units.map(({ position }) => new Vector3(...position).sub(ray.origin).angleTo(ray.direction));
  const nearest = maxBy(angles.keys(), (i) => -angles[i]) ?? -1;
  return angles[nearest] < GRIP_RADIANS ? nearest : -1;
}

export function mapLayer(spots: Spot[], { lookOf }: PlanMap): Layer {
  const tiles = spots.map(({ point, surface, sides }) => ({
    centre: point,
    normal: surface.normal,
    half: [scale(surface.uAxis, sides[0] / 2), scale(vAxisOf(surface), sides[1] / 2)] as [Vec3, Vec3],
  }));
  return { objects: [mosaic(tiles, (_, i) => lookOf(spots[i]))] };
}

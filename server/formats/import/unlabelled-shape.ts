import { InputError } from '../../../shared/errors.js';
import { boxAround } from '../../../shared/geometry/mesh.js';
import { add, subtract, type Vec3 } from '../../../shared/math/vec3.js';
import type { Room } from '../../../shared/room/room.js';
import { meshOfCloud } from '../../reconstruction/cloud/mesh-of-cloud.js';
import { bulkOf } from '../../reconstruction/cloud/thin.js';
import type { ColoredMesh } from '../../reconstruction/fusion/surface-nets.js';
import { withFloorLaid, withFloorMended } from '../../reconstruction/plan/whole-floor.js';
import { roomFromMesh } from '../../reconstruction/room-from-mesh.js';
import type { FileCloud } from './cloud-builder.js';
import { checkSize, type Reading, shiftToOrigin, sidesOf, toMetresYUp } from './conventions.js';
import type { FileMesh } from './shape-builder.js';
import { facingInwards, welded } from './tidy-mesh.js';
import { seemsZUp } from './upright.js';

const NOTED_HOLES_M2 = 0.5;

export type OnProgress = (message: string, fraction: number) => void;

/** A room from a mesh or a point cloud, which says nothing of its units, its way up or what its parts are. */
export async function roomFromShape(
  shape: FileMesh | FileCloud,
  reading: Reading,
  onProgress: OnProgress,
): Promise<Room> {
  onProgress('points' in shape ? 'Joining the points' : 'Tidying the mesh', 0.3);
  const mesh = 'points' in shape ? meshedCloud(shape, reading) : tidiedMesh(shape, reading);
  onProgress('Finding the surfaces', 0.6);
  const found = await roomFromMesh(mesh);
  if (found.surfaces.length === 0) throw noSurface(reading);
  const floored = withFloorLaid(mesh, found);
  if (floored) {
    reading.notes.push(`${reading.path} has no floor, so one was laid at the feet of its walls.`);
    return withFloorMended(await roomFromMesh(floored)).room;
  }
  const { room, mendedM2 } = withFloorMended(found);
  if (mendedM2 >= NOTED_HOLES_M2)
    reading.notes.push(`The floor had holes, and ${mendedM2.toFixed(1)} m² of it was filled in.`);
  return room;
}

const noSurface = ({ path }: Reading): InputError =>
  new InputError(`${path} has no flat surface, so it cannot be a room.`);

function tidiedMesh({ positions, ...rest }: FileMesh, reading: Reading): ColoredMesh {
  toMetresYUp(positions, reading.options);
  checkSize(sidesOf(positions), reading);
  const shift = shiftToOrigin(boxAround(positions), reading);
  const whole = welded({ ...rest, positions: Float32Array.from(positions, (value, i) => value - shift[i % 3]) });
  if (whole.indices.length === 0) throw noSurface(reading);
  const mesh = facingInwards(whole);
  if (!reading.options.up && seemsZUp(mesh))
    throw new InputError(
      `${reading.path} seems to have Z up. Add --up z to turn it upright, or --up y if it is right as it is.`,
    );
  return mesh;
}

/** Laser scanners have Z up and phones have Y up, so neither is a mistake, and the cloud is turned as it needs. */
function meshedCloud({ points, colors, origin: given }: FileCloud, reading: Reading): ColoredMesh {
  const { path, options, notes } = reading;
  const origin = Float64Array.from(given);
  for (const each of [points, origin]) toMetresYUp(each, options);
  const bulk = bulkOf(points);
  checkSize(subtract(bulk.max, bulk.min), reading);
  const mesh = meshOfCloud(points, colors, bulk);
  if (mesh.indices.length === 0) throw noSurface(reading);
  const { positions } = mesh;
  // The mesh is judged where the file has it, since a floor at zero is a sign of the way up.
  const move = (by: ArrayLike<number>): void =>
    positions.forEach((value, i) => {
      positions[i] = value + by[i % 3];
    });
  const isNear = origin.every((value) => Math.abs(value) < 1000);
  if (isNear) move(origin);
  if (!options.up && seemsZUp(mesh)) {
    for (const each of [positions, origin]) toMetresYUp(each, { up: 'z' });
    notes.push(`${path} seems to have Z up, so it was turned upright. If that is wrong, add --up y.`);
  }
  if (isNear) return mesh;
  const { min, max } = boxAround(positions);
  const offset = [...origin] as Vec3;
  move(subtract(offset, shiftToOrigin({ min: add(min, offset), max: add(max, offset) }, reading)));
  return mesh;
}

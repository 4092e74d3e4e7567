import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import { triangleNormalInto } from '../../../shared/geometry/mesh.js';
import { boundsOf, type Outline } from '../../../shared/geometry/polygon.js';
import { dot, length, type Vec3 } from '../../../shared/math/vec3.js';
import { rectangle } from '../../../shared/room/outlines.js';
import { type PlanRoom, type RoomMesh, type Surface, worldToSurface } from '../../../shared/room/room.js';
import type { ColoredMesh } from '../fusion/surface-nets.js';
import { Flattener, type Zone } from '../planes/flatten.js';
import { claimRelief } from '../planes/relief.js';
import { coarsened, compacted } from './coarsen.js';
import { rectangleOf } from './openings.js';
import type { Wall } from './walls.js';

const MAX_ERROR_M = 0.005;
/** The error in metres that a change from black to white in one channel is worth. */
const COLOR_WEIGHT = 0.1;
/** A mesh this small is left as its author made it. */
const LIGHT_ENOUGH_TRIANGLES = 5000;
const MAX_TRIANGLES = 150_000;
/** A plane that a file labels was not fitted to its mesh. */
const LABEL_SLACK_M = 0.03;

/** A mesh light enough to draw every frame, whose surfaces lie exactly in their planes and meet in sharp edges. */
export async function lightMesh(
  dense: ColoredMesh,
  surfaces: Surface[],
  walls: Wall[],
  rooms: PlanRoom[],
  floorY: number,
  labelled: Surface[] = [],
): Promise<RoomMesh> {
  await MeshoptSimplifier.ready;
  const zones = surfaces.map(
    (surface): Zone => ({
      surface,
      outline: claimOf(surface, walls, rooms, floorY),
      slackM: labelled.includes(surface) ? LABEL_SLACK_M : 0,
    }),
  );
  const flattener = new Flattener(zones);
  const mesh = { ...dense, positions: dense.positions.slice() };
  const surfaceOfTriangle = flattener.flatten(mesh);
  if (mesh.indices.length <= 3 * LIGHT_ENOUGH_TRIANGLES) return { ...mesh, surfaceOfTriangle };
  let light = simplified(coarsened(mesh, surfaces, surfaceOfTriangle), 0, MAX_ERROR_M);
  if (light.indices.length > 3 * MAX_TRIANGLES) light = simplified(light, MAX_TRIANGLES, 100 * MAX_ERROR_M);
  const finished = { ...light, surfaceOfTriangle: flattener.flatten(light) };
  claimRelief(finished, zones);
  return withoutFolds(finished, surfaces);
}

/** Simplifying a rough scan can turn a triangle over. Its neighbours cover the same place, the right way round. */
function withoutFolds(mesh: RoomMesh, surfaces: Surface[]): RoomMesh {
  const normal: Vec3 = [0, 0, 0];
  const isKept = mesh.surfaceOfTriangle.map((surface, triangle) => {
    triangleNormalInto(mesh, triangle, normal);
    return Number(surface < 0 || dot(normal, surfaces[surface].normal) >= -0.99 * length(normal));
  });
  return {
    ...mesh,
    indices: mesh.indices.filter((_, corner) => isKept[Math.floor(corner / 3)]),
    surfaceOfTriangle: mesh.surfaceOfTriangle.filter((_, triangle) => isKept[triangle]),
  };
}

function claimOf(surface: Surface, walls: Wall[], rooms: PlanRoom[], floorY: number): Outline {
  const wall = walls.find((each) => each.surface === surface);
  if (wall) return [rectangle(boundsOf([rectangle(rectangleOf(wall, floorY)), ...surface.outline]))];
  if (surface.label !== 'floor') return surface.outline;
  const plan = rooms
    .flatMap(({ outline }) => outline)
    .map((ring) => ring.map(([x, z]) => worldToSurface(surface, [x, floorY, z])));
  return [rectangle(boundsOf([...plan, ...surface.outline]))];
}

function simplified({ positions, indices, colors }: ColoredMesh, triangles: number, errorM: number): ColoredMesh {
  const shades = new Float32Array(colors).map((value) => value / 255);
  const weights = [COLOR_WEIGHT, COLOR_WEIGHT, COLOR_WEIGHT];
  const [kept] = MeshoptSimplifier.simplifyWithAttributes(
    indices,
    positions,
    3,
    shades,
    3,
    weights,
    null,
    3 * triangles,
    errorM,
    ['ErrorAbsolute'],
  );
  return compacted({ positions, colors, indices: kept });
}

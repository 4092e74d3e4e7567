import { z } from 'zod';
import { InputError, RefusedError } from '../../shared/errors.js';
import { type Rigid, transform, transformPoints } from '../../shared/math/rigid.js';
import { fromRotationVector, rotate } from '../../shared/math/rotation.js';
import { cross, length, normalize, scale, UP, type Vec3 } from '../../shared/math/vec3.js';
import { moveRig, type Rig } from '../../shared/rig/rig.js';
import type { Room, Surface, Tag } from '../../shared/room/room.js';
import { MAX_TAGS, tagSchema } from '../../shared/room/schema.js';
import { orientationOf } from '../../shared/room/surface-frame.js';
import { boxAroundSurface, checkTag, moveBox, withTags } from '../../shared/room/tags.js';
import { nameSchema, vec3Schema } from '../../shared/validation.js';
import { sampleMesh } from './fusion/sample-mesh.js';
import { guessGaps } from './gaps.js';
import { findFloor } from './planes/find-floor.js';
import { findPlanes } from './planes/planes.js';
import { MIN_SURFACE_M2 } from './planes/surfaces.js';
import { roomFromMesh } from './room-from-mesh.js';

/** A tag has a `surface`, or a `centre` and a `size`. */
export const tagRequestSchema = tagSchema
  .omit({ source: true })
  .partial({ centre: true, size: true })
  .extend({ surface: nameSchema.optional() });
/** The id of the surface that is really the floor, or the direction that is really up. */
export const levelRequestSchema = z.object({ floor: nameSchema.optional(), up: vec3Schema.optional() });

export function addTag(room: Room, { surface, centre, size, ...rest }: z.infer<typeof tagRequestSchema>): Room {
  let tag: Tag;
  if (surface && !centre && !size) tag = { ...rest, ...boxAroundSurface(surfaceNamed(room, surface)) };
  else if (!surface && centre && size) tag = { ...rest, centre, size };
  else throw new InputError('A tag needs either a surface, or a centre and a size.');
  if (room.tags.length >= MAX_TAGS) throw new InputError(`A room may have at most ${MAX_TAGS} tags.`);
  checkTag(room, tag);
  return withTags(room, [...room.tags, tag]);
}

/** Removes every tag of a name, or only the one at `index` in the room's list, which must be at `centre` if that is given. */
export function removeTags(room: Room, name: string, index?: number, centre?: Vec3): Room {
  if (centre && index !== undefined && String(room.tags[index]?.centre) !== String(centre))
    throw new RefusedError('Someone else has changed the tags meanwhile. Choose the tag again.');
  const kept = room.tags.filter((tag, i) => tag.name !== name || (index ?? i) !== i);
  if (kept.length === room.tags.length)
    throw new InputError(`The room has no tag "${name}"${index === undefined ? '' : ` at index ${index}`}.`);
  return withTags(room, kept);
}

/** Turns the rig and the room together until the installer's up is +Y and the floor is at 0, and labels the room afresh. */
export async function relevel(
  rig: Rig | null,
  room: Room,
  request: z.infer<typeof levelRequestSchema>,
): Promise<{ rig?: Rig; room: Room }> {
  const floor = request.floor ? surfaceNamed(room, request.floor) : undefined;
  const given = floor?.normal ?? request.up;
  if (!given || (floor && request.up) || !(length(given) > 0))
    throw new InputError('Give either the surface that is the floor, or a direction that is up.');
  const up = normalize(given);
  const confirmed = rig && { ...rig, up: 'given' as const };
  if (confirmed && rig.up === 'doubtful' && !floor && up[1] === 1) return { rig: confirmed, room };
  const axis = cross(up, UP);
  const turn = scale(length(axis) > 1e-9 ? normalize(axis) : [1, 0, 0], Math.atan2(length(axis), up[1]));
  const newFromOld: Rigid = {
    rotation: fromRotationVector(turn),
    translation: [0, -(floor?.offset ?? floorAlong(room, up)), 0],
  };
  const mesh = { ...room.mesh, positions: transformPoints(newFromOld, room.mesh.positions) };
  const tags = room.tags.map((tag) => ({ ...tag, ...moveBox(tag, newFromOld) }));
  const labelled = room.plan.openings.flatMap((opening) => {
    const [x, y, z] = rotate(newFromOld.rotation, opening.normal);
    if (opening.source !== 'label' || orientationOf([x, y, z]) !== 'vertical') return [];
    return { ...opening, centre: transform(newFromOld, opening.centre), normal: normalize([x, 0, z]) };
  });
  const found = { ...(await roomFromMesh(mesh)), isUnscanned: room.isUnscanned };
  const levelled = labelled.length > 0 ? { ...found, plan: { ...found.plan, openings: labelled } } : found;
  if (!confirmed) return { room: withTags(levelled, tags) };
  const moved = moveRig(confirmed, newFromOld);
  const guessed = room.guessed && guessGaps(levelled, moved, [], []);
  return { rig: moved, room: withTags({ ...levelled, guessed }, tags) };
}

function floorAlong({ mesh }: Room, up: Vec3): number {
  const cloud = sampleMesh(mesh);
  return findFloor(cloud, findPlanes(cloud, MIN_SURFACE_M2), up).height;
}

function surfaceNamed({ surfaces }: Room, id: string): Surface {
  const surface = surfaces.find((each) => each.id === id);
  if (!surface) throw new InputError(`The room has no surface "${id}". "roomlight room" lists them.`);
  return surface;
}

import { InputError } from '../errors.js';
import { heightAbove } from '../geometry/plane.js';
import { boundsOf, type Ring } from '../geometry/polygon.js';
import { type Rigid, transform } from '../math/rigid.js';
import { rotate } from '../math/rotation.js';
import { maxBy, sum } from '../math/statistics.js';
import { addScaled, dot, normalize, subtract, UP, type Vec3 } from '../math/vec3.js';
import {
  OPENING_KINDS,
  type Opening,
  type Room,
  type Surface,
  surfaceToWorld,
  type Tag,
  worldToSurface,
} from './room.js';
import { MAX_TAG_SIDE_M, MAX_TAGS } from './schema.js';
import { speakerOf } from './speakers.js';
import { middleOf } from './surface-frame.js';

/** Nothing should draw a blow or a shot here. */
export const FRAGILE = 'fragile';
/** Nothing should draw a player here. */
export const KEEP_OUT = 'keep-out';
/** No projector lights what is in here. */
export const NO_LIGHT = 'no-light';
/** A mask reaches this much further than its box, for the error of the calibration. */
export const NO_LIGHT_MARGIN_M = 0.02;
/** Something stands here, whatever the scan shows. */
export const FURNITURE = 'furniture';

export type UprightBox = Pick<Tag, 'centre' | 'size' | 'yaw'>;

const SURFACE_TAG_MARGIN_M = 0.05;
const MAX_GAP_TO_WALL_M = 0.5;

/** The box's own X and Z in the world. */
export function levelAxesOf({ yaw }: UprightBox): [Vec3, Vec3] {
  return [
    [Math.cos(yaw), 0, -Math.sin(yaw)],
    [Math.sin(yaw), 0, Math.cos(yaw)],
  ];
}

/** The upright box that holds a box after a move, which may tip it. */
export function moveBox(box: UprightBox, newFromOld: Rigid): UprightBox {
  const [x, z] = levelAxesOf(box);
  const axes = [x, UP, z].map((axis) => rotate(newFromOld.rotation, axis));
  const [east, , south] = maxBy(axes, (axis) => -Math.abs(axis[1])) as Vec3;
  const moved = { ...box, centre: transform(newFromOld, box.centre), yaw: Math.atan2(-south, east) };
  const [newX, newZ] = levelAxesOf(moved);
  const size = [newX, UP, newZ].map((side) => sum(axes.map((axis, i) => Math.abs(dot(axis, side)) * box.size[i])));
  return { centre: moved.centre, size: size.map((side) => Math.min(side, MAX_TAG_SIDE_M)) as Vec3, yaw: moved.yaw };
}

/** The box's corners in world (x, z). */
export function footprintOf(box: UprightBox): Ring {
  const [x, z] = levelAxesOf(box);
  return [
    [-1, -1],
    [1, -1],
    [1, 1],
    [-1, 1],
  ].map(([right, front]) => {
    const corner = addScaled(addScaled(box.centre, x, (right * box.size[0]) / 2), z, (front * box.size[2]) / 2);
    return [corner[0], corner[2]];
  });
}

export function worldToBox({ centre, yaw }: Pick<UprightBox, 'centre' | 'yaw'>, point: Vec3): Vec3 {
  const cos = Math.cos(yaw);
  const sin = Math.sin(yaw);
  const x = point[0] - centre[0];
  const z = point[2] - centre[2];
  return [x * cos - z * sin, point[1] - centre[1], x * sin + z * cos];
}

/** 0 inside the box. */
export function distanceToBox(box: UprightBox, point: Vec3): number {
  return Math.hypot(...worldToBox(box, point).map((along, axis) => Math.max(0, Math.abs(along) - box.size[axis] / 2)));
}

/** Whether the line between two points enters the box, with each face moved outwards by `margin`. */
export function crossesBox(box: UprightBox, from: Vec3, to: Vec3, margin = 0): boolean {
  const [start, end] = [worldToBox(box, from), worldToBox(box, to)];
  let [enters, leaves] = [0, 1];
  for (let axis = 0; axis < 3; axis++) {
    const half = box.size[axis] / 2 + margin;
    const [low, high] = [-half, half].map((face) => (face - start[axis]) / (end[axis] - start[axis] || 1e-12));
    enters = Math.max(enters, Math.min(low, high));
    leaves = Math.min(leaves, Math.max(low, high));
  }
  return enters <= leaves;
}

/** The names of the tags that hold a point, or come within `margin` of it. */
export function tagsAt({ tags }: Pick<Room, 'tags'>, point: Vec3, margin = 0): string[] {
  return [...new Set(tags.filter((tag) => distanceToBox(tag, point) <= margin).map(({ name }) => name))];
}

/** The names of the tags that hold most of a surface. */
export function tagsOn({ tags }: Pick<Room, 'tags'>, surface: Surface): string[] {
  return [...new Set(tags.filter((tag) => isMostOf(tag, surface)).map(({ name }) => name))];
}

/** The box that just holds a surface. */
export function boxAroundSurface(surface: Surface): UprightBox {
  const yaw = Math.atan2(-surface.uAxis[2], surface.uAxis[0]);
  const centre = middleOf(surface);
  const [x, z] = levelAxesOf({ centre, size: [0, 0, 0], yaw });
  const { min, max } = boundsOf(surface.outline);
  const diagonal = subtract(surfaceToWorld(surface, max), surfaceToWorld(surface, min));
  const size = [dot(diagonal, x), diagonal[1], dot(diagonal, z)].map(
    (side) => Math.abs(side) + 2 * SURFACE_TAG_MARGIN_M,
  );
  return { centre, size: size as Vec3, yaw };
}

/** The tags that outlast a room's mesh. Those that came in its file go with it. */
export const installersTags = (room: Room | null): Tag[] => room?.tags.filter(({ source }) => !source) ?? [];

/** A room with the installer's tags of the one that it replaces. */
export function keepingTags(room: Room, replaced: Room | null): Room {
  return withTags(room, [...installersTags(replaced), ...room.tags.filter(({ source }) => source)].slice(0, MAX_TAGS));
}

/** The room with exactly these tags, and with the labels, doors and windows that they ask for. */
export function withTags(room: Room, tags: Tag[]): Room {
  const surfaces = room.surfaces.map((surface) => {
    const { label, foundLabel = label, ...rest } = surface;
    const asked = tags.findLast((tag) => tag.label && isMostOf(tag, surface))?.label;
    return asked ? { ...rest, label: asked, foundLabel } : { ...rest, label: foundLabel };
  });
  const tagged = tags.flatMap((tag) => openingFor(tag, surfaces) ?? []);
  const openings = [...room.plan.openings.filter(({ source }) => source !== 'tag'), ...tagged];
  return { ...room, surfaces, tags, plan: { ...room.plan, openings } };
}

/** Throws if a tag would have no effect that its installer expects. */
export function checkTag(room: Room, tag: Tag): void {
  if (tag.name.startsWith('speaker:') && !speakerOf(tag))
    throw new InputError(`A speaker's tag is speaker:UNIT:CHANNEL, with a channel from 1 to 8, not "${tag.name}".`);
  if (OPENING_KINDS.some((kind) => kind === tag.name) && !openingFor(tag, room.surfaces))
    throw new InputError(`A ${tag.name} must be within ${MAX_GAP_TO_WALL_M} m of a wall, and this one is not.`);
  if (tag.label && !room.surfaces.some((surface) => isMostOf(tag, surface)))
    throw new InputError(`The tag "${tag.name}" holds no surface to label as ${tag.label}.`);
}

function isMostOf(box: UprightBox, surface: Surface): boolean {
  const corners = surface.outline.flat().map((uv) => surfaceToWorld(surface, uv));
  const held = corners.filter((corner) => distanceToBox(box, corner) <= SURFACE_TAG_MARGIN_M);
  return distanceToBox(box, middleOf(surface)) === 0 && 2 * held.length > corners.length;
}

function openingFor(tag: Tag, surfaces: Surface[]): Opening | null {
  const kind = OPENING_KINDS.find((each) => each === tag.name);
  if (!kind) return null;
  const gapTo = (wall: Surface): number => {
    const { min, max } = boundsOf(wall.outline);
    const [u] = worldToSurface(wall, tag.centre);
    return Math.hypot(heightAbove(wall, tag.centre), Math.max(0, min[0] - u, u - max[0]));
  };
  const wall = maxBy(
    surfaces.filter((surface) => surface.label === 'wall' && gapTo(surface) <= MAX_GAP_TO_WALL_M),
    (surface) => -gapTo(surface),
  );
  if (!wall) return null;
  const [x, z] = levelAxesOf(tag);
  return {
    kind,
    centre: addScaled(tag.centre, wall.normal, -heightAbove(wall, tag.centre)),
    normal: normalize([wall.normal[0], 0, wall.normal[2]]),
    width: Math.max(Math.abs(dot(x, wall.uAxis)) * tag.size[0], Math.abs(dot(z, wall.uAxis)) * tag.size[2]),
    height: tag.size[1],
    source: 'tag',
  };
}

import { addScaled, type Vec3 } from '../../../../shared/math/vec3.js';
import { NO_MOUNT } from '../../../../shared/planning/mounts.js';
import type { Room, Surface, Tag } from '../../../../shared/room/room.js';
import { middleOf } from '../../../../shared/room/surface-frame.js';
import { boxAroundSurface, FRAGILE, KEEP_OUT, NO_LIGHT } from '../../../../shared/room/tags.js';
import type { IconName } from '../ui/icon.js';

export interface TagKind {
  name: string;
  icon: IconName;
  color: string;
  meaning: string;
  size: Vec3;
  stands?: boolean;
}

export const TAG_KINDS: TagKind[] = [
  {
    name: FRAGILE,
    icon: 'glass',
    color: '#ff7a6b',
    meaning: 'Nothing to hit or touch is put here.',
    size: [0.8, 0.8, 0.8],
  },
  {
    name: KEEP_OUT,
    icon: 'barred',
    color: '#ff9d5c',
    meaning: 'Nothing draws a player here.',
    size: [1, 2, 1],
    stands: true,
  },
  {
    name: 'door',
    icon: 'door',
    color: '#c9935a',
    meaning: 'Games keep the way through it clear.',
    size: [0.9, 2, 0.1],
    stands: true,
  },
  { name: 'window', icon: 'window', color: '#a9d6f2', meaning: 'Games hang nothing on it.', size: [1.2, 1.1, 0.1] },
  {
    name: NO_LIGHT,
    icon: 'moon',
    color: '#c3a2ff',
    meaning: 'No projector lights it: a mirror, a screen.',
    size: [1, 0.7, 0.3],
  },
  {
    name: NO_MOUNT,
    icon: 'unit',
    color: '#8fbcff',
    meaning: 'The planner hangs no unit above or below it.',
    size: [1, 0.3, 1],
  },
];

export const kindOf = (name: string): TagKind | undefined => TAG_KINDS.find((kind) => kind.name === name);
export const tagColor = (name: string): string => kindOf(name)?.color ?? '#7be3a4';

/** A tag put at a point of the room: turned to face out of a wall, and resting on what is level. */
export function placedAt(tag: Pick<Tag, 'name' | 'size' | 'yaw'>, point: Vec3, normal: Vec3, floorY: number): Tag {
  const isLevel = normal[1] > 0.7;
  const centre = addScaled(point, [0, 1, 0], isLevel ? tag.size[1] / 2 - 0.05 : 0);
  if (kindOf(tag.name)?.stands) centre[1] = floorY + tag.size[1] / 2;
  return { ...tag, centre, yaw: isLevel ? tag.yaw : Math.atan2(normal[0], normal[2]) };
}

/** Around the chosen piece of furniture, or else in the middle of a wall or of the floor. A door or a window needs a wall. */
export function firstBoxOf({ name, size }: TagKind, room: Room, chosen: Surface | undefined, floorY: number): Tag {
  const isOpening = name === 'door' || name === 'window';
  const usual = room.surfaces.find(({ label }) => label === (isOpening ? 'wall' : 'floor'));
  const on = chosen && (!isOpening || chosen.label === 'wall') ? chosen : usual;
  if (on && on.label !== 'floor' && on.label !== 'wall') return { name, ...boxAroundSurface(on) };
  return placedAt({ name, size, yaw: 0 }, on ? middleOf(on) : [0, floorY, 0], on?.normal ?? [0, 1, 0], floorY);
}

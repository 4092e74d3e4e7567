import { Vector3 } from 'three';
import type { PlacedItem } from '../../../../shared/mapping/layout/layout.js';
import { usesWall } from '../../../../shared/mapping/layout/supports.js';
import type { Vec3 } from '../../../../shared/math/vec3.js';
import { levelAt, listenForDrags } from '../room/dragging.js';
import type { RoomView } from '../room/room-view.js';
import type { ItemBoxes } from './item-boxes.js';

export interface Move {
  index: number;
  point: Vec3;
  yaw?: number;
  isDragging: boolean;
}

export interface Mendable {
  boxes(): ItemBoxes;
  choose(index: number): void;
  move(move: Move): void;
}

const NUDGE_M = 0.05;
const TURN = Math.PI / 12;
const ARROWS: Record<string, [right: number, up: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

/** A point of the box that lies on what carries it. */
function anchorOf({ position, size, on }: PlacedItem): Vector3 {
  return new Vector3(...(position ?? [])).add(new Vector3(0, on === 'wall' ? 0 : -size[1] / 2, 0));
}

/** A step to the left, or to the right for -1. Undefined for an item that has no place, or whose wall turns it. */
export function turnOf(items: readonly PlacedItem[], index: number, steps: number): Move | undefined {
  const item = items[index];
  if (!item?.position || usesWall(item.on)) return undefined;
  const yaw = 2 * Math.atan2(item.quaternion[1], item.quaternion[3]) + steps * TURN;
  return { index, point: anchorOf(item).toArray(), yaw, isDragging: false };
}

/** Turns drags and keys into moves, until what it returns is called. */
export function listenForMending(view: RoomView, layout: Mendable): () => void {
  listenForDrags<{ index: number; item: PlacedItem; grip: Vector3; last?: Vec3 }>(view, {
    at(event) {
      const hit = layout.boxes().along(view.rayAt(event));
      return hit && { index: hit.index, item: layout.boxes().items[hit.index], grip: hit.point };
    },
    take: ({ index }) => layout.choose(index),
    drag(held, event) {
      const { index, item, grip } = held;
      // What stands on the floor slides with the grip. The rest jumps to the wall or the desk under the pointer.
      const slides = item.on === 'floor' || item.on === 'against-wall';
      const point =
        (slides ? null : view.roomAt(event)?.point) ?? levelAt(view, event, grip.y)?.sub(grip).add(anchorOf(item));
      if (!point) return;
      held.last = point.toArray();
      layout.move({ index, point: held.last, isDragging: true });
    },
    drop: ({ index, last }) => last && layout.move({ index, point: last, isDragging: false }),
  });

  const nudge = (event: KeyboardEvent): void => {
    const { items, chosen: index } = layout.boxes();
    const item = items[index];
    const isTurn = event.key.toLowerCase() === 'r';
    const isElsewhere = event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLSelectElement;
    if (!item?.position || isElsewhere || !(isTurn || event.key in ARROWS)) return;
    event.preventDefault();
    const turn = isTurn && turnOf(items, index, event.shiftKey ? -1 : 1);
    if (turn) layout.move(turn);
    if (isTurn) return;
    const [right, up] = ARROWS[event.key];
    const across = new Vector3(...view.right);
    const away = item.on === 'wall' ? new Vector3(0, 1, 0) : new Vector3(0, 1, 0).cross(across);
    const point = anchorOf(item)
      .addScaledVector(across, NUDGE_M * right)
      .addScaledVector(away, NUDGE_M * up);
    layout.move({ index, point: point.toArray(), isDragging: false });
  };
  addEventListener('keydown', nudge);
  return () => removeEventListener('keydown', nudge);
}

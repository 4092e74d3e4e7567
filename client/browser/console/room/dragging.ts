import { Plane, Vector3 } from 'three';
import type { RoomView } from './room-view.js';

/** Less than this is a tap. */
const DRAG_PX = 4;

export interface Draggable<Held> {
  /** What is under the pointer, or null. */
  at(event: PointerEvent): Held | null;
  take(held: Held): void;
  drag(held: Held, event: PointerEvent): void;
  /** Only after a drag, and not after a tap. */
  drop(held: Held): void;
}

/** Where the pointer is on a level plane. */
export const levelAt = (view: RoomView, event: MouseEvent, height: number): Vector3 | null =>
  view.rayAt(event).ray.intersectPlane(new Plane(new Vector3(0, 1, 0), -height), new Vector3());

/** Lets things in the view be dragged, for as long as its canvas lasts. A drag anywhere else turns the room. */
export function listenForDrags<Held>({ canvas, controls }: RoomView, things: Draggable<Held>): void {
  let drag: { held: Held; start: PointerEvent; hasMoved: boolean } | null = null;
  const begin = (event: PointerEvent): void => {
    const held = event.button === 0 && !drag ? things.at(event) : null;
    if (!held) return;
    drag = { held, start: event, hasMoved: false };
    controls.enabled = false;
    canvas.setPointerCapture(event.pointerId);
    things.take(held);
  };
  // In the capture phase, so that the room does not start to turn.
  canvas.addEventListener('pointerdown', begin, { capture: true });

  canvas.addEventListener('pointermove', (event) => {
    canvas.style.cursor = drag ? 'grabbing' : things.at(event) ? 'grab' : '';
    if (!drag || event.pointerId !== drag.start.pointerId) return;
    drag.hasMoved ||= Math.hypot(event.clientX - drag.start.clientX, event.clientY - drag.start.clientY) >= DRAG_PX;
    if (drag.hasMoved) things.drag(drag.held, event);
  });

  canvas.addEventListener('lostpointercapture', () => {
    if (drag?.hasMoved) things.drop(drag.held);
    drag = null;
    controls.enabled = true;
  });
}

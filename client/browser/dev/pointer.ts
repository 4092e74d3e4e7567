import type { Vec3 } from '../../../shared/math/vec3.js';
import type { DevCommand } from '../../../shared/protocol/dev.js';

const CLICK_SLOP_PIXELS = 5;
const TAP_MS = 120;

export interface PointerOptions {
  tool(): 'touch' | 'shoot' | 'throw' | 'walk';
  pick(event: MouseEvent): { position: Vec3; normal: Vec3 } | null;
  send(command: DevCommand): void;
}

/** A click taps, shoots, throws a ball or walks. With Shift, a hand stays down and slides, and the camera stands still. */
export function playByPointer(area: HTMLElement, { tool, pick, send }: PointerOptions): void {
  let pressedAt: PointerEvent | null = null;
  let hand: ReturnType<typeof pick> = null;
  const lift = (): void => {
    if (hand) send({ do: 'touch', phase: 'up', ...hand });
    hand = null;
  };
  const press = (event: PointerEvent): void => {
    if (event.button !== 0) return;
    pressedAt = event.shiftKey ? null : event;
    if (!event.shiftKey) return;
    event.stopImmediatePropagation();
    area.setPointerCapture(event.pointerId);
    hand = pick(event);
    if (hand) send({ do: 'touch', phase: 'down', ...hand });
  };
  area.addEventListener('pointerdown', press, { capture: true });
  area.addEventListener('pointermove', (event) => {
    if (!hand) return;
    hand = pick(event) ?? hand;
    send({ do: 'touch', phase: 'move', ...hand });
  });
  area.addEventListener('pointercancel', lift);
  area.addEventListener('pointerup', (event) => {
    lift();
    const isClick = pressedAt && Math.hypot(event.x - pressedAt.x, event.y - pressedAt.y) < CLICK_SLOP_PIXELS;
    const [place, action] = [isClick && pick(event), tool()];
    pressedAt = null;
    if (!place) return;
    if (action !== 'touch') return send({ do: action, position: place.position });
    send({ do: 'touch', phase: 'down', ...place });
    setTimeout(() => send({ do: 'touch', phase: 'up', ...place }), TAP_MS);
  });
}

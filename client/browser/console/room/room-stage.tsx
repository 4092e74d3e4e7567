import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Room } from '../../../../shared/room/room.js';
import { model, overview, titleOf } from '../state.js';
import { Button } from '../ui/button.js';
import { Empty } from '../ui/parts.js';
import { devicesLayer, openingsLayer } from './layers.js';
import { type Layer, type RoomHit, RoomView } from './room-view.js';

const TURN = Math.PI / 6;
const ZOOM = 1.25;
/** Less than this is a tap. */
const DRAG_PX = 6;

interface RoomStageProps {
  room: Room;
  inColor: boolean;
  layers: Record<string, Layer | null>;
  onTap?(hit: RoomHit | null): void;
  /** For a screen that handles the view itself. It may return what undoes that. */
  onView?(view: RoomView): (() => void) | undefined;
  /** Laid over the view. */
  children?: ComponentChildren;
}

export function useDevicesLayer(): Layer | null {
  const { rig } = model.value;
  const labels = JSON.stringify(overview().units.map(({ label }) => label));
  return useMemo(() => rig && devicesLayer(rig, titleOf), [rig, labels]);
}

/** The room in 3D. Dragging turns it, and so do its buttons. */
export function RoomStage({ room, inColor, layers, onTap, onView, children }: RoomStageProps): VNode {
  const [canvas, labels] = [useRef<HTMLCanvasElement>(null), useRef<HTMLDivElement>(null)];
  const pressed = useRef<PointerEvent | null>(null);
  const [view, setView] = useState<RoomView | null>(null);
  const [hasNoGraphics, setNoGraphics] = useState(false);
  const openings = useMemo(() => openingsLayer(room), [room]);
  useEffect(() => {
    try {
      const made = new RoomView(canvas.current as HTMLCanvasElement, labels.current as HTMLElement);
      const undo = onView?.(made);
      setView(made);
      return () => {
        undo?.();
        made.dispose();
      };
    } catch {
      return setNoGraphics(true);
    }
  }, []);
  useEffect(() => view?.showRoom(room, inColor, model.peek().rig), [view, room, inColor]);
  useEffect(() => {
    for (const [name, layer] of Object.entries({ ...layers, openings })) view?.setLayer(name, layer);
  });
  const release = (event: PointerEvent): void => {
    const start = pressed.current;
    if (start?.pointerId !== event.pointerId || !view) return;
    if (Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) < DRAG_PX) onTap?.(view.roomAt(event));
  };
  const move = { needs: 'nothing', look: 'quiet' } as const;
  return (
    <div class="stage">
      <canvas
        ref={canvas}
        role="img"
        aria-label="The room in 3D"
        onPointerDown={(event) => {
          pressed.current = event.isPrimary && event.button === 0 ? event : null;
        }}
        onPointerUp={release}
      />
      <div ref={labels} class="pins" aria-hidden="true" />
      {hasNoGraphics && (
        <Empty
          icon="cube"
          title="This browser cannot draw in 3D"
          text="Switch on WebGL in its settings. The lists here work without it."
        />
      )}
      {children}
      <div class="view-buttons">
        <Button {...move} icon="left" label="Turn left" onPress={() => view?.orbit(TURN, 0, 1)} />
        <Button {...move} icon="right" label="Turn right" onPress={() => view?.orbit(-TURN, 0, 1)} />
        <Button {...move} icon="plus" label="Zoom in" onPress={() => view?.orbit(0, 0, 1 / ZOOM)} />
        <Button {...move} icon="minus" label="Zoom out" onPress={() => view?.orbit(0, 0, ZOOM)} />
        <Button {...move} icon="frame" label="Show the whole room" onPress={() => view?.fit()} />
      </div>
    </div>
  );
}

export function Legend({ entries }: { entries: { name: string; color: string; size?: number }[] }): VNode {
  return (
    <ul class="legend" aria-label="Legend">
      {entries.map(({ name, color, size = 0.9 }) => (
        <li key={name}>
          <i class="swatch" style={{ background: color, scale: String(0.25 + size) }} />
          {name}
        </li>
      ))}
    </ul>
  );
}

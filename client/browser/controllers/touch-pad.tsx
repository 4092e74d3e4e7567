import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { BUTTONS, type Button, type ControllerReading } from '../../../shared/game/controller.js';
import type { Vec2 } from '../../../shared/math/vec3.js';

/** Of the pad's radius, at which a stick is fully tilted. */
const TRAVEL = 0.6;
const STEPS = 100;
const FACES: Partial<Record<Button, string>> = {
  leftTrigger: 'LT',
  leftBumper: 'LB',
  back: 'Back',
  start: 'Start',
  rightBumper: 'RB',
  rightTrigger: 'RT',
  y: 'Y',
  x: 'X',
  b: 'B',
  a: 'A',
};

/** Two sticks and the buttons of a gamepad, for as many fingers as are on the screen. */
export function TouchPad({ onChange }: { onChange(reading: ControllerReading): void }): VNode {
  const reading = useRef<ControllerReading>({ axes: [0, 0, 0, 0], buttons: BUTTONS.map(() => 0) });
  const set = (part: keyof ControllerReading, at: number, values: number[]): void => {
    reading.current = { ...reading.current, [part]: reading.current[part].toSpliced(at, values.length, ...values) };
    onChange(reading.current);
  };
  const keys = (buttons: Button[]): VNode[] =>
    buttons.map((button) => (
      <Key key={button} button={button} onChange={(value) => set('buttons', BUTTONS.indexOf(button), [value])} />
    ));
  return (
    <div class="pad">
      <div class="shoulders">{keys(['leftTrigger', 'leftBumper', 'back', 'start', 'rightBumper', 'rightTrigger'])}</div>
      <Stick side="left" onChange={(tilt) => set('axes', 0, tilt)} />
      <Stick side="right" onChange={(tilt) => set('axes', 2, tilt)} />
      <div class="faces">{keys(['y', 'x', 'b', 'a'])}</div>
    </div>
  );
}

function Key({ button, onChange }: { button: Button; onChange(value: number): void }): VNode {
  const [isDown, setDown] = useState(false);
  const set = (down: boolean): void => {
    setDown(down);
    onChange(Number(down));
  };
  const press = (event: PointerEvent): void => {
    // Taking the focus would keep the keyboard from playing.
    event.preventDefault();
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
    set(true);
  };
  const tap = ({ detail }: MouseEvent): void => {
    // A click without a pointer comes from the keyboard or a screen reader.
    if (detail === 0) for (const down of [true, false]) set(down);
  };
  return (
    <button
      type="button"
      class={`key ${button} ${isDown ? 'down' : ''}`}
      onPointerDown={press}
      onLostPointerCapture={() => set(false)}
      onClick={tap}
    >
      {FACES[button]}
    </button>
  );
}

function Stick({ side, onChange }: { side: 'left' | 'right'; onChange(tilt: Vec2): void }): VNode {
  const [[x, y], setTilt] = useState<Vec2>([0, 0]);
  const set = (tilt: Vec2): void => {
    setTilt(tilt);
    onChange(tilt);
  };
  const follow = (event: PointerEvent): void => {
    const pad = event.currentTarget as Element;
    if (event.type === 'pointerdown') pad.setPointerCapture(event.pointerId);
    if (!pad.hasPointerCapture(event.pointerId)) return;
    const { left, top, width, height } = pad.getBoundingClientRect();
    const from = [(2 * (event.clientX - left)) / width - 1, (2 * (event.clientY - top)) / height - 1];
    const reach = Math.max(TRAVEL, Math.hypot(...from));
    set(from.map((along) => Math.round((STEPS * along) / reach) / STEPS) as Vec2);
  };
  return (
    <div
      class={`stick ${side}`}
      role="img"
      aria-label={`The ${side} stick`}
      onPointerDown={follow}
      onPointerMove={follow}
      onLostPointerCapture={() => set([0, 0])}
    >
      <i style={{ translate: `${60 * x}% ${60 * y}%` }} />
    </div>
  );
}

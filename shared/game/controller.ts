import type { Vec2 } from '../math/vec3.js';

/** In the order of the Gamepad API's standard mapping. */
export const BUTTONS = [
  'a',
  'b',
  'x',
  'y',
  'leftBumper',
  'rightBumper',
  'leftTrigger',
  'rightTrigger',
  'back',
  'start',
  'leftStick',
  'rightStick',
  'up',
  'down',
  'left',
  'right',
  'home',
] as const;
export type Button = (typeof BUTTONS)[number];

export interface Controller {
  /** The lowest free number when it was plugged in, from 1. */
  readonly id: number;
  /** Right and up are positive, and the length is at most 1. */
  readonly leftStick: Vec2;
  readonly rightStick: Vec2;
  held(button: Button): boolean;
  /** True for one tick after each press, however short. */
  pressed(button: Button): boolean;
  /** From 0 to 1, for triggers. */
  value(button: Button): number;
}

/** As the Gamepad API gives it: four axes, with down positive, and a value for each button. */
export interface ControllerReading {
  axes: number[];
  buttons: number[];
}

const DEAD_ZONE = 0.15;
const HELD_LEVEL = 0.5;

/** A round dead zone, outside which the stick still reaches every value from 0 to 1. */
function stickOf(x = 0, y = 0): Vec2 {
  const tilt = Math.hypot(x, y);
  if (tilt <= DEAD_ZONE) return [0, 0];
  const factor = (Math.min(1, tilt) - DEAD_ZONE) / (1 - DEAD_ZONE) / tilt;
  return [x * factor, 0 - y * factor];
}

export class LiveController implements Controller {
  leftStick: Vec2 = [0, 0];
  rightStick: Vec2 = [0, 0];
  private values: number[] = [];
  private readonly presses = new Set<Button>();

  constructor(readonly id: number) {}

  read({ axes, buttons }: ControllerReading): void {
    for (const [i, button] of BUTTONS.entries())
      if (buttons[i] >= HELD_LEVEL && !this.held(button)) this.presses.add(button);
    this.values = buttons;
    this.leftStick = stickOf(axes[0], axes[1]);
    this.rightStick = stickOf(axes[2], axes[3]);
  }

  endTick(): void {
    this.presses.clear();
  }

  held(button: Button): boolean {
    return this.value(button) >= HELD_LEVEL;
  }

  pressed(button: Button): boolean {
    return this.presses.has(button);
  }

  value(button: Button): number {
    return this.values[BUTTONS.indexOf(button)] ?? 0;
  }
}

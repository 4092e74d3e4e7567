import { BUTTONS, type ControllerReading } from '../../../shared/game/controller.js';
import { clamp } from '../../../shared/math/scalar.js';
import type { Uplink } from '../../../shared/protocol/uplink.js';
import { watchKeyboard } from './keyboard.js';

const TOUCH_SLOT = 14;
const KEYBOARD_SLOT = 15;
const POLL_INTERVAL_MS = 8;
/** Sticks tremble, and each change is a message. */
const STEPS = 100;

export interface PluggedController {
  name: string;
  /** Null for a gamepad whose layout the browser does not know, which is left out. */
  reading: ControllerReading | null;
}

const stepped = (value: number, low: number): number => Math.round(STEPS * clamp(value || 0, low, 1)) / STEPS;

function readGamepad({ id, mapping, axes, buttons }: Gamepad): PluggedController {
  const reading = {
    axes: axes.slice(0, 4).map((value) => stepped(value, -1)),
    buttons: buttons.slice(0, BUTTONS.length).map(({ value }) => stepped(value, 0)),
  };
  return { name: id, reading: mapping === 'standard' ? reading : null };
}

/** Sends this computer's gamepads and keyboard to the master, as they come and go. */
export function forwardControllers(uplink: Uplink): {
  /** By slot, kept current. */
  plugged: ReadonlyMap<number, PluggedController>;
  /** Takes the readings of a controller on the screen. */
  touch(reading: ControllerReading): void;
} {
  const plugged = new Map<number, PluggedController>();
  const sent = new Map<number, string>();
  const sendChanges = (): void => {
    // The master forgets a page's controllers with its connection.
    if (!uplink.connected) sent.clear();
    for (const slot of uplink.connected ? new Set([...plugged.keys(), ...sent.keys()]) : []) {
      const reading = plugged.get(slot)?.reading ?? null;
      const text = JSON.stringify(reading);
      if (text !== (sent.get(slot) ?? 'null')) uplink.send({ type: 'controller', slot, reading });
      sent.set(slot, text);
    }
  };
  const take = (slot: number, name: string) => (reading: ControllerReading) => {
    plugged.set(slot, { name, reading });
    sendChanges();
  };
  watchKeyboard(take(KEYBOARD_SLOT, 'Keyboard'));
  setInterval(() => {
    const gamepads = navigator.getGamepads?.() ?? [];
    for (let slot = 0; slot < TOUCH_SLOT; slot++) {
      const gamepad = gamepads[slot];
      if (gamepad?.connected) plugged.set(slot, readGamepad(gamepad));
      else plugged.delete(slot);
    }
    sendChanges();
  }, POLL_INTERVAL_MS);
  return { plugged, touch: take(TOUCH_SLOT, 'Touch') };
}

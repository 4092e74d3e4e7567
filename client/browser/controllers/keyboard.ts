import { BUTTONS, type Button, type ControllerReading } from '../../../shared/game/controller.js';

/** By the keys' places, so that other layouts work too. Each axis has its negative key, then its positive one. */
const AXIS_KEYS = [
  ['KeyA', 'KeyD'],
  ['KeyW', 'KeyS'],
  ['ArrowLeft', 'ArrowRight'],
  ['ArrowUp', 'ArrowDown'],
];
const BUTTON_KEYS: Partial<Record<Button, string>> = {
  a: 'Space',
  b: 'KeyB',
  x: 'KeyX',
  y: 'KeyY',
  leftBumper: 'KeyQ',
  rightBumper: 'KeyE',
  leftTrigger: 'KeyR',
  rightTrigger: 'KeyF',
  back: 'Backspace',
  start: 'Enter',
  up: 'KeyI',
  down: 'KeyK',
  left: 'KeyJ',
  right: 'KeyL',
};
const KEYS = new Set([...AXIS_KEYS.flat(), ...Object.values(BUTTON_KEYS)]);

/** Makes the keyboard a controller, which plugs itself in at the first of its keys. */
export function watchKeyboard(onChange: (reading: ControllerReading) => void): void {
  const down = new Set<string | undefined>();
  const report = (): void =>
    onChange({
      axes: AXIS_KEYS.map(([negative, positive]) => Number(down.has(positive)) - Number(down.has(negative))),
      buttons: BUTTONS.map((button) => Number(down.has(BUTTON_KEYS[button]))),
    });
  addEventListener('keydown', (event) => {
    const isInControl = event.target instanceof Element && event.target.closest('input, select, textarea, button, a');
    if (!KEYS.has(event.code) || isInControl || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    down.add(event.code);
    report();
  });
  addEventListener('keyup', ({ code }) => down.delete(code) && report());
  // A key that is let go in another window sends no event here.
  addEventListener('blur', () => {
    if (down.size === 0) return;
    down.clear();
    report();
  });
}

import { synth, tune } from 'roomlight/view';

const TURN = 2 * Math.PI;

export const eruption = synth(
  1.8,
  (t, noise) => (0.55 * Math.sin(TURN * (75 - 14 * t) * t) + 0.3 * noise * Math.exp(-2 * t)) * Math.exp(-1.9 * t),
);
export const sizzle = synth(
  0.6,
  (t, noise) => (0.35 * noise + 0.3 * Math.sin(TURN * (700 - 450 * t) * t)) * Math.exp(-6 * t),
);
/** Three bubbles, each of which rises in pitch. */
export const gurgle = synth(0.6, (t) => {
  const within = t % 0.2;
  return 0.4 * Math.sin(TURN * (130 + 60 * Math.floor(t / 0.2) + 900 * within) * within) * Math.exp(-20 * within);
});
export const beep = tune('A5', { voice: 'chip' });
export const chime = tune('G5 D6 G6', { step: 0.06 });
export const fanfare = tune('D5 D5 G5 - B5 G5 B5 G5+B5+D6 - - -', { step: 0.12, voice: 'flute' });
export const music = tune(
  'A2+A4 . A3+C5 A4 A2+E5 . A3+D5 C5 G2+B4 . G3+D5 B4 G2+G4 . G3+B4 D5 F2+C5 . F3+A4 C5 F2+F5 . F3+E5 D5 E2+E5 . E3+B4 E5 E2+G5 E5 E3+D5 B4',
  { step: 0.15, voice: 'pluck', loop: true },
);

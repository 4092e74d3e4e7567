import { synth, tune } from 'roomlight/view';

const TURN = 2 * Math.PI;

export const strike = synth(
  0.5,
  (t, noise) => 0.35 * noise * (Math.exp(-40 * t) + 0.5 * Math.sin((Math.PI * t) / 0.5) ** 4),
);
export const rattle = synth(
  0.35,
  (t, noise) => (0.4 * Math.sin(TURN * 140 * t) + 0.2 * noise) * Math.exp(-40 * (t % 0.12)),
);
export const creak = synth(
  1.2,
  (t) => 0.25 * ((70 * t + 45 * t * t + 2 * Math.sin(9 * t)) % 1 < 0.15 ? 1 : -0.15) * Math.sin((Math.PI * t) / 1.2),
);
export const hum = synth(1, (t) => 0.15 * (Math.sin(TURN * 220 * t) + Math.sin(TURN * 331 * t)));
export const ticking = synth(1, (t) => 0.3 * Math.sin(TURN * (t < 0.5 ? 1500 : 1100) * t) * Math.exp(-120 * (t % 0.5)));
export const glyphs = ['E5', 'G5', 'B5', 'D6'].map((note) => tune(`${note} -`));
export const hint = tune('B5 E6', { step: 0.14 });
export const solved = tune('E5 G5 B5 E6 -', { step: 0.1 });
export const freedom = tune('E4 G#4 B4 E5 - B4 E5 E4+G#5+B4 - - -', { step: 0.17, voice: 'flute' });
export const knell = tune('E3+F3 - - E3+F3 - - E2+E3 - - -', { step: 0.3 });
export const musicBox = tune(
  'E4+B4 . E5 G5 F#5 . E5 . C4+B5 . A5 . B3+F#5 . D#5 . E4+E5 . G5 B5 A4+C6 . A5 . B3+F#5 . B4 . E4+E5 . . .',
  { step: 0.3, loop: true },
);

import { synth, tune } from 'roomlight/view';

const TURN = 2 * Math.PI;

export const pew = synth(0.16, (t) => 0.25 * Math.sin(-TURN * 110 * Math.exp(-16 * t)) * Math.exp(-14 * t));
export const thump = synth(
  0.3,
  (t) => 0.35 * Math.tanh(3 * Math.sin(-TURN * 40 * Math.exp(-9 * t))) * Math.exp(-9 * t),
);
export const tick = synth(0.08, (t, noise) => 0.3 * (noise + Math.sin(TURN * 1900 * t)) * Math.exp(-50 * t));
export const warp = synth(
  1,
  (t) => 0.3 * Math.sin(TURN * (120 + 330 * t) * t) * Math.sin(60 * t) * Math.sin(Math.PI * t),
);
export const ouch = tune('A4 Eb4 A3', { step: 0.07, voice: 'chip' });
export const charge = tune('C5 G5 C6 E6', { step: 0.05, voice: 'chip' });
export const siren = tune('A4 E5 A4 E5 A5 -', { step: 0.11, voice: 'chip' });
export const victory = tune('A4 C#5 E5 A5 . E5 A4+C#5+A5 - - -', { step: 0.13, voice: 'chip' });
export const defeat = tune('E4 - Eb4 - D4 - C#3+C#4 - - -', { step: 0.16, voice: 'chip' });
export const music = tune(
  'A2 A2 A3+E5 A2 A2 A3+C5 A2 G3 F2 F2 F3+C5 F2 F2 F3+A4 F2 E3 G2 G2 G3+D5 G2 G2 G3+B4 G2 G3 E2 E2 E3+B4 E2 E2+G#4 E3 E2+B4 G#3',
  { step: 0.15, voice: 'chip', loop: true },
);

let rumble = 0;
export const boom = synth(0.9, (t, noise) => {
  rumble += (noise - rumble) * (0.02 + 0.3 * Math.exp(-12 * t));
  return (2.5 * rumble + 0.5 * Math.sin(TURN * (75 - 30 * t) * t)) * Math.exp(-5 * t);
});

import { synth, tune } from 'roomlight/view';

const TURN = 2 * Math.PI;

/** Noise with its highs taken off. `openness` is from 0 to 1. */
function muffled(seconds: number, openness: (time: number) => number, level: (time: number) => number): Float32Array {
  let held = 0;
  return synth(seconds, (time, noise) => {
    held += (noise - held) * openness(time);
    return held * level(time);
  });
}

export const grind = muffled(
  0.6,
  () => 0.04,
  (t) => 3.5 * (0.6 + 0.4 * Math.sin(140 * t)) * Math.sin((Math.PI * t) / 0.6),
);
export const whoosh = muffled(
  0.45,
  (t) => 0.5 * Math.exp(-5 * t),
  (t) => 1.4 * Math.min(1, 30 * t) * Math.exp(-6 * t),
);
export const crumble = muffled(
  0.7,
  () => 0.15,
  (t) => 2.5 * Math.sin(70 * t * (1 - t / 2)) ** 2 * Math.exp(-5 * t),
);
export const click = synth(
  0.25,
  (t, noise) => (0.5 * noise + 0.6 * Math.sin(TURN * 190 * t)) * Math.exp(-45 * (t % 0.11)),
);
export const thunk = synth(
  0.35,
  (t) => 0.5 * Math.sin(TURN * 170 * t) * (0.6 + 0.4 * Math.sin(170 * t)) * Math.exp(-13 * t),
);
export const sting = synth(
  0.5,
  (t, noise) => 0.8 * Math.sin(TURN * (150 - 110 * t) * t) * Math.exp(-7 * t) + 0.5 * noise * Math.exp(-30 * t),
);
export const lock = tune('E6 E6', { step: 0.08, voice: 'chip' });
export const shimmer = tune('D6 A6', { step: 0.1 });
export const treasure = tune('D5 F5 A5 D6', { step: 0.06 });
export const triumph = tune('D4 F#4 A4 - D5 . A4 D4+F#4+D5 - - -', { step: 0.16, voice: 'flute' });
export const doom = tune('A3 - G#3 - F3 - D2+D3 - - -', { step: 0.2, voice: 'flute' });
export const drums = tune('D2 . D2 A2 . D2 D3+D4 . D2 . D2 A2 . C3+F4 A2+Eb4 .', {
  step: 0.16,
  voice: 'pluck',
  loop: true,
});

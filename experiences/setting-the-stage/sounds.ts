import { synth, tune } from 'roomlight/view';
import { TURN } from './brushes.js';
import type { Theme } from './rules.js';

const LOOP_SECONDS = 4;

/** A loop of noise with its highs taken off, under whatever else is given. `openness` is from 0 to 1. */
function bed(
  openness: (turn: number) => number,
  level: number,
  extra: (time: number, noise: number) => number,
): Float32Array {
  let held = 0;
  return synth(LOOP_SECONDS, (time, noise) => {
    held += (noise - held) * openness((TURN * time) / LOOP_SECONDS);
    return level * held + extra(time, noise);
  });
}

/** A short rising note, once in each period. */
const drip = (time: number, period: number, hertz: number): number => {
  const age = time % period;
  return Math.sin(TURN * hertz * age * (1 + 9 * age)) * Math.exp(-45 * age);
};

export const AMBIENCE: Record<Theme, Float32Array> = {
  rainforest: bed(
    () => 0.35,
    0.25,
    (t) => 0.07 * (drip(t, 0.57, 1300) + drip(t, 0.8, 1750)),
  ),
  volcano: bed(
    (turn) => 0.006 + 0.002 * Math.sin(turn),
    5,
    (_, noise) => (noise > 0.9997 ? 0.4 : 0),
  ),
  reef: bed(
    () => 0.012,
    1.8,
    (t) => 0.1 * (drip(t, 1.33, 380) + drip(t + 0.2, 2, 520)),
  ),
  winter: bed(
    (turn) => 0.03 + 0.02 * Math.sin(turn),
    1,
    () => 0,
  ),
};

export const sweep = tune('C4 G4 C5 E5 G5 C6', { step: 0.07 });
/** A pentatonic scale, so that any order of planting is a tune. */
export const notes = ['C5', 'D5', 'E5', 'G5', 'A5', 'C6'].map((note) => tune(note));
export const pluck = tune('G4 C4', { step: 0.06, voice: 'pluck' });
export const plop = synth(0.15, (t) => 0.25 * drip(t, 1, 420));
export const squelch = synth(
  0.2,
  (t, noise) => (0.4 * noise * Math.sin(300 * t) + 0.4 * Math.sin(TURN * (260 - 500 * t) * t)) * Math.exp(-20 * t),
);

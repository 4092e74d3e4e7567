import { synth, tune } from 'roomlight/view';

const TURN = 2 * Math.PI;

/** A squeaky voice: each syllable slides from one pitch to another. */
function voice(syllables: [fromHz: number, toHz: number, seconds: number][]): Float32Array {
  let phase = 0;
  let last = 0;
  return synth(
    syllables.reduce((total, [, , seconds]) => total + seconds, 0),
    (time) => {
      let within = time;
      let index = 0;
      while (index < syllables.length - 1 && within > syllables[index][2]) within -= syllables[index++][2];
      const [from, to, seconds] = syllables[index];
      const share = Math.min(1, within / seconds);
      phase += TURN * (from + (to - from) * share) * (1 + 0.025 * Math.sin(45 * time)) * (time - last);
      last = time;
      return (
        0.4 *
        Math.sqrt(Math.sin(Math.PI * share)) *
        (Math.sin(phase) + 0.45 * Math.sin(2 * phase) + 0.2 * Math.sin(4 * phase))
      );
    },
  );
}

export const yooHoo = voice([
  [620, 900, 0.22],
  [700, 590, 0.34],
]);
export const giggle = voice([
  [900, 820, 0.09],
  [850, 760, 0.09],
  [790, 700, 0.09],
  [720, 600, 0.14],
]);
export const rumble = synth(
  0.5,
  (t, noise) => (0.25 * noise * Math.sin(90 * t) ** 8 + 0.3 * Math.sin(TURN * 70 * t)) * Math.exp(-4 * t),
);
export const pop = synth(0.14, (t) => 0.6 * Math.sin(TURN * (220 + 2600 * t) * t) * Math.exp(-18 * t));
export const bonk = synth(
  0.35,
  (t, noise) => 0.8 * Math.sin(TURN * (330 - 330 * t) * t) * Math.exp(-13 * t) + 0.5 * noise * Math.exp(-70 * t),
);
export const clang = synth(
  0.6,
  (t) => 0.22 * (Math.sin(TURN * 830 * t) + Math.sin(TURN * 1370 * t) + Math.sin(TURN * 2210 * t)) * Math.exp(-8 * t),
);
export const coin = tune('E5 B5', { step: 0.07 });
export const beep = tune('A5', { voice: 'chip' });
export const whistle = tune('G5 C6 E6 G6 -', { step: 0.09, voice: 'flute' });
export const fanfare = tune('C5 E5 G5 C6 . G5 C5+E5+C6 - - -', { step: 0.13, voice: 'flute' });
export const music = tune(
  'C3+E5 G4 G3+G5 E5 C3+D5 C5 G3 G4 F3+A4 C5 C4+F5 E5 F3+D5 . C4 A4 G3+B4 D5 D3+G5 F5 G3+E5 D5 D3 B4 C3+C5 E5 G3+G4 B4 C3+C5 . G3 .',
  { step: 0.19, voice: 'pluck', loop: true },
);

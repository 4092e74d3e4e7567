import { SAMPLE_RATE, synth } from './sound.js';

const SEMITONES: Record<string, number> = { C: -9, D: -7, E: -5, F: -4, G: -2, A: 0, B: 2 };
const ATTACK_SECONDS = 0.006;
const LEVEL = 0.3;

/** `wave` takes the phase and the seconds since the note began. `rings` is how long it takes to die away after its end. */
const VOICES = {
  bell: {
    rings: 0.7,
    wave: (phase, t) => Math.sin(phase + 1.2 * Math.exp(-7 * t) * Math.sin(3.5 * phase)) * Math.exp(-3 * t),
  },
  pluck: {
    rings: 0.15,
    wave: (phase, t) => Math.sin(phase + 2 * Math.exp(-14 * t) * Math.sin(phase)) * Math.exp(-6 * t),
  },
  flute: {
    rings: 0.12,
    wave: (phase, t) =>
      Math.min(1, 20 * t) * (0.8 * Math.sin(phase + 0.5 * Math.sin(32 * t)) + 0.15 * Math.sin(2 * phase)),
  },
  chip: { rings: 0.03, wave: (phase, t) => 0.6 * Math.tanh(4 * Math.sin(phase)) * Math.exp(-3 * t) },
} satisfies Record<string, { rings: number; wave(phase: number, time: number): number }>;

export interface TuneOptions {
  /** The length of one step in seconds; 0.12 unless given. */
  step?: number;
  /** A bell unless given. */
  voice?: keyof typeof VOICES;
  /** Makes it exactly as long as its steps, with the last notes ringing into the first. */
  loop?: boolean;
}

function hertzOf(note: string): number {
  const [, letter, accidental, octave] = note.match(/^([A-G])([#b]?)([0-8])$/) ?? [];
  if (!letter) throw new RangeError(`"${note}" is not a note. Write C4, F#5 or Bb3, "." for a rest and "-" to hold.`);
  return 440 * 2 ** (Number(octave) - 4 + (SEMITONES[letter] + ({ '#': 1, b: -1 }[accidental] ?? 0)) / 12);
}

/** A jingle or a loop from steps with spaces between them: a note, a chord, `.` for a rest or `-` to hold. `tune('C5 E5 . C5+G5 -')` */
export function tune(score: string, { step = 0.12, voice = 'bell', loop = false }: TuneOptions = {}): Float32Array {
  if (!Object.hasOwn(VOICES, voice))
    throw new RangeError(`"${voice}" is not a voice. Use ${Object.keys(VOICES).join(', ')}.`);
  const { rings, wave } = VOICES[voice];
  const steps = score.trim().split(/\s+/);
  const samples = synth(steps.length * step + (loop ? 0 : rings), () => 0);
  steps.forEach((chord, index) => {
    if (chord === '.' || chord === '-') return;
    let held = 1;
    while (steps[index + held] === '-') held++;
    const [first, seconds] = [Math.round(index * step * SAMPLE_RATE), held * step + rings];
    for (const hertz of chord.split('+').map(hertzOf))
      for (let i = 0; i < seconds * SAMPLE_RATE; i++) {
        const time = i / SAMPLE_RATE;
        const envelope = Math.min(1, time / ATTACK_SECONDS, (seconds - time) / rings);
        samples[(first + i) % samples.length] += LEVEL * envelope * wave(2 * Math.PI * hertz * time, time);
      }
  });
  return samples.map(Math.tanh);
}

import { expect, test } from 'vitest';
import { Dice } from '../dice.js';
import { BOUNCE_CELL, Darkroom } from './darkroom.js';

test.each([
  [16, 16],
  [37, 21],
  [130, 70],
])('a film of %ix%i pixels develops as the plain formula says', (width, height) => {
  const dice = new Dice(width);
  const filled = (Type, length, below) => Type.from({ length }, () => dice.below(below));
  const count = width * height;
  const [solids, steady, profile] = [
    filled(Uint16Array, count, 3),
    filled(Int32Array, count, 900),
    filled(Int32Array, 50, 4096),
  ];
  const lit = {
    pixels: Int32Array.from(solids.keys()),
    strengths: filled(Uint16Array, count, 2048),
    indices: filled(Int32Array, count, 50),
  };
  const gains = [1 / 4095, 0.25 / 4095];
  const film = new Darkroom({ width, height }, solids, 2, 0, dice).load(steady, profile.length);
  const bounced = filled(Int32Array, film.bounced.length, 300);
  film.bounced.set(bounced);
  film.addStripes(lit, profile, 10);
  const levels = film.develop(gains);
  const misses = [...steady].map((base, i) => {
    const cell =
      Math.floor(i / width / BOUNCE_CELL) * Math.ceil(width / BOUNCE_CELL) + Math.floor((i % width) / BOUNCE_CELL);
    const light = base + ((lit.strengths[i] * profile[lit.indices[i]]) >> 10) + bounced[cell];
    const step = Math.floor(4095 * light * (gains[solids[i]] ?? 0));
    return Math.abs(levels[i] - 255 * Math.min(1, step / 4095) ** (1 / 2.2));
  });
  expect(Math.max(...misses)).toBeLessThan(1.5);
});

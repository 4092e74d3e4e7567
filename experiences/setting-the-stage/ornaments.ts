import { type Piece, sculpt } from 'roomlight/view';
import type { Mesh } from 'three';
import { TURN } from './brushes.js';
import type { Theme } from './rules.js';

// Each is a rosette of radius 1, which looks right on a wall as on a floor.

/** Copies of a piece that lies along +Z, `out` from the middle and tipped up by `lift`. */
const around = (count: number, out: number, lift: number, piece: Piece, offset = 0): Piece[] =>
  Array.from({ length: count }, (_, i) => {
    const angle = (TURN * (i + offset)) / count;
    const [x, y, z] = [Math.cos(lift) * Math.sin(angle), Math.sin(lift), Math.cos(lift) * Math.cos(angle)];
    return { ...piece, at: [out * x, 0.08 + out * y, out * z], turn: [Math.atan2(-y, z), Math.asin(x), 0] };
  });

const flower = (color: string): Mesh =>
  sculpt([
    ...around(5, 0.65, 0.05, { shape: 'gem', color: '#4fc23c', size: [0.6, 0.08, 1.1], glow: 0.3 }, 0.5),
    ...around(7, 0.5, 0.4, { color, size: [0.42, 0.12, 0.8], glow: 0.55 }),
    { color: '#ffe14a', size: 0.42, at: [0, 0.3, 0], glow: 0.7 },
  ]);

const crystal = (color: string): Mesh =>
  sculpt([
    ...around(6, 0.5, 0.45, { shape: 'gem', color, size: [0.45, 0.45, 1.3], glow: 0.4 }),
    { shape: 'gem', color: 'white', size: [0.55, 1.7, 0.55], at: [0, 0.5, 0], glow: 0.3 },
  ]);

const starfish = (color: string): Mesh =>
  sculpt([
    ...around(5, 0.25, 0, { shape: 'gem', color, size: [0.7, 0.45, 1.7], glow: 0.4 }),
    ...[0.35, 0.62].flatMap((out) => around(5, out, 0.3 - out / 3, { color: 'white', size: 0.13, glow: 0.7 })),
    { color, size: [0.6, 0.45, 0.6], at: [0, 0.1, 0], glow: 0.4 },
  ]);

const snowflake = (color: string): Mesh =>
  sculpt([
    ...around(6, 0.5, 0.05, { shape: 'box', color, size: [0.12, 0.08, 1], glow: 0.8 }),
    ...around(6, 0.65, 0.05, { shape: 'gem', color, size: [0.6, 0.1, 0.22], glow: 0.8 }),
    ...around(6, 0.95, 0.05, { shape: 'gem', color: 'white', size: 0.24, glow: 1 }),
    { shape: 'gem', color: 'white', size: 0.5, at: [0, 0.12, 0], glow: 0.8 },
  ]);

const family = (make: (color: string) => Mesh, colors: string[]): { color: string; model: Mesh }[] =>
  colors.map((color) => ({ color, model: make(color) }));

export const ORNAMENTS: Record<Theme, { color: string; model: Mesh }[]> = {
  rainforest: family(flower, ['#ff5d8f', '#ff9a2a', '#c08cff']),
  volcano: family(crystal, ['#3fe8ff', '#c86bff', '#5cff8a']),
  reef: family(starfish, ['#ff7a3a', '#ff4f8a', '#ffd23a']),
  winter: family(snowflake, ['#ffd86b', '#7ff0ff', '#ff8ad0']),
};

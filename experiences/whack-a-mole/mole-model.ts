import { type Piece, sculpt } from 'roomlight/view';
import { DodecahedronGeometry, Group, type Mesh } from 'three';
import type { Breed } from './rules.js';

// Everything here is sized for a burrow of radius 1. A face is towards +Z.

const FURS: Record<Breed, string> = { plain: '#cf8850', miner: '#b98a78', golden: '#ffbe1e' };
const SKIN = '#ff9f96';
const DARK = '#170b06';

const openEyes: Piece[] = [
  { color: 'white', size: [0.32, 0.38, 0.2], at: [0.22, 0.2, 0.47], glow: 0.6, pair: true },
  { color: DARK, size: [0.17, 0.21, 0.1], at: [0.2, 0.19, 0.55], pair: true },
  { color: 'white', size: 0.06, at: [0.17, 0.24, 0.6], glow: 1, pair: true },
  { shape: 'box', color: DARK, size: [0.26, 0.06, 0.06], at: [0.24, 0.43, 0.41], turn: [0, 0.3, 0.25], pair: true },
];
const crossedEyes = [0.75, -0.75].map(
  (tilt): Piece => ({
    shape: 'box',
    color: DARK,
    size: [0.3, 0.07, 0.08],
    at: [0.23, 0.2, 0.53],
    turn: [0, 0.3, tilt],
    pair: true,
  }),
);

const headOf = (breed: Breed, eyes: Piece[]): Mesh =>
  sculpt([
    { color: FURS[breed], size: [1.26, 1.2, 1.2], glow: breed === 'golden' ? 0.4 : 0.1 },
    { color: '#ffe3bd', size: [0.42, 0.38, 0.36], at: [0.15, -0.16, 0.48], glow: 0.25, pair: true },
    { color: '#ff5f7e', size: [0.32, 0.24, 0.24], at: [0, -0.02, 0.66], glow: 0.3 },
    { color: '#5c1014', size: [0.34, 0.26, 0.14], at: [0, -0.36, 0.44] },
    { shape: 'box', color: 'white', size: [0.11, 0.19, 0.05], at: [0.062, -0.38, 0.56], glow: 0.7, pair: true },
    { color: SKIN, size: [0.24, 0.26, 0.12], at: [0.52, 0.34, 0.08], pair: true },
    ...eyes,
  ]);

const bodyOf = (breed: Breed): Mesh =>
  sculpt([
    { color: FURS[breed], size: [1.2, 2, 1.2], at: [0, -0.2, 0], glow: 0.1 },
    { color: '#f0c99a', size: [0.75, 1, 0.5], at: [0, 0, 0.38] },
  ]);

const byBreed = <T>(make: (breed: Breed) => T): Record<Breed, T> => ({
  plain: make('plain'),
  miner: make('miner'),
  golden: make('golden'),
});
const heads = byBreed((breed) => ({ alert: headOf(breed, openEyes), dizzy: headOf(breed, crossedEyes) }));
const bodies = byBreed(bodyOf);

const paws = sculpt([
  { color: SKIN, size: [0.32, 0.26, 0.24], at: [0.5, -0.42, 0.3], glow: 0.2, pair: true },
  ...[-0.1, 0, 0.1].map(
    (x): Piece => ({ color: 'white', size: [0.07, 0.17, 0.07], at: [0.5 + x, -0.51, 0.4], glow: 0.5, pair: true }),
  ),
]);

export const helmet = sculpt([
  { color: '#ffd21f', size: [1.14, 0.74, 1.1], at: [0, 0.46, -0.06], glow: 0.3 },
  { shape: 'cylinder', color: '#f5a800', size: [1.34, 0.07, 1.34], at: [0, 0.42, 0], turn: [-0.15, 0, 0], glow: 0.2 },
  { shape: 'cylinder', color: '#555c66', size: [0.34, 0.16, 0.34], at: [0, 0.66, 0.42], turn: [1.4, 0, 0] },
  { color: '#fffbe0', size: [0.26, 0.26, 0.1], at: [0, 0.67, 0.5], glow: 1 },
]);

export const star = sculpt(
  [0, 1, 2].map((i) => ({
    shape: 'gem',
    color: '#ffe94a',
    size: [0.16, 0.46, 0.1],
    turn: [0, 0, (i * Math.PI) / 3],
    glow: 1,
  })),
);

/** Lumps of earth around the hole. */
export const clods = sculpt(
  Array.from({ length: 15 }, (_, i) => ({
    shape: new DodecahedronGeometry(1),
    color: ['#4a2c14', '#5e3a1c', '#754a24'][i % 3],
    size: 0.14 + 0.025 * ((i * 2) % 3),
    at: [0.8 * Math.cos((i / 15) * 2 * Math.PI), 0.04, 0.8 * Math.sin((i / 15) * 2 * Math.PI)],
    turn: [i, 2 * i, 0],
  })),
);

export function moleModel(breed: Breed, mood: 'alert' | 'dizzy'): { mole: Group; head: Group; hands: Mesh } {
  const hands = paws.clone();
  const head = new Group().add(heads[breed][mood].clone(), hands);
  head.position.y = 0.62;
  return { mole: new Group().add(bodies[breed].clone(), head), head, hands };
}

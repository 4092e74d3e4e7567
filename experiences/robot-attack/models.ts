import { type Piece, sculpt } from 'roomlight/view';
import type { Mesh } from 'three';
import type { Model } from './rules.js';

// Everything here is sized for an entity of radius 1, and faces +Z.

export const CYAN = '#3ff3ff';
export const RED = '#ff3b30';
const WHITE = '#f4f8ff';
const BLUE = '#2f7dff';
const STEEL = '#8a90a8';
const LYING: Piece['turn'] = [Math.PI / 2, 0, 0];

export const heroBody = sculpt([
  { color: WHITE, size: [1.25, 1.25, 1.05], at: [0, 1.45, 0], glow: 0.3 },
  { color: CYAN, size: [0.45, 0.45, 0.2], at: [0, 1.5, 0.46], glow: 1 },
  { color: WHITE, size: [1.55, 1.3, 1.4], at: [0, 2.5, 0.05], glow: 0.3 },
  { color: '#10204a', size: [1.25, 0.75, 0.8], at: [0, 2.55, 0.42] },
  { color: CYAN, size: [0.26, 0.36, 0.16], at: [0.26, 2.6, 0.76], glow: 1, pair: true },
  {
    shape: 'cylinder',
    color: BLUE,
    size: [0.55, 0.25, 0.55],
    at: [0.78, 2.5, 0],
    turn: [0, 0, Math.PI / 2],
    glow: 0.4,
    pair: true,
  },
  { shape: 'box', color: BLUE, size: [0.22, 0.3, 0.95], at: [0, 3.1, -0.05], glow: 0.5 },
  { color: BLUE, size: 0.55, at: [0.72, 1.7, 0], glow: 0.3, pair: true },
  {
    shape: 'cylinder',
    color: WHITE,
    size: [0.42, 0.95, 0.42],
    at: [0.8, 1.35, 0.45],
    turn: LYING,
    glow: 0.3,
    pair: true,
  },
  { color: CYAN, size: 0.36, at: [0.8, 1.35, 0.95], glow: 1, pair: true },
  { shape: 'cylinder', color: '#ffb52e', size: [0.42, 0.9, 0.42], at: [0.25, 1.5, -0.6], glow: 0.4, pair: true },
]);

/** Hangs from the hip. */
export const heroLeg = sculpt([
  { shape: 'cylinder', color: STEEL, size: [0.32, 0.7, 0.32], at: [0, -0.35, 0] },
  { color: BLUE, size: [0.55, 0.45, 0.85], at: [0, -0.78, 0.12], glow: 0.3 },
]);

const tankPieces = (paint: string): Piece[] => [
  { shape: 'box', color: '#4a4f66', size: [0.42, 0.42, 1.7], at: [0.68, 0.22, 0], pair: true },
  ...[-0.6, -0.2, 0.2, 0.6].map(
    (z): Piece => ({ shape: 'box', color: STEEL, size: [0.48, 0.48, 0.14], at: [0.68, 0.23, z], pair: true }),
  ),
  { shape: 'box', color: paint, size: [1, 0.42, 1.45], at: [0, 0.45, 0], glow: 0.3 },
  { shape: 'box', color: '#ffe14a', size: [0.24, 0.14, 0.08], at: [0.3, 0.5, 0.74], glow: 1, pair: true },
  { color: paint, size: [1.05, 0.95, 1.05], at: [0, 0.78, -0.1], glow: 0.3 },
  {
    shape: 'box',
    color: '#fff3a0',
    size: [0.28, 0.1, 0.14],
    at: [0.19, 1.08, 0.24],
    turn: [0, 0, 0.35],
    glow: 1,
    pair: true,
  },
  { shape: 'cylinder', color: WHITE, size: [0.24, 0.9, 0.24], at: [0, 0.8, 0.7], turn: LYING },
  { shape: 'cylinder', color: STEEL, size: [0.36, 0.2, 0.36], at: [0, 0.8, 1.1], turn: LYING },
];

export const robots: Record<Model, Mesh> = {
  scout: sculpt([
    { color: RED, size: [1.3, 0.95, 1.4], at: [0, 0.75, 0], glow: 0.35 },
    { color: '#30080c', size: [0.8, 0.62, 0.5], at: [0, 0.88, 0.48] },
    { color: '#ffe14a', size: [0.48, 0.4, 0.3], at: [0, 0.92, 0.64], glow: 1 },
    { shape: 'cone', color: WHITE, size: [0.24, 0.6, 0.24], at: [0.3, 0.5, 0.85], turn: LYING, pair: true },
    ...[-0.3, 0.1].map(
      (z): Piece => ({ shape: 'cone', color: '#ffb52e', size: [0.3, 0.45, 0.3], at: [0, 1.35, z], glow: 0.6 }),
    ),
  ]),
  tank: sculpt(tankPieces('#ff7a1c')),
  boss: sculpt([
    ...tankPieces('#d633ff'),
    {
      shape: 'cylinder',
      color: WHITE,
      size: [0.2, 0.9, 0.2],
      at: [0.55, 0.75, 0.5],
      turn: [Math.PI / 2, 0, -0.4],
      pair: true,
    },
    {
      shape: 'cone',
      color: '#ffe14a',
      size: [0.22, 0.7, 0.22],
      at: [0.42, 1.35, -0.1],
      turn: [0, 0, -0.5],
      glow: 0.7,
      pair: true,
    },
  ]),
};

export const scoutLegs = sculpt(
  [-0.6, 0, 0.6].flatMap((yaw): Piece[] => [
    {
      shape: 'box',
      color: STEEL,
      size: [0.8, 0.16, 0.18],
      at: [0.8, 0.62, -0.8 * yaw],
      turn: [0, yaw, 0.2],
      pair: true,
    },
    {
      shape: 'cone',
      color: '#ffb52e',
      size: [0.22, 0.75, 0.22],
      at: [1.15, 0.36, -1.15 * yaw],
      turn: [0, 0, Math.PI + 0.15],
      glow: 0.4,
      pair: true,
    },
  ]),
);

export const muzzleGlow = sculpt([{ color: '#fff3a0', size: 0.6, glow: 1 }]);

export const battery = sculpt([
  { shape: 'cylinder', color: '#4dff6a', size: [0.9, 1.3, 0.9], glow: 0.7 },
  { shape: 'cylinder', color: WHITE, size: [0.96, 0.25, 0.96], at: [0, 0.6, 0], glow: 0.4 },
  { shape: 'cylinder', color: WHITE, size: [0.35, 0.3, 0.35], at: [0, 0.8, 0], glow: 0.4 },
]);

import { type Piece, sculpt } from 'roomlight/view';
import { OctahedronGeometry } from 'three';

const JADE = '#35c79a';
const GOLD = '#ffc23a';
const LYING: Piece['turn'] = [Math.PI / 2, 0, 0];

/** For a niche of radius 1. It faces +Z, with its blowpipe at the origin's height. */
export const mask = sculpt([
  { color: JADE, size: [1.35, 1.7, 0.9], at: [0, 0.25, 0], glow: 0.2 },
  { shape: 'box', color: GOLD, size: [1.25, 0.2, 0.55], at: [0, 0.82, 0.1], glow: 0.3 },
  ...[0, 0.45, 0.9].map(
    (tilt, i): Piece => ({
      shape: 'gem',
      color: ['#ff4a3a', GOLD, '#3aa6ff'][i],
      size: [0.36, 0.95, 0.2],
      at: [0.85 * Math.sin(tilt), 0.35 + 0.85 * Math.cos(tilt), 0],
      turn: [0, 0, -tilt],
      glow: 0.4,
      pair: tilt > 0,
    }),
  ),
  { shape: 'box', color: '#08251e', size: [0.48, 0.28, 0.2], at: [0.3, 0.5, 0.33], turn: [0, 0.3, 0.3], pair: true },
  { shape: 'gem', color: '#1d8f6c', size: [0.3, 0.55, 0.4], at: [0, 0.3, 0.42] },
  { shape: 'cylinder', color: GOLD, size: [0.36, 0.12, 0.36], at: [0.72, 0.15, 0], turn: LYING, glow: 0.3, pair: true },
  { shape: 'cylinder', color: GOLD, size: [0.52, 0.45, 0.52], at: [0, -0.15, 0.45], turn: LYING, glow: 0.3 },
  { shape: 'cylinder', color: '#140805', size: [0.32, 0.48, 0.32], at: [0, -0.15, 0.45], turn: LYING },
]);

export const maskEyes = sculpt([
  { color: '#ff2a14', size: [0.3, 0.2, 0.14], at: [0.3, 0.5, 0.44], turn: [0, 0.3, 0.3], glow: 1, pair: true },
]);

/** In metres, with its tip at the origin. It is far stouter than a real dart, whose light would be lost. */
export const dart = sculpt([
  { shape: 'cone', color: 'white', size: [0.04, 0.09, 0.04], at: [0, 0, -0.045], turn: LYING, glow: 0.8 },
  { shape: 'cylinder', color: '#ffe9a8', size: [0.02, 0.24, 0.02], at: [0, 0, -0.2], turn: LYING, glow: 0.7 },
  { shape: 'gem', color: '#ff3a2a', size: [0.12, 0.014, 0.16], at: [0, 0, -0.3], glow: 1 },
  { shape: 'gem', color: '#ff3a2a', size: [0.014, 0.12, 0.16], at: [0, 0, -0.3], glow: 1 },
]);

export const GEM_COLORS = ['#2bff9a', '#38c8ff', '#ff4fd0', '#ffe14a', '#a875ff', '#ff5a3c'];

export const gems = GEM_COLORS.map((color) =>
  sculpt(
    [0, Math.PI / 4].map(
      (yaw, i): Piece => ({
        shape: new OctahedronGeometry(0.5),
        color: i ? 'white' : color,
        size: i ? [1.12, 1.5, 1.12] : [1.25, 1.7, 1.25],
        turn: [0, yaw, 0],
        glow: 0.6,
      }),
    ),
  ),
);

/** On a wall, where -Z is up. */
export const sconce = sculpt([
  { shape: 'cone', color: '#6b4322', size: [0.4, 1.2, 0.4], at: [0, 0.25, 0.55], turn: LYING },
  { shape: 'cylinder', color: GOLD, size: [0.62, 0.2, 0.62], at: [0, 0.25, 0], turn: LYING, glow: 0.4 },
]);

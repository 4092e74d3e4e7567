import { type Piece, sculpt } from 'roomlight/view';
import { CylinderGeometry, TorusGeometry } from 'three';

// Each stands upright on y = 0, faces +Z, and is 2 wide.

const GOLD = '#ffc83d';
const WOOD = '#a85a26';
const RING = new TorusGeometry(0.5, 0.16, 6, 14);
const VAULT = new CylinderGeometry(0.5, 0.5, 1, 10, 1, false, 0, Math.PI).rotateZ(Math.PI / 2);

export const WICK_HEIGHT = 2.3;
export const candle = sculpt([
  { shape: 'cylinder', color: GOLD, size: [1.8, 0.16, 1.8], at: [0, 0.1, 0], glow: 0.35 },
  { shape: 'cylinder', color: GOLD, size: [0.95, 0.4, 0.95], at: [0, 0.35, 0], glow: 0.35 },
  { shape: RING, color: GOLD, size: 0.6, at: [1, 0.4, 0], glow: 0.35 },
  { shape: 'cylinder', color: '#fff3dc', size: [0.72, 1.7, 0.72], at: [0, 1.25, 0], glow: 0.55 },
  ...[0.4, 2.2, 4.3].map(
    (angle, i): Piece => ({
      color: 'white',
      size: [0.22, 0.5 + 0.2 * i, 0.22],
      at: [0.33 * Math.sin(angle), 1.85 - 0.1 * i, 0.33 * Math.cos(angle)],
      glow: 0.6,
    }),
  ),
  { shape: 'cylinder', color: '#30201a', size: [0.1, 0.3, 0.1], at: [0, 2.2, 0] },
]);

export const flame = sculpt([
  { color: '#fff7c8', size: [0.75, 0.9, 0.75], at: [0, 0.35, 0], glow: 1 },
  { shape: 'cone', color: '#ffe066', size: [0.66, 1, 0.66], at: [0, 1.05, 0], glow: 1 },
]);

export const LID_HINGE: [number, number, number] = [0, 0.85, -0.62];
export const chest = sculpt([
  { shape: 'box', color: WOOD, size: [1.9, 0.85, 1.24], at: [0, 0.425, 0], glow: 0.2 },
  { shape: 'box', color: GOLD, size: [0.2, 0.87, 1.3], at: [0.72, 0.425, 0], glow: 0.3, pair: true },
  { shape: 'box', color: GOLD, size: [1.96, 0.12, 1.3], at: [0, 0.06, 0], glow: 0.3 },
  { shape: 'box', color: '#ffeea0', size: [1.65, 0.04, 1], at: [0, 0.86, 0], glow: 1 },
  { shape: 'box', color: GOLD, size: [0.42, 0.46, 0.1], at: [0, 0.62, 0.64], glow: 0.4 },
  { shape: 'gem', color: '#5cf0ff', size: [0.26, 0.34, 0.2], at: [0, 0.62, 0.7], glow: 1 },
]);

/** Its origin is the hinge. */
export const lid = sculpt([
  { shape: VAULT, color: WOOD, size: [1.9, 1, 1.24], at: [0, 0, 0.62], glow: 0.2 },
  { shape: VAULT, color: GOLD, size: [0.2, 1.07, 1.3], at: [0.72, 0, 0.62], glow: 0.3, pair: true },
  { shape: 'box', color: '#7a1c30', size: [1.92, 0.08, 1.26], at: [0, 0.02, 0.62], glow: 0.3 },
]);

export const key = sculpt([
  { shape: RING, color: GOLD, size: 0.6, at: [-0.55, 0, 0], glow: 0.7 },
  { shape: 'box', color: GOLD, size: [1.2, 0.16, 0.16], at: [0.3, 0, 0], glow: 0.7 },
  ...[0.55, 0.82].map(
    (x): Piece => ({ shape: 'box', color: GOLD, size: [0.15, 0.36, 0.14], at: [x, -0.2, 0], glow: 0.7 }),
  ),
]);

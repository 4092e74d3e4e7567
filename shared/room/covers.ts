import type { Vec3 } from '../math/vec3.js';
import type { Coverage } from './coverage.js';

/** How a map draws one kind of place. Each has its own size of tile too, for those who cannot tell the colours. */
export interface MapLook {
  name: string;
  color: string;
  size: number;
}

export const COVERS = {
  playable: { name: 'Lit and sensed', color: '#3fb6a8', size: 0.9 },
  tooFar: { name: 'Lit, too far for touch', color: '#f08a3c', size: 0.78 },
  lit: { name: 'Lit, not sensed', color: '#ffc861', size: 0.62 },
  sensed: { name: 'Sensed, dark', color: '#a78bfa', size: 0.45 },
  gap: { name: 'Gap', color: '#ff7a6b', size: 0.22 },
} satisfies Record<string, MapLook>;
export type Cover = keyof typeof COVERS;

export function coverAt(coverage: Coverage, point: Vec3, normal: Vec3): Cover {
  const isSensed = coverage.isSensed(point, normal);
  if (!coverage.isLit(point, normal)) return isSensed ? 'sensed' : 'gap';
  if (isSensed) return 'playable';
  return coverage.isTooFar(point, normal) ? 'tooFar' : 'lit';
}

import type { Vec3 } from './vec3.js';

/** Unit vectors spread evenly over the sphere, along a Fibonacci spiral. */
export function spreadDirections(count: number): Vec3[] {
  return Array.from({ length: count }, (_, i) => {
    const y = 1 - (2 * i + 1) / count;
    const turn = i * Math.PI * (3 - Math.sqrt(5));
    const level = Math.sqrt(1 - y * y);
    return [level * Math.sin(turn), y, level * Math.cos(turn)];
  });
}

import type { Pattern, ProjectorInfo } from '../../../shared/devices/projector.js';

// Four-step phase shifting (Srinivasan, Liu and Halioua 1984), across the picture and then down it.

export const STEPS = 4;
const LEVELS = 8;
/**
 * The fringes' period at the picture's first and last pixel, as shares of its width. With one period, a shift by just
 * that much would look like none.
 */
const PERIOD = { first: 1 / 32, last: 1 / 18 };

export type Axis = 0 | 1;

const lengthOf = ({ width, height }: ProjectorInfo, axis: Axis): number => (axis === 0 ? width : height);

/** In pixels. It grows evenly along the axis. */
export function periodAt(size: ProjectorInfo, axis: Axis, pixel: number): number {
  return size.width * (PERIOD.first + ((PERIOD.last - PERIOD.first) * pixel) / lengthOf(size, axis));
}

/** The integral of 2π over the period. */
export function phaseAt(size: ProjectorInfo, axis: Axis, pixel: number): number {
  const growth = (size.width * (PERIOD.last - PERIOD.first)) / lengthOf(size, axis);
  return ((2 * Math.PI) / growth) * Math.log(periodAt(size, axis, pixel) / periodAt(size, axis, 0));
}

/** Each is half as bright as white on the whole, so a camera's exposure stays as it is. */
export function fringePatterns(size: ProjectorInfo): Pattern[] {
  return ([0, 1] as const).flatMap((axis) =>
    Array.from({ length: STEPS }, (_, step) => {
      const levels = Uint8Array.from({ length: lengthOf(size, axis) }, (_, pixel) =>
        Math.round((LEVELS * (1 + Math.cos(phaseAt(size, axis, pixel) - (2 * Math.PI * step) / STEPS))) / 2),
      );
      const all = new Uint8Array(lengthOf(size, axis === 0 ? 1 : 0)).fill(1);
      return Array.from({ length: LEVELS }, (_, below) => {
        const grey = Math.round((255 * (below + 1)) / LEVELS);
        const lit = levels.map((level) => Number(level === below + 1));
        return { color: [grey, grey, grey], columns: axis === 0 ? lit : all, rows: axis === 0 ? all : lit };
      }) as Pattern;
    }),
  );
}

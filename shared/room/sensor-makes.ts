import { reachFor, type Sensed } from '../devices/depth-precision.js';
import type { Lens } from '../geometry/lens.js';
import { radians } from '../math/scalar.js';

/** What a data sheet, or a published measurement, says of one make of sensor. */
export interface SensorMake {
  title: string;
  depthLens: Lens;
  /** Its maker vouches for readings from `nearest` to `rated`, and it gives rougher ones up to `furthest`. In metres. */
  range: { nearest: number; rated: number; furthest: number };
  noiseMmAt(metres: number): number;
  /** How much of the image's half width is lit in its top and bottom rows, for an emitter that lights a hexagon. */
  cornerShare: number;
}

/** The pinhole whose field is this many degrees across and down. */
function lensOf(width: number, height: number, across: number, down: number): Lens {
  const [fx, fy] = [width / 2 / Math.tan(radians(across / 2)), height / 2 / Math.tan(radians(down / 2))];
  return { width, height, fx, fy, cx: (width - 1) / 2, cy: (height - 1) / 2, k1: 0, k2: 0 };
}

export const SENSOR_MAKES = {
  'kinect-v2': {
    title: 'Kinect v2',
    depthLens: lensOf(512, 424, 70, 60),
    range: { nearest: 0.5, rated: 4.5, furthest: 8 },
    // Fankhauser et al. 2015, on a surface at 45°.
    noiseMmAt: (z) => 1.5 - 0.5 * z + 0.3 * z * z + 0.1 * z ** 1.5,
    cornerShare: 1,
  },
  'kinect-v1': {
    title: 'Kinect v1',
    depthLens: lensOf(640, 480, 57, 43),
    range: { nearest: 0.8, rated: 4, furthest: 8 },
    // Nguyen, Izadi and Lovell 2012.
    noiseMmAt: (z) => 1.2 + 1.9 * (z - 0.4) ** 2,
    cornerShare: 1,
  },
  femto: {
    title: 'Femto Bolt or Azure Kinect',
    depthLens: lensOf(640, 576, 75, 65),
    range: { nearest: 0.5, rated: 3.86, furthest: 3.86 },
    // The data sheet allows 17 mm at the end of the range, and noise grows with the square of the distance.
    noiseMmAt: (z) => 17 * (z / 3.86) ** 2,
    cornerShare: 0.5,
  },
  realsense: {
    title: 'RealSense D455',
    depthLens: lensOf(848, 480, 87, 58),
    range: { nearest: 0.6, rated: 6, furthest: 6 },
    // Intel's tuning guide: 0.08 px of disparity, over a baseline of 95 mm.
    noiseMmAt: (z) => (1000 * 0.08 * z * z) / (447 * 0.095),
    cornerShare: 1,
  },
} satisfies Record<string, SensorMake>;

export type SensorName = keyof typeof SENSOR_MAKES;
export const SENSOR_NAMES = Object.keys(SENSOR_MAKES) as SensorName[];

/** A rig holds only lenses, and each make has an image size of its own. Any other is taken to range as a Kinect v2 does. */
export function makeOf(depthLens: Lens): SensorMake {
  const makes: SensorMake[] = Object.values(SENSOR_MAKES);
  const known = makes.find(
    ({ depthLens: { width, height } }) => width === depthLens.width && height === depthLens.height,
  );
  return known ?? { ...SENSOR_MAKES['kinect-v2'], depthLens };
}

/** Perception goes by the noise that it measures, which scatters around the data sheet's. */
const NOISE_MARGIN = 1.25;

/** How far from a sensor each thing is sensed, in metres. A head needs no reading that the maker vouches for. */
export function rangesOf({ depthLens, range, noiseMmAt }: SensorMake): Record<Sensed, number> {
  const upTo = (what: Sensed, limit: number): number =>
    Math.min(
      limit,
      reachFor(what, depthLens.fx, (metres) => NOISE_MARGIN * noiseMmAt(metres)),
    );
  return { touch: upTo('touch', range.rated), foot: upTo('foot', range.rated), head: upTo('head', range.furthest) };
}

/** `across` and `down` run from -1 to 1 over the image. */
export const isInField = ({ cornerShare }: SensorMake, across: number, down: number): boolean =>
  Math.abs(down) <= 1 && Math.abs(across) <= 1 - (1 - cornerShare) * Math.abs(down);

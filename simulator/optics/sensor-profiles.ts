import type { Dice } from '../dice.js';
import { DEGREE, plus, type Stance, turned, type Vector } from '../vectors.js';
import type { Optics } from './optics.js';

/** A camera as its maker describes it. Each one that is built differs by up to `focalSpread` pixels. */
interface CameraSheet extends Pick<Optics, 'width' | 'height' | 'radial' | 'radialBelow'> {
  focal: number;
  focalSpread: number;
}

/** Of a sensor that measures depth as a disparity between two viewpoints. */
export interface Triangulation {
  /** The focal length in pixels, times the baseline in metres. */
  pixelMetres: number;
  stepsPerPixel: number;
  /** The error of matching that the emitter's dots fix in place, in pixels, so that no averaging removes it. */
  steadyErrorPx: number;
}

/** What sets one make of sensor apart. */
export interface SensorProfile {
  product: string;
  depth: CameraSheet;
  /** It stands `aside` metres to the right of the depth camera, and looks `raised` radians above it. */
  color: CameraSheet & { aside: number; raised: number };
  /** One frame's deviation in metres, at a depth and at an angle from the surface's normal. */
  axialNoise(depth: number, angle: number): number;
  /** The side of the square of pixels that share their noise. */
  patchPixels: number;
  /** Whether a pixel gives a reading of a surface at this depth, which sends this share of the emitter's light back. */
  reads(column: number, row: number, depth: number, returned: number): boolean;
  /** Null for time of flight. */
  triangulation: Triangulation | null;
  hasAccelerometer: boolean;
  canHoldExposure: boolean;
  /** One video stream carries either colour or infrared. */
  sharesVideo: boolean;
}

const STRAIGHT: Vector = [0, 0, 0];
const inKinectRange = (_column: number, _row: number, depth: number): boolean => depth > 0.5 && depth < 8;

/** What a slanted surface adds to time of flight's noise, in millimetres (Fankhauser et al. 2015). */
const slantNoiseMm = (z: number, angle: number): number =>
  (0.1 * z * Math.sqrt(z) * angle * angle) / (Math.PI / 2 - angle) ** 2;

/** The Femto's data sheet gives 3.86 m for a surface that reflects 15%, and a lighter one is read from further away. */
const FEMTO_FAINTEST = 0.15 / 3.86 ** 2;
/** Its narrow mode lights a hexagon, which is half as wide at the top and the bottom as in the middle. */
const inFemtoHexagon = (column: number, row: number): boolean =>
  Math.abs(column - 320) < 336 - 0.6 * Math.abs(row - 288);

/**
 * Intel's tuning guide gives 0.08 px of disparity error for a well-lit flat wall, and the data sheet allows half as much
 * noise in time as in space.
 */
const D455 = { pixelMetres: 425 * 0.095, flickerPx: 0.04, steadyErrorPx: 0.069 };

export const SENSOR_PROFILES = {
  'kinect-v2': {
    product: 'Kinect v2',
    depth: { width: 512, height: 424, focal: 366, focalSpread: 2, radial: [0.055, -0.16, 0] },
    color: {
      width: 1920,
      height: 1080,
      focal: 1062,
      focalSpread: 3,
      radial: [0.015, -0.003, 0],
      aside: 0.052,
      raised: 0,
    },
    axialNoise: (z, angle) => (1.5 - 0.5 * z + 0.3 * z * z + slantNoiseMm(z, angle)) / 1000,
    patchPixels: 3,
    reads: inKinectRange,
    triangulation: null,
    hasAccelerometer: false,
    canHoldExposure: false,
    sharesVideo: false,
  },
  'kinect-v1': {
    product: 'Kinect v1',
    depth: { width: 640, height: 480, focal: 578, focalSpread: 6, radial: STRAIGHT },
    color: { width: 640, height: 480, focal: 525, focalSpread: 4, radial: STRAIGHT, aside: 0.025, raised: 0 },
    // Nguyen, Izadi and Lovell 2012.
    axialNoise: (z) => 0.0012 + 0.0019 * (z - 0.4) ** 2,
    patchPixels: 3,
    reads: inKinectRange,
    triangulation: { pixelMetres: 580 * 0.075, stepsPerPixel: 8, steadyErrorPx: 0 },
    hasAccelerometer: true,
    canHoldExposure: false,
    sharesVideo: true,
  },
  femto: {
    product: 'Femto Bolt',
    depth: {
      width: 640,
      height: 576,
      focal: 504.6,
      focalSpread: 1,
      radial: [0.55, -0.02, -0.003],
      radialBelow: [0.89, 0.086, -0.014],
    },
    color: {
      width: 1920,
      height: 1080,
      focal: 1125,
      focalSpread: 4,
      radial: [0.075, -0.105, 0.043],
      aside: 0.032,
      raised: 6 * DEGREE,
    },
    // The roughness of flat patches in a recorded frame of an Azure Kinect, which has the same depth camera.
    axialNoise: (z, angle) => (0.4 + 0.3 * z * z + slantNoiseMm(z, angle)) / 1000,
    patchPixels: 3,
    reads: (column, row, depth, returned) =>
      depth > 0.5 && returned > FEMTO_FAINTEST * depth * depth && inFemtoHexagon(column, row),
    triangulation: null,
    hasAccelerometer: true,
    canHoldExposure: true,
    sharesVideo: false,
  },
  realsense: {
    product: 'RealSense D455',
    depth: { width: 848, height: 480, focal: 425, focalSpread: 4, radial: STRAIGHT },
    color: {
      width: 1280,
      height: 720,
      focal: 640,
      focalSpread: 5,
      radial: [-0.056, 0.067, -0.021],
      aside: 0.059,
      raised: 0,
    },
    axialNoise: (z) => (D455.flickerPx * z * z) / D455.pixelMetres,
    patchPixels: 9,
    // The right imager does not see a band along the left edge.
    reads: (column, _row, depth) => depth > 0.35 && depth < 10 && column > D455.pixelMetres / depth,
    triangulation: { pixelMetres: D455.pixelMetres, stepsPerPixel: 32, steadyErrorPx: D455.steadyErrorPx },
    hasAccelerometer: false,
    canHoldExposure: true,
    sharesVideo: false,
  },
} satisfies Record<string, SensorProfile>;

/** The two cameras of one sensor of a make, whose depth camera has this stance. */
export function camerasOf(
  { depth, color }: SensorProfile,
  stance: Stance,
  dice: Dice,
): Record<'depth' | 'color', Optics> {
  const build = ({ width, height, focal, focalSpread, radial, radialBelow }: CameraSheet, at: Stance): Optics => {
    const focalX = focal + dice.within(focalSpread);
    const centre = { centreX: width / 2 + dice.within(width / 100), centreY: height / 2 + dice.within(height / 100) };
    return {
      width,
      height,
      focalX,
      focalY: focalX,
      ...centre,
      radial,
      ...(radialBelow && { radialBelow }),
      stance: at,
    };
  };
  const beside = { ...stance, origin: plus(stance.origin, stance.right, color.aside) };
  return {
    depth: build(depth, stance),
    color: build(color, color.raised ? turned(beside, [color.raised, 0, 0]) : beside),
  };
}

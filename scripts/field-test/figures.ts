import type { SensorModel } from '../../shared/devices/sensor.js';
import type { Vec3 } from '../../shared/math/vec3.js';
import type { CalibrationReport } from '../../shared/rig/report.js';

export interface SensorFigures {
  product: string;
  /** As the driver states them. */
  model: SensorModel;
  fieldOfViewDegrees: [across: number, down: number];
  framesPerSecond: number;
  longestGapMs: number;
  /** Of the depth image's pixels. */
  readingShare: number;
  /** The median deviation of one frame's readings, and the median distance. */
  noiseMm: number;
  distance: number;
}

export interface DelayFigures {
  /** From a picture leaving the computer to the first frame that shows it. */
  medianMs: number;
  leastMs: number;
  mostMs: number;
  /** What play allows for: a typical projector's delay, and the one that the driver states. */
  assumedMs: number;
}

export interface CalibrationFigures {
  report: CalibrationReport;
  /** These are null if the calibration failed. */
  throwRatio: number | null;
  /** How far the calibration moved colour against depth, in the middle of the image. */
  colorCorrectionPx: number | null;
}

export interface TouchTrial {
  target: Vec3;
  /** From the mark's centre to the touch; null if none was sensed in time. */
  missMm: number | null;
  /** When the wait ended, on the recording's clock. */
  time: number;
}

export interface TouchFigures {
  trials: TouchTrial[];
  /** Sensed while nobody was in the room. */
  phantoms: number;
  /** While tracking, and from a frame's light to the master's knowing of it. */
  framesPerSecond: number | null;
  trackingDelayMs: number | null;
}

/** What a field test measured. A step is null if the test did not get that far. */
export interface FieldFigures {
  sensor: SensorFigures | null;
  delay: DelayFigures | null;
  calibration: CalibrationFigures | null;
  touches: TouchFigures | null;
}

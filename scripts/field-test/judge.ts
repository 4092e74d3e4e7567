import { median } from '../../shared/math/statistics.js';
import type { Finding } from '../doctor/finding.js';
import type { CalibrationFigures, DelayFigures, FieldFigures, SensorFigures, TouchFigures } from './figures.js';

const SLOW_FPS = 20;
const FEW_READINGS = 0.4;
/** By this much more than play allows for, a hit on a moving target is judged against the wrong picture. */
const SLOW_LIGHT_MS = 60;
const SENSED_SHARE = { good: 0.9, useless: 0.5 };

const whole = Math.round;

function finding(
  subject: string,
  fact: string,
  trouble: string | false = false,
  status: Finding['status'] = 'warn',
): Finding {
  return { subject, status: trouble ? status : 'ok', message: trouble ? `${fact} ${trouble}` : fact };
}

function judgeSensor({ product, model, fieldOfViewDegrees, ...measured }: SensorFigures): Finding[] {
  const { framesPerSecond, longestGapMs, readingShare, noiseMm, distance } = measured;
  const { depthLens, color } = model;
  const colorLens = color ? `; colour is ${color.lens.width}x${color.lens.height}` : '';
  return [
    finding(
      'lenses',
      `${product}: depth is ${depthLens.width}x${depthLens.height} over ${fieldOfViewDegrees.map(whole).join('° by ')}°${colorLens}.`,
      !color && 'It has no colour camera, so it cannot be calibrated.',
      'fail',
    ),
    finding(
      'frame rate',
      `${framesPerSecond.toFixed(1)} frames a second; the longest gap was ${whole(longestGapMs)} ms.`,
      framesPerSecond < SLOW_FPS && 'Give the sensor a USB 3 controller of its own, and close other programs.',
    ),
    finding(
      'depth',
      `Readings in ${whole(100 * readingShare)}% of the image, with ${noiseMm.toFixed(1)} mm of noise at ${distance.toFixed(1)} m.`,
      readingShare < FEW_READINGS && 'Aim it at surfaces 1 to 4 m away, out of the sun.',
    ),
  ];
}

function judgeDelay({ medianMs, leastMs, mostMs, assumedMs }: DelayFigures): Finding {
  return finding(
    'delay',
    `${whole(medianMs)} ms from picture to frame (${whole(leastMs)} to ${whole(mostMs)}); play allows for ${whole(assumedMs)}.`,
    medianMs > assumedMs + SLOW_LIGHT_MS && 'Switch on the projector’s game mode, and switch off its keystone.',
  );
}

function judgeCalibration({ report, throwRatio, colorCorrectionPx }: CalibrationFigures): Finding[] {
  const [{ medianMm, medianPx, coverage }] = report.projectors;
  const problems = report.problems.map(({ severity, message, remedy }) =>
    finding('calibration', message, remedy, severity),
  );
  if (throwRatio === null || colorCorrectionPx === null) return problems;
  return [
    finding(
      'calibration',
      `Light lands within ${medianMm} mm (${medianPx} px); the sensor saw ${whole(100 * coverage)}% of the picture.`,
    ),
    finding(
      'calibration',
      `The throw ratio is ${throwRatio.toFixed(2)}; the factory’s colour lens was ${colorCorrectionPx.toFixed(1)} px off.`,
    ),
    ...problems,
  ];
}

function judgeTouches({ trials, phantoms, framesPerSecond, trackingDelayMs }: TouchFigures): Finding[] {
  const misses = trials.flatMap(({ missMm }) => missMm ?? []);
  const share = misses.length / trials.length || 0;
  const accuracy = misses.length > 0 ? `, a median of ${whole(median(misses))} mm from the cross’s middle` : '';
  const rate = framesPerSecond ?? 0;
  return [
    finding(
      'touches',
      trials.length > 0
        ? `${misses.length} of ${trials.length} were sensed${accuracy}.`
        : 'No lit place is within reach of both a player and the sensor.',
      share < SENSED_SHARE.good && 'Move the sensor nearer, and to where players do not hide their hands from it.',
      share < SENSED_SHARE.useless ? 'fail' : 'warn',
    ),
    finding(
      'touches',
      `${phantoms || 'None'} ${phantoms === 1 ? 'was' : 'were'} sensed in the empty room.`,
      phantoms > 0 && 'Look for sunlight, a mirror or something that moves.',
    ),
    finding(
      'tracking',
      `${whole(rate)} frames a second${trackingDelayMs === null ? '' : `, each known ${whole(trackingDelayMs)} ms after its light`}.`,
      rate < SLOW_FPS && 'This computer is too slow or too busy for smooth play.',
    ),
  ];
}

/** The figures in words, each with what to do if it is poor. */
export function judge({ sensor, delay, calibration, touches }: FieldFigures): Finding[] {
  return [
    ...(sensor ? judgeSensor(sensor) : []),
    ...(delay ? [judgeDelay(delay)] : []),
    ...(calibration ? judgeCalibration(calibration) : []),
    ...(touches ? judgeTouches(touches) : []),
  ];
}

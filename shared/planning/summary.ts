// A plan in words, the same in the terminal, the console and the hanging sheet.

import { SENSOR_MAKES } from '../room/sensor-makes.js';
import { counted, metres, percent } from '../words.js';
import type { Plan } from './assess.js';
import type { PlanDraft } from './planned-rig.js';

export function headlineOf({ poses, request: { sensor, projector } }: PlanDraft): string {
  const { width, height, throwRatio, lumens, offsetPercent } = projector;
  const offset = offsetPercent > 0 ? `, lens offset ${offsetPercent}%` : '';
  return `${counted(poses.length, 'unit')}: ${SENSOR_MAKES[sensor].title}, and a projector of ${width}×${height}, throw ratio ${throwRatio}${offset}, ${lumens} lumens`;
}

/** With its headings. */
export const coverageRows = ({ coverage }: Plan): string[][] => [
  ['Surface', 'Lit', 'Sensed', 'Playable'],
  ...Object.entries(coverage).map(([label, { lit, sensed, playable }]) => [
    label,
    ...[lit, sensed, playable].map(percent),
  ]),
];

export const figureRows = ({ pixelMm, lux, headsTracked, dazzled, shadowM2, rangesM }: Plan): string[][] => [
  ['Pixel size', `${pixelMm.median.toFixed(1)} mm, and ${pixelMm.worst.toFixed(1)} mm at worst`],
  ['Light', `${Math.round(lux.median)} lux, and ${Math.round(lux.worst)} lux at worst`],
  ['Heads tracked', `${percent(headsTracked)} of the floor`],
  ['Beam in the eyes', `${percent(dazzled)} of the floor`],
  ['A player’s shadow', `${shadowM2.toFixed(2)} m²`],
  ['Sensor’s range', `touches ${metres(rangesM.touch)}, feet ${metres(rangesM.foot)}, heads ${metres(rangesM.head)}`],
];

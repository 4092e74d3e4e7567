import { COVERS, type MapLook } from '../room/covers.js';
import type { Spot } from './assess.js';
import { MIN_CONTRAST } from './criteria.js';
import type { PlanRequest } from './request.js';

/** One way of colouring a room by what a plan makes of it. */
export interface PlanMap {
  title: string;
  legend: MapLook[];
  /** One of the legend's, or null to leave the place bare. */
  lookOf(spot: Spot): MapLook | null;
}

/** From best to worst. */
const GRADES = [
  { color: '#3fb6a8', size: 0.9 },
  { color: '#a5d46a', size: 0.76 },
  { color: '#ffc861', size: 0.6 },
  { color: '#ff7a6b', size: 0.42 },
];
const PIXEL_STEPS_MM = [2, 3, 5];
/** Of white against the room's light. */
const CONTRAST_STEPS = [15, 7, MIN_CONTRAST];

function graded(title: string, names: string[], gradeOf: (spot: Spot) => number): PlanMap {
  const legend = names.map((name, i) => ({ name, ...GRADES[i] }));
  return { title, legend, lookOf: (spot) => (spot.lights.length > 0 ? legend[gradeOf(spot)] : null) };
}

export function mapsOf({ ambientLux }: PlanRequest): Record<'coverage' | 'pixels' | 'light', PlanMap> {
  const luxSteps = CONTRAST_STEPS.map((contrast) => (contrast - 1) * ambientLux);
  return {
    coverage: {
      title: 'Lit, sensed and playable',
      legend: Object.values(COVERS),
      lookOf: ({ cover }) => COVERS[cover],
    },
    pixels: graded(
      'Millimetres per pixel',
      [...PIXEL_STEPS_MM.map((mm) => `Up to ${mm} mm`), 'Coarser'],
      ({ pixelMm }) => PIXEL_STEPS_MM.filter((mm) => pixelMm > mm).length,
    ),
    light: graded(
      `Light against the room’s ${ambientLux} lux`,
      [...luxSteps.map((lux, i) => `From ${lux} lux (${CONTRAST_STEPS[i]}:1)`), 'Washed out'],
      ({ lux }) => luxSteps.filter((step) => lux < step).length,
    ),
  };
}

import type { Vec2 } from '../math/vec3.js';
import type { Problem, Verdict } from './report.js';

/** A projector's picture in one sensor's depth image. */
export interface AimSighting {
  sensor: string;
  projector: string;
  /** Of the sensor's image. */
  share: number;
  /** From 0 to 1, across and down the sensor's image. */
  centre: Vec2;
}

export interface AimOverlap {
  projectors: [string, string];
  /** Of the smaller picture, as far as the sensors see it. */
  share: number;
}

/** What a few flashes say about how the units point, before the long capture. */
export interface AimReport {
  verdict: Verdict;
  sensors: string[];
  projectors: string[];
  sightings: AimSighting[];
  overlaps: AimOverlap[];
  problems: Problem[];
}

const PROJECTOR_COLORS = ['#ffc861', '#5cc8ff', '#ff8fb1', '#7be3a4', '#c3a2ff', '#ff9d5c', '#6fe5e0', '#e4ef6b'];

/** Each projector keeps one colour, by its place in the list, wherever its light is drawn. */
export const projectorColor = (index: number): string => PROJECTOR_COLORS[Math.max(0, index) % PROJECTOR_COLORS.length];

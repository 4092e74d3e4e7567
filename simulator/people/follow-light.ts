import type { Pattern } from '../../shared/devices/projector.js';
import { Imager } from '../optics/optics.js';
import type { Installation } from '../optics/true-devices.js';
import { castRay } from '../scene/solids.js';
import type { Action } from './person.js';

/** Midway between the first and the last place that any of these masks sets. */
function middleOf(masks: Uint8Array[]): number {
  const [first, last] = [
    Math.min(...masks.map((mask) => mask.indexOf(1))),
    Math.max(...masks.map((mask) => mask.lastIndexOf(1))),
  ];
  return (first + last) / 2;
}

/** What a person does who is asked to press a mark that a unit's projector shows. They go by where its light lands. */
export function pressMark({ room, units }: Installation, unit: number, mark: Pattern, hold: number): Action | null {
  const { optics } = units[unit].projector;
  const ray = new Imager(optics).rayOf(
    middleOf(mark.map(({ columns }) => columns)),
    middleOf(mark.map(({ rows }) => rows)),
  );
  const hit = ray && castRay(room.solids, optics.stance.origin, ray);
  return hit && { do: 'touch', point: hit.point, normal: hit.normal, hold };
}

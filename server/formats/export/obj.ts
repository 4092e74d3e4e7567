import { pointAt } from '../../../shared/math/vec3.js';
import { type Room, worldToSurface } from '../../../shared/room/room.js';
import { asWord, partsOf } from './parts.js';

const decimals = (values: number[], digits: number): string => values.map((value) => value.toFixed(digits)).join(' ');

/** An object for each surface, in a group named for its label, with vertex colours and texture coordinates in metres. */
export function writeObj(room: Room): string {
  const lines = ['# A Roomlight room, in metres with +Y up'];
  let first = 1;
  for (const { name, surface, vertices, corners } of partsOf(room)) {
    // three's loader names an object after whichever of the two comes last.
    lines.push(`g ${surface?.label ?? 'other'}`, `o ${asWord(name)}`);
    for (const vertex of vertices) {
      const point = pointAt(room.mesh.positions, vertex);
      const color = pointAt(room.mesh.colors, vertex).map((value) => value / 255);
      lines.push(
        `v ${decimals(point, 7)} ${decimals(color, 3)}`,
        `vt ${decimals(surface ? worldToSurface(surface, point) : [0, 0], 5)}`,
      );
    }
    for (let i = 0; 3 * i < corners.length; i++)
      lines.push(
        `f ${pointAt(corners, i)
          .map((corner) => `${first + corner}/${first + corner}`)
          .join(' ')}`,
      );
    first += vertices.length;
  }
  return `${lines.join('\n')}\n`;
}

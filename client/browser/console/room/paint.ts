import { DepthBuffer } from '../../../../shared/geometry/depth-buffer.js';
import { clamp } from '../../../../shared/math/scalar.js';
import { dot, subtract, type Vec2 } from '../../../../shared/math/vec3.js';
import { bandOf } from '../../../../shared/rig/error-bands.js';
import type { CalibrationReport } from '../../../../shared/rig/report.js';
import type { Rig } from '../../../../shared/rig/rig.js';
import { Coverage } from '../../../../shared/room/coverage.js';
import type { Room } from '../../../../shared/room/room.js';
import { mosaic, tilesOf } from './mosaic.js';
import type { Layer } from './room-view.js';

export const UNMEASURED = { name: 'Lit, not measured', color: '#77829b', size: 0.45 };

/** Each kind has its own size of tile too. */
export const COVERS = [
  { name: 'Lit and sensed', color: '#3fb6a8', size: 0.9 },
  { name: 'Lit, no touch', color: '#ffc861', size: 0.65 },
  { name: 'Sensed, dark', color: '#a78bfa', size: 0.45 },
  { name: 'Gap', color: '#ff7a6b', size: 0.22 },
];

/** Each projector's error map, thrown onto the room. Where several light a place, the worst shows. */
export function heatMap(room: Room, rig: Rig, report: CalibrationReport | null): Layer {
  const beams = rig.projectors.map(({ name, lens, worldFromProjector }) => ({
    view: new DepthBuffer(lens, worldFromProjector, room.mesh),
    errors: report?.projectors.find((each) => each.name === name)?.errorMapMm ?? [],
  }));
  const pixel: Vec2 = [0, 0];
  const cell = <T>(cells: T[], share: number): T | undefined =>
    cells[clamp(Math.floor(share * cells.length), 0, cells.length - 1)];
  const painted = mosaic(tilesOf(room.mesh), ({ centre, normal }) => {
    const errors = beams.flatMap(({ view, errors: map }) =>
      dot(subtract(view.worldFromDevice.translation, centre), normal) > 0 && view.sees(centre, pixel)
        ? [cell(cell(map, pixel[1] / view.lens.height) ?? [], pixel[0] / view.lens.width) ?? -1]
        : [],
    );
    if (errors.length === 0) return null;
    return Math.max(...errors) < 0 ? UNMEASURED : { color: bandOf(Math.max(...errors)).color, size: 0.9 };
  });
  return { objects: [painted] };
}

/** `shares` are of the floor and the walls, in the order of `COVERS`. */
export function coverageMap(room: Room, rig: Rig): Layer & { shares: number[] } {
  const coverage = new Coverage(room, rig);
  const tiles = tilesOf(room.mesh);
  const kinds = tiles.map(
    ({ centre, normal }) => (coverage.isLit(centre, normal) ? 0 : 2) + (coverage.isSensed(centre, normal) ? 0 : 1),
  );
  const counted = kinds.filter((_, i) =>
    ['floor', 'wall'].includes(room.surfaces[room.mesh.surfaceOfTriangle[tiles[i].triangle]]?.label),
  );
  return {
    objects: [mosaic(tiles, (_, i) => COVERS[kinds[i]])],
    shares: COVERS.map((_, kind) => counted.filter((each) => each === kind).length / Math.max(1, counted.length)),
  };
}

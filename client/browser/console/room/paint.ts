import { DepthBuffer } from '../../../../shared/geometry/depth-buffer.js';
import { clamp } from '../../../../shared/math/scalar.js';
import { dot, subtract, type Vec2 } from '../../../../shared/math/vec3.js';
import { bandOf } from '../../../../shared/rig/error-bands.js';
import type { CalibrationReport } from '../../../../shared/rig/report.js';
import type { Rig } from '../../../../shared/rig/rig.js';
import { Coverage } from '../../../../shared/room/coverage.js';
import { COVERS, coverAt, type MapLook } from '../../../../shared/room/covers.js';
import type { Room } from '../../../../shared/room/room.js';
import { percent } from '../words.js';
import { mosaic, tilesOf } from './mosaic.js';
import type { Layer } from './room-view.js';

export const UNMEASURED = { name: 'Lit, not measured', color: '#77829b', size: 0.45 };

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

/** The legend's shares are of the floor and the walls. */
export function coverageMap(room: Room, rig: Rig): Layer & { legend: MapLook[] } {
  const coverage = new Coverage(room, rig);
  const tiles = tilesOf(room.mesh);
  const looks = tiles.map(({ centre, normal }) => COVERS[coverAt(coverage, centre, normal)]);
  const counted = looks.filter((_, i) =>
    ['floor', 'wall'].includes(room.surfaces[room.mesh.surfaceOfTriangle[tiles[i].triangle]]?.label),
  );
  const shareOf = (look: MapLook): number => counted.filter((each) => each === look).length / (counted.length || 1);
  return {
    objects: [mosaic(tiles, (_, i) => looks[i])],
    legend: Object.values(COVERS).map((look) => ({ ...look, name: `${look.name} ${percent(shareOf(look))}` })),
  };
}

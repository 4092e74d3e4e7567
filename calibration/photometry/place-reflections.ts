import { DepthBuffer } from '../../shared/geometry/depth-buffer.js';
import { resizeLens, unproject } from '../../shared/geometry/lens.js';
import type { TriangleMesh } from '../../shared/geometry/mesh.js';
import { REFLECTION_GRID, type Rig } from '../../shared/rig/rig.js';
import type { CapturedProjector } from '../capture.js';

/** Gives each projector that has none its measured reflection, with the depths by which moved furniture will be noticed. */
export function placeReflections(rig: Rig, captured: CapturedProjector[], mesh: TriangleMesh): Rig {
  const { width, height } = REFLECTION_GRID;
  const projectors = rig.projectors.map((projector) => {
    const light = captured.find(({ name }) => name === projector.name)?.reflected;
    if (!light || projector.reflection) return projector;
    const reach = new DepthBuffer(projector.lens, projector.worldFromProjector, mesh);
    const grid = resizeLens(projector.lens, width, height);
    const depthMm = Uint16Array.from({ length: width * height }, (_, cell) => {
      const ray = unproject(grid, cell % width, Math.floor(cell / width));
      return ray ? Math.round(1000 / reach.inverseDepthAlong(ray)) : 0;
    });
    return { ...projector, reflection: { light, depthMm } };
  });
  return { ...rig, projectors };
}

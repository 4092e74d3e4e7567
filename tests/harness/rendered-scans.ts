import type { Scan } from '../../shared/devices/scan.js';
import { DepthBuffer } from '../../shared/geometry/depth-buffer.js';
import type { TriangleMesh } from '../../shared/geometry/mesh.js';
import type { Rig } from '../../shared/rig/rig.js';

/** What a rig's sensors would read of a mesh if they had no faults. Their lenses must have no distortion. */
export function renderScans({ sensors }: Rig, mesh: TriangleMesh): Map<string, Scan> {
  return new Map(
    sensors.map(({ name, model: { depthLens: lens }, worldFromSensor }) => {
      const buffer = new DepthBuffer(lens, worldFromSensor, mesh, lens.width);
      const depth = new Float32Array(lens.width * lens.height).map((_, i) => {
        const z = buffer.depthAlong([
          ((i % lens.width) - lens.cx) / lens.fx,
          (Math.floor(i / lens.width) - lens.cy) / lens.fy,
          1,
        ]);
        return Number.isFinite(z) ? z : 0;
      });
      return [name, { depth, noise: new Float32Array(depth.length), color: null, gravity: null }];
    }),
  );
}

import { BufferAttribute, BufferGeometry } from 'three';
import { MeshBVH } from 'three-mesh-bvh';
import type { TriangleMesh } from './mesh.js';

/** For rays and nearest points. It is indirect, which leaves the mesh's own triangles in their order. */
export function treeOf({ positions, indices }: TriangleMesh): MeshBVH {
  const geometry = new BufferGeometry()
    .setAttribute('position', new BufferAttribute(positions, 3))
    .setIndex(new BufferAttribute(indices, 1));
  return new MeshBVH(geometry, { indirect: true });
}

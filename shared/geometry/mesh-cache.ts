import type { TriangleMesh } from './mesh.js';

/** Enough for every device of a rig. */
const MOST_PER_MESH = 160;

/** Keeps what is slow to derive from a mesh for as long as the mesh lives, so that a new tag or pose costs little. */
export class MeshCache<T> {
  private readonly known = new WeakMap<TriangleMesh, Map<string, T>>();

  /** `inputs` is all else that `build` depends on, as plain data. */
  get(mesh: TriangleMesh, inputs: unknown, build: () => T): T {
    const values = this.known.get(mesh) ?? new Map<string, T>();
    this.known.set(mesh, values);
    const key = JSON.stringify(inputs);
    if (values.size > MOST_PER_MESH) values.clear();
    if (!values.has(key)) values.set(key, build());
    return values.get(key) as T;
  }
}

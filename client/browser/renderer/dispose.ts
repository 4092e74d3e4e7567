import { type Material, type Mesh, type Object3D, Texture } from 'three';

/** Frees what a tree of objects holds on the GPU. Anything that is still in use elsewhere is simply uploaded again. */
export function disposeTree(root: Object3D): void {
  root.removeFromParent();
  root.traverse((object) => {
    const { geometry, material } = object as Partial<Mesh>;
    geometry?.dispose();
    for (const each of [material ?? []].flat() as Material[]) {
      for (const value of Object.values(each)) if (value instanceof Texture) value.dispose();
      each.dispose();
    }
  });
}

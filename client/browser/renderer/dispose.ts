import type { Object3D } from 'three';
import { GpuResources } from './gpu-resources.js';

/** Frees what a tree of objects holds on the GPU. Anything that is still in use elsewhere is simply uploaded again. */
export function disposeTree(root: Object3D): void {
  const resources = new GpuResources();
  root.removeFromParent().traverse((object) => resources.keep(object));
  resources.dispose();
}

import {
  type ColorRepresentation,
  type Material,
  Mesh,
  MeshBasicMaterial,
  type Object3D,
  PlaneGeometry,
  type Texture,
} from 'three';
import { aspectOf, texture } from './media.js';

/** What is on this layer is drawn straight from each projector. All else is drawn from the player's eye. */
export const SURFACE_LAYER = 1;
/** About 4 cm at 3 m, so that what lies on a wall also covers its shallow relief. */
const DEPTH_BIAS = { polygonOffset: true, polygonOffsetFactor: -2, polygonOffsetUnits: -8000 };

/**
 * Makes flat things that lie on a real surface part of its paint: as sharp as the projector, and right from every
 * viewpoint. Later ones cover earlier ones. It changes their materials.
 */
export function onSurface<T extends Object3D>(object: T): T {
  object.traverse((part) => {
    part.layers.set(SURFACE_LAYER);
    for (const material of [(part as Partial<Mesh>).material ?? []].flat() as Material[])
      Object.assign(material, DEPTH_BIAS, { transparent: true, depthWrite: false });
  });
  return object;
}

/** Keeps things from casting shadows. Every opaque mesh casts one otherwise. */
export function shadowless<T extends Object3D>(object: T): T {
  object.userData.shadowless = true;
  return object;
}

export interface DecalOptions {
  /** In metres; 1 if neither this nor the height is given. */
  width?: number;
  /** With only one of the two, the picture keeps its proportions. */
  height?: number;
  color?: ColorRepresentation;
  opacity?: number;
}

/** A picture painted on the surface under its parent: a file of the assets folder, a texture, or null for plain colour. */
export function decal(
  picture: string | Texture | null,
  { width, height, color = 'white', opacity = 1 }: DecalOptions = {},
): Mesh<PlaneGeometry, MeshBasicMaterial> {
  const map = typeof picture === 'string' ? texture(picture) : picture;
  const sizeNow = (): number[] => {
    const aspect = aspectOf(map) ?? 1;
    const across = width ?? (height === undefined ? 1 : height * aspect);
    return [across, height ?? across / aspect];
  };
  let size = sizeNow();
  const shape = new PlaneGeometry(...size).rotateX(-Math.PI / 2);
  const mesh = onSurface(new Mesh(shape, new MeshBasicMaterial({ map, color, opacity })));
  if (!map || 'isCanvasTexture' in map || (width !== undefined && height !== undefined)) return mesh;
  // A file's proportions are known only once it has arrived.
  const advanceTo = (): void => {
    const wanted = sizeNow();
    if (wanted.some((side, i) => side !== size[i])) shape.scale(wanted[0] / size[0] || 1, 1, wanted[1] / size[1] || 1);
    size = wanted;
  };
  return Object.assign(mesh, { advanceTo });
}

import type {
  BufferGeometry,
  InstancedMesh,
  Light,
  Material,
  Mesh,
  Object3D,
  ShaderMaterial,
  SkinnedMesh,
  Texture,
} from 'three';

interface Resource {
  dispose(): void;
}

/** In frames. A material waits longer, since freeing the last of its type means compiling its shader again. */
const PATIENCE = { material: 1800, other: 120 };
const SWEEP_INTERVAL = 60;

/** Frees what a view has stopped showing, so that designers never dispose of anything. What comes back is uploaded again. */
export class GpuResources {
  private readonly expiries = new Map<Resource, number>();
  private frame = 0;

  /** `onTexture` hears of each texture that is in a frame. */
  constructor(private readonly onTexture?: (texture: Texture) => void) {}

  /** Notes that an object is in this frame. */
  keep(object: Object3D): void {
    const { geometry, material, skeleton, isInstancedMesh, isLight } = object as Partial<
      Mesh & SkinnedMesh & InstancedMesh & Light
    >;
    if (geometry) this.renew(geometry as BufferGeometry, PATIENCE.other);
    if (skeleton) this.renew(skeleton, PATIENCE.other);
    if (isInstancedMesh || isLight || 'isBatchedMesh' in object)
      this.renew(object as unknown as Resource, PATIENCE.other);
    if (Array.isArray(material)) for (const each of material) this.keepMaterial(each);
    else if (material) this.keepMaterial(material);
  }

  endFrame(): void {
    if (++this.frame % SWEEP_INTERVAL === 0) this.freeBefore(this.frame);
  }

  dispose(): void {
    this.freeBefore(Number.POSITIVE_INFINITY);
  }

  private keepMaterial(material: Material): void {
    if (!material || !this.renew(material, PATIENCE.material)) return;
    for (const key of textureKeysOf(material)) this.keepTexture(material[key]);
    const { uniforms } = material as Partial<ShaderMaterial>;
    for (const name in uniforms) {
      const value = uniforms[name]?.value;
      if (Array.isArray(value)) for (const each of value) this.keepTexture(each);
      else this.keepTexture(value);
    }
  }

  private keepTexture(value: unknown): void {
    const texture = value as Texture | null;
    if (texture?.isTexture && this.renew(texture, PATIENCE.other)) this.onTexture?.(texture);
  }

  /** False if it was renewed in this frame already. */
  private renew(resource: Resource, patience: number): boolean {
    if (this.expiries.get(resource) === this.frame + patience) return false;
    this.expiries.set(resource, this.frame + patience);
    return true;
  }

  private freeBefore(frame: number): void {
    this.expiries.forEach((expiry, resource) => {
      if (expiry >= frame) return;
      this.expiries.delete(resource);
      resource.dispose();
    });
  }
}

const textureKeys = new Map<string, (keyof Material)[]>();

function textureKeysOf(material: Material): (keyof Material)[] {
  const keys =
    textureKeys.get(material.type) ??
    (Object.keys(material).filter((key) => /map$|^matcap$/i.test(key)) as (keyof Material)[]);
  textureKeys.set(material.type, keys);
  return keys;
}

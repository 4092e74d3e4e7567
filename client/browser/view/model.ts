import { type AnimationAction, AnimationMixer, Box3, Group, MathUtils, type Object3D, Vector3 } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { type GLTF, GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import { type SelfMoving, ViewHost } from './view-host.js';

const FADE_SECONDS = 0.2;
/** It fetches its decoder only once a model needs it. */
const draco = new DRACOLoader().setDecoderPath('/app/draco/').setWorkerLimit(1);

export interface ModelOptions {
  /** Scales it so that its longest side is this many metres, and stands it on its parent's origin. */
  size?: number;
}

export interface AnimationOptions {
  /** True unless given. Otherwise it stays in its last pose. */
  loop?: boolean;
  speed?: number;
}

interface Playback extends Required<AnimationOptions> {
  name: string | null;
  since: number;
}

export async function decodeModel(bytes: Blob, url: string): Promise<GLTF> {
  const folder = url.slice(0, url.lastIndexOf('/') + 1);
  return new GLTFLoader()
    .setMeshoptDecoder(MeshoptDecoder)
    .setDRACOLoader(draco)
    .parseAsync(await bytes.arrayBuffer(), folder);
}

/** One copy of a glTF model. It is empty until its file has arrived. Copies share their materials. */
export class Model extends Group implements SelfMoving {
  /** Gives the model's own objects once they are here, or null if the file could not be read. */
  readonly ready: Promise<Object3D | null>;
  private readonly host = ViewHost.current;
  private readonly actions = new Map<string, AnimationAction>();
  private mixer: AnimationMixer | null = null;
  private playing: Playback = { name: null, since: this.host.time, loop: true, speed: 1 };
  private fading: Playback | null = null;

  constructor(loading: Promise<GLTF | null> = Promise.resolve(null), { size }: ModelOptions = {}) {
    super();
    this.ready = loading.then((gltf) => gltf && this.fill(gltf, size));
  }

  /** Fades to an animation by its name, unless it is playing already. Until then, the model's first one loops. */
  play(name: string, { loop = true, speed = 1 }: AnimationOptions = {}): this {
    if (name === this.playing.name) return this;
    this.fading = this.playing.since < this.host.time ? this.playing : null;
    this.playing = { name, since: this.host.time, loop, speed };
    return this;
  }

  /** @internal */
  advanceTo(time: number): void {
    if (!this.mixer) return;
    const weight = this.fading ? MathUtils.clamp((time - this.playing.since) / FADE_SECONDS, 0, 1) : 1;
    for (const action of this.actions.values()) action.weight = 0;
    if (this.fading) this.pose(this.fading, time, 1 - weight);
    this.pose(this.playing, time, weight);
    this.mixer.update(0);
  }

  /** A pose follows from the time alone, so that every projector shows the same one. */
  private pose({ name, since, loop, speed }: Playback, time: number, weight: number): void {
    const action = name === null ? this.actions.values().next().value : this.actions.get(name);
    if (!action) {
      const known = [...this.actions.keys()].join(', ') || 'none';
      if (name !== null)
        this.host.report('assets', new Error(`The model has no animation "${name}". It has: ${known}.`));
      return;
    }
    const { duration } = action.getClip();
    const elapsed = Math.max(0, time - since) * speed;
    action.time = loop && duration > 0 ? MathUtils.euclideanModulo(elapsed, duration) : Math.min(elapsed, duration);
    action.weight += weight;
  }

  private fill({ scene, animations }: GLTF, size?: number): Object3D {
    const copy = clone(scene);
    const holder = new Group().add(copy);
    if (size) {
      const box = new Box3().setFromObject(holder);
      const factor = size / (Math.max(...box.getSize(new Vector3())) || size);
      holder.scale.setScalar(factor);
      box.getCenter(holder.position).setY(box.min.y).multiplyScalar(-factor);
    }
    this.mixer = new AnimationMixer(copy);
    for (const clip of animations) this.actions.set(clip.name, this.mixer.clipAction(clip).play());
    this.add(holder);
    return copy;
  }
}

/** A glTF model of the experience's assets folder: `root.add(model('mole.glb', { size: 0.3 }).play('dig'))`. */
export function model(file: string, options?: ModelOptions): Model {
  return new Model(ViewHost.current.load(file, decodeModel), options);
}

import type { Object3D } from 'three';
import type { Vec3 } from '../../../shared/math/vec3.js';
import type { Playing, PlayOptions, Sound } from '../view/sound.js';
import type { ViewHost } from '../view/view-host.js';

/** A view's wish for a sound. A page that has speakers carries it out. */
export class Cue implements Playing {
  volume: number;
  pitch: number;
  readonly loop: boolean;
  /** A fixed place, an object to follow, or null for everywhere. */
  readonly source: Vec3 | Object3D | null;
  /** In game time. */
  readonly startedAt: number;
  isStopped = false;

  constructor(
    readonly sound: Sound,
    { volume = 1, pitch = 1, loop = false, at }: PlayOptions,
    anchor: Object3D | null,
    readonly host: ViewHost,
  ) {
    this.volume = volume;
    this.pitch = pitch;
    this.loop = loop;
    this.source = at === undefined ? anchor : at;
    this.startedAt = host.time;
  }

  stop(): void {
    this.isStopped = true;
  }
}

import {
  BufferAttribute,
  BufferGeometry,
  Color,
  type ColorRepresentation,
  Points,
  PointsMaterial,
  Vector3,
} from 'three';
import { seededRandom } from '../../../shared/math/random.js';
import { drawing } from './textures.js';
import { type SelfMoving, ViewHost } from './view-host.js';

const GRAVITY = 9.81;
const down = new Vector3();

export interface BurstOptions {
  /** One colour, or several to choose among. White unless given. */
  color?: ColorRepresentation | ColorRepresentation[];
  /** 40 unless given. */
  count?: number;
  /** Of each particle, in metres; 0.03 unless given. */
  size?: number;
  /** Of the fastest, in m/s; 1.5 unless given. */
  speed?: number;
  /** Until they have faded; 0.9 unless given. */
  seconds?: number;
  /** 1 falls as usual, 0 floats, and less rises. 0.3 unless given. */
  gravity?: number;
}

let dot: PointsMaterial['map'] = null;

class Burst extends Points<BufferGeometry, PointsMaterial> implements SelfMoving {
  private readonly bornAt = ViewHost.current.time;
  private readonly velocities: Vector3[];

  constructor(private readonly options: BurstOptions = {}) {
    const { color = 'white', count = 40, size = 0.03, speed = 1.5 } = options;
    dot ??= drawing(32, (context) => {
      context.fillStyle = 'white';
      context.arc(16, 16, 14, 0, 2 * Math.PI);
      context.fill();
    });
    const look = { size, map: dot, vertexColors: true, transparent: true, depthWrite: false };
    super(new BufferGeometry(), new PointsMaterial(look));
    const random = seededRandom(Math.round(1000 * this.bornAt) + count);
    const palette = [color].flat().map((each) => new Color(each).toArray());
    this.velocities = Array.from({ length: count }, () =>
      new Vector3().setFromSphericalCoords(speed * (0.3 + 0.7 * random()), Math.acos(random()), 2 * Math.PI * random()),
    );
    const colors = new Float32Array(this.velocities.flatMap((_, i) => palette[i % palette.length]));
    this.geometry
      .setAttribute('position', new BufferAttribute(new Float32Array(3 * count), 3))
      .setAttribute('color', new BufferAttribute(colors, 3));
    this.frustumCulled = false;
  }

  advanceTo(time: number): void {
    const { seconds = 0.9, gravity = 0.3 } = this.options;
    const age = Math.max(0, time - this.bornAt);
    this.visible = age < seconds;
    this.material.opacity = 1 - (age / seconds) ** 3;
    this.updateWorldMatrix(true, false);
    const { elements } = this.matrixWorld;
    down.set(elements[1], elements[5], elements[9]).setLength(-0.5 * gravity * GRAVITY * age * age);
    const positions = this.geometry.getAttribute('position');
    for (let i = 0; i < this.velocities.length; i++) {
      const { x, y, z } = this.velocities[i];
      positions.setXYZ(i, x * age + down.x, y * age + down.y, z * age + down.z);
    }
    positions.needsUpdate = true;
  }
}

/** Sparks, splashes or confetti that fly out of the surface under their parent, fall and fade, all by themselves. */
export function burst(options?: BurstOptions): Points<BufferGeometry, PointsMaterial> {
  return new Burst(options);
}

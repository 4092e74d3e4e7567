import type { Hit } from '../../../shared/game/definition.js';
import { rayTable, unproject } from '../../../shared/geometry/lens.js';
import { transform } from '../../../shared/math/rigid.js';
import { maxBy, sum } from '../../../shared/math/statistics.js';
import { centroid, distance, type Vec3 } from '../../../shared/math/vec3.js';
import type { RigSensor } from '../../../shared/rig/rig.js';
import { Background } from './background.js';
import { takeBlobs } from './blobs.js';

export interface PerceptionFrame {
  time: number;
  depthMm: Uint16Array;
  infrared?: Uint16Array;
}

/** In the room's world. */
export interface Percepts {
  heads: Vec3[];
  /** Those that began in this frame. */
  hits: Hit[];
}

const SAME_BODY_STEP_MM = 90;
const MIN_BODY_AREA_M2 = 0.06;
const HEAD = { minHeight: 0.7, radius: 0.1, borderPixels: 4 };
/** A palm on a surface is about 3 cm thick, and the side of a shoe is as low. */
const CONTACT = { maxHeightM: 0.045, minAreaM2: 0.0012, floorLevelM: 0.08 };
const SPOT = { minLevel: 12_000, minPixels: 3, maxPixels: 150 };
/** A contact or a spot goes on, rather than begins, if one was this near this recently. */
const CONTINUES = { distance: 0.15, seconds: 0.15 };

/** Finds heads, touches, stomps and shots in one sensor's depth and infrared. */
export class Perception {
  private readonly background: Background;
  private readonly rays: Float32Array;
  private readonly marks: Uint8Array;
  private ongoing: { hit: Hit; time: number }[] = [];

  constructor(private readonly sensor: RigSensor) {
    const lens = sensor.model.depthLens;
    this.background = new Background(lens);
    this.rays = rayTable(lens);
    this.marks = new Uint8Array(lens.width * lens.height);
  }

  /** Null while the empty room is still being learnt. */
  observe({ time, depthMm, infrared }: PerceptionFrame): Percepts | null {
    if (!this.background.isLearnt) {
      this.background.learn(depthMm, infrared);
      return null;
    }
    const foreground = this.group(
      this.foregroundOf(depthMm),
      (a, b) => Math.abs(depthMm[a] - depthMm[b]) < SAME_BODY_STEP_MM,
    );
    const bodies = foreground.filter((blob) => this.areaOf(blob, depthMm) >= MIN_BODY_AREA_M2);
    const limbs = foreground.filter((blob) => this.areaOf(blob, depthMm) >= 4 * CONTACT.minAreaM2);
    const present = [...this.contactsOf(limbs.flat(), depthMm), ...(infrared ? this.spotsOf(infrared, depthMm) : [])];

    this.ongoing = this.ongoing.filter((earlier) => time - earlier.time < CONTINUES.seconds);
    const hits = present.filter(
      ({ by, position }) =>
        !this.ongoing.some(({ hit }) => hit.by === by && distance(hit.position, position) < CONTINUES.distance),
    );
    this.ongoing.push(...present.map((hit) => ({ hit, time })));
    return { heads: bodies.flatMap((body) => this.headOf(body, depthMm)), hits };
  }

  private foregroundOf(depthMm: Uint16Array): number[] {
    const { nearerThanMm } = this.background;
    const pixels: number[] = [];
    for (let i = 0; i < depthMm.length; i++)
      if (depthMm[i] > 0 && depthMm[i] < nearerThanMm[i] && !Number.isNaN(this.rays[2 * i])) pixels.push(i);
    return pixels;
  }

  /** The top of a body, unless the image cuts it off. */
  private headOf(body: number[], depthMm: Uint16Array): Vec3[] {
    const { width, height } = this.sensor.model.depthLens;
    const points = body.map((pixel) => this.worldPoint(pixel, depthMm[pixel]));
    const top = maxBy(points.keys(), (k) => points[k][1]) ?? 0;
    const [column, row] = [body[top] % width, Math.floor(body[top] / width)];
    if (points[top][1] < HEAD.minHeight || Math.min(column, row, width - column, height - row) < HEAD.borderPixels)
      return [];
    const crown = centroid(points.filter((point) => distance(point, points[top]) < HEAD.radius));
    return [[crown[0], points[top][1] - HEAD.radius, crown[2]]];
  }

  private contactsOf(pixels: number[], depthMm: Uint16Array): Hit[] {
    const { depthMm: roomMm, heightPerDepth } = this.background;
    const low = pixels.filter(
      (i) => heightPerDepth[i] > 0 && ((roomMm[i] - depthMm[i]) / 1000) * heightPerDepth[i] < CONTACT.maxHeightM,
    );
    return this.group(low)
      .filter((blob) => blob.length >= 8 && this.areaOf(blob, depthMm) >= CONTACT.minAreaM2)
      .map((blob) => {
        const position = centroid(blob.map((pixel) => this.worldPoint(pixel, (depthMm[pixel] + roomMm[pixel]) / 2)));
        return { by: position[1] < CONTACT.floorLevelM ? 'stomp' : 'touch', position };
      });
  }

  private spotsOf(infrared: Uint16Array, depthMm: Uint16Array): Hit[] {
    const { infrared: usual, depthMm: roomMm, nearerThanMm } = this.background;
    const { depthLens } = this.sensor.model;
    const bright: number[] = [];
    // People are nearer than the room and so brighter, but a spot lies on the room itself.
    for (let i = 0; i < infrared.length; i++) {
      if (infrared[i] - usual[i] > SPOT.minLevel && roomMm[i] > 0 && depthMm[i] >= nearerThanMm[i]) bright.push(i);
    }
    return this.group(bright)
      .filter(({ length }) => length >= SPOT.minPixels && length <= SPOT.maxPixels)
      .flatMap((blob): Hit[] => {
        const mean = (valueAt: (pixel: number) => number): number =>
          sum(blob.map((i) => valueAt(i) * (infrared[i] - usual[i]))) / sum(blob.map((i) => infrared[i] - usual[i]));
        const ray = unproject(
          depthLens,
          mean((i) => i % depthLens.width),
          mean((i) => Math.floor(i / depthLens.width)),
        );
        return ray
          ? [
              {
                by: 'shot',
                position: this.alongRay(
                  ray[0],
                  ray[1],
                  mean((i) => roomMm[i]),
                ),
              },
            ]
          : [];
      });
  }

  private group(pixels: number[], belongTogether?: (a: number, b: number) => boolean): number[][] {
    for (const pixel of pixels) this.marks[pixel] = 1;
    return takeBlobs(this.marks, pixels, this.sensor.model.depthLens.width, belongTogether);
  }

  private areaOf(blob: number[], depthMm: Uint16Array): number {
    return blob.length * (depthMm[blob[0]] / 1000 / this.sensor.model.depthLens.fx) ** 2;
  }

  private worldPoint(pixel: number, mm: number): Vec3 {
    return this.alongRay(this.rays[2 * pixel], this.rays[2 * pixel + 1], mm);
  }

  private alongRay(x: number, y: number, mm: number): Vec3 {
    const { depthBias, worldFromSensor } = this.sensor;
    const z = (depthBias.scale * mm) / 1000 + depthBias.offset;
    return transform(worldFromSensor, [x * z, y * z, z]);
  }
}

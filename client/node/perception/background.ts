import { depthToCloud } from '../../../shared/geometry/depth-image.js';
import { rotate } from '../../../shared/math/rotation.js';
import { pointAt, type Vec3 } from '../../../shared/math/vec3.js';
import type { EmptyRoom } from './empty-room.js';
import type { SensorView } from './sensor-view.js';

const NOISE_SIGMAS = 4;
const MIN_MARGIN_MM = 45;
/** Where the room gives no reading, a body must be this much nearer than what lies beside the gap. */
const DEAD_MARGIN_MM = 200;
/** Each frame updates every sixteenth row. */
const ROW_CYCLE = 16;
const DRIFT_SECONDS = 15;
/** What shows behind the modelled surface cannot be a player, so it is believed soon. */
const UNCOVERED_SECONDS = 1;
export const FURNITURE_SECONDS = 6;
/** Two looks far apart, as after a stall, do not show that something kept still in between. */
const LONGEST_VISIT_SECONDS = 2.5;
const NORMAL_BLOCK = 4;
const NORMALS_REFRESH = { changedPixels: 200, seconds: 2 };
const DISTURBANCE_SECONDS = 1;

/** The empty room as one sensor sees it. It follows warm-up drift and moved furniture. */
export class Background {
  /** 0 where the room gives no steady reading. */
  readonly depthMm: Float32Array;
  readonly sigmaMm: Float32Array;
  /** A reading nearer than this is foreground. */
  readonly nearerThanMm: Uint16Array;
  /** The share of the unoccupied room that has lately dropped out or read beyond its noise. */
  disturbedShare = 0;
  private readonly rivalMm: Uint16Array;
  /** How long the rival reading has held. */
  private readonly rivalSeconds: Float32Array;
  private readonly blockColumns: number;
  private readonly normals: Float32Array;
  private readonly heightsPerDepth: Float32Array;
  private readonly visitedAt: number[] = [];
  private cycle = 0;
  private changedPixels = 0;
  private normalsAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly view: SensorView,
    { depthMm, sigmaMm }: EmptyRoom,
  ) {
    const { width, height } = view.lens;
    this.depthMm = depthMm;
    this.sigmaMm = sigmaMm;
    this.nearerThanMm = new Uint16Array(depthMm.length);
    this.rivalMm = new Uint16Array(depthMm.length);
    this.rivalSeconds = new Float32Array(depthMm.length);
    this.blockColumns = Math.ceil(width / NORMAL_BLOCK);
    this.heightsPerDepth = new Float32Array(this.blockColumns * Math.ceil(height / NORMAL_BLOCK));
    this.normals = new Float32Array(3 * this.heightsPerDepth.length);
    for (let row = 0; row < height; row++) this.setThresholds(row);
    this.findNormals();
  }

  /** Turns a step towards the sensor into a height above the surface; 0 where the surface has no normal. */
  heightPerDepth(pixel: number): number {
    return this.heightsPerDepth[this.blockOf(pixel)];
  }

  /** In the world. */
  normalAt(pixel: number): Vec3 {
    return rotate(this.view.sensor.worldFromSensor.rotation, pointAt(this.normals, this.blockOf(pixel)));
  }

  /** `patience` has, for each cell, how many seconds something nearer must keep still there to become room; 0 if clear. */
  follow(depthMm: Uint16Array, time: number, patience: Uint16Array): void {
    const { width, height } = this.view.lens;
    const { stride, columns } = this.view;
    const { depthMm: roomMm, sigmaMm, rivalMm, rivalSeconds } = this;
    const phase = this.cycle++ % ROW_CYCLE;
    const elapsed = time - (this.visitedAt[phase] ?? time);
    this.visitedAt[phase] = time;
    const rate = Math.min(0.1, elapsed / DRIFT_SECONDS);
    let watched = 1;
    let disturbed = 0;
    for (let row = phase; row < height; row += ROW_CYCLE) {
      const firstCell = Math.floor(row / stride) * columns;
      for (let column = 0, pixel = row * width; column < width; column++, pixel++) {
        const mm = depthMm[pixel];
        const room = roomMm[pixel];
        const wait = patience[firstCell + ((column / stride) | 0)];
        const noise = NOISE_SIGMAS * sigmaMm[pixel];
        if (wait === 0 && room > 0) {
          watched++;
          if (Math.abs(mm - room) > noise) disturbed++;
        }
        if (mm === 0) continue;
        const margin = Math.max(MIN_MARGIN_MM, noise);
        if (Math.abs(mm - room) < margin) {
          if (wait === 0) roomMm[pixel] += rate * (mm - room);
          rivalSeconds[pixel] = 0;
          rivalMm[pixel] = 0;
        } else if (Math.abs(mm - rivalMm[pixel]) > margin) {
          rivalMm[pixel] = mm;
          rivalSeconds[pixel] = 0;
        } else {
          rivalMm[pixel] += Math.round((mm - rivalMm[pixel]) / 4);
          rivalSeconds[pixel] += Math.min(elapsed, LONGEST_VISIT_SECONDS);
          if (rivalSeconds[pixel] < (room > 0 && mm > room ? UNCOVERED_SECONDS : wait || FURNITURE_SECONDS)) continue;
          roomMm[pixel] = rivalMm[pixel];
          this.changedPixels++;
        }
      }
      this.setThresholds(row);
    }
    const weight = Math.min(1, elapsed / ROW_CYCLE / DISTURBANCE_SECONDS);
    this.disturbedShare += weight * (disturbed / watched - this.disturbedShare);
    if (this.changedPixels > NORMALS_REFRESH.changedPixels && time > this.normalsAt + NORMALS_REFRESH.seconds) {
      this.normalsAt = time;
      this.findNormals();
    }
  }

  private setThresholds(row: number): void {
    const { depthMm, sigmaMm, nearerThanMm } = this;
    const { rays, lens } = this.view;
    const [start, end] = [row * lens.width, (row + 1) * lens.width];
    for (let pixel = start; pixel < end; ) {
      if (depthMm[pixel] > 0) {
        const margin = Math.max(MIN_MARGIN_MM, NOISE_SIGMAS * sigmaMm[pixel]);
        nearerThanMm[pixel] = Number.isNaN(rays[2 * pixel]) ? 0 : Math.max(0, depthMm[pixel] - margin);
        pixel++;
        continue;
      }
      let gapEnd = pixel;
      while (gapEnd < end && depthMm[gapEnd] === 0) gapEnd++;
      const beside = Math.max(pixel > start ? depthMm[pixel - 1] : 0, gapEnd < end ? depthMm[gapEnd] : 0) || 0xffff;
      for (; pixel < gapEnd; pixel++)
        nearerThanMm[pixel] = Number.isNaN(rays[2 * pixel]) ? 0 : Math.max(0, beside - DEAD_MARGIN_MM);
    }
  }

  private findNormals(): void {
    const { lens, rays, stride } = this.view;
    const metres = this.depthMm.map((mm) => mm / 1000);
    const { normals, pixels } = depthToCloud(lens, metres, NORMAL_BLOCK, stride);
    this.changedPixels = 0;
    this.heightsPerDepth.fill(0);
    pixels.forEach((pixel, k) => {
      const [x, y, z] = pointAt(normals, k);
      this.normals.set([x, y, z], 3 * this.blockOf(pixel));
      this.heightsPerDepth[this.blockOf(pixel)] = Math.max(0, -(x * rays[2 * pixel] + y * rays[2 * pixel + 1] + z));
    });
  }

  private blockOf(pixel: number): number {
    const { width } = this.view.lens;
    return ((pixel / width / NORMAL_BLOCK) | 0) * this.blockColumns + (((pixel % width) / NORMAL_BLOCK) | 0);
  }
}

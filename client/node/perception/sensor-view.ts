import { isInImage, type Lens, project, rayTable } from '../../../shared/geometry/lens.js';
import { invert, type Rigid, transform, transformInto } from '../../../shared/math/rigid.js';
import type { Vec3 } from '../../../shared/math/vec3.js';
import type { RigSensor } from '../../../shared/rig/rig.js';

/** Bodies are found on a grid with about this focal length: cells of 16 mm at 3 m, whatever the sensor. */
const GRID_FOCAL_LENGTH = 185;

/** A placed sensor's pixels, and the coarser grid of cells that samples them. */
export class SensorView {
  readonly lens: Lens;
  readonly rays: Float32Array;
  /** Pixels per cell. Cell (column, row) is the pixel at (stride × column, stride × row). */
  readonly stride: number;
  readonly columns: number;
  readonly rows: number;
  private readonly sensorFromWorld: Rigid;

  constructor(readonly sensor: RigSensor) {
    this.lens = sensor.model.depthLens;
    this.sensorFromWorld = invert(sensor.worldFromSensor);
    this.rays = rayTable(this.lens);
    this.stride = Math.max(1, Math.round(this.lens.fx / GRID_FOCAL_LENGTH));
    this.columns = Math.ceil(this.lens.width / this.stride);
    this.rows = Math.ceil(this.lens.height / this.stride);
  }

  get origin(): Vec3 {
    return this.sensor.worldFromSensor.translation;
  }

  pixelOf(cell: number): number {
    return this.stride * (Math.floor(cell / this.columns) * this.lens.width + (cell % this.columns));
  }

  cellOf(pixel: number): number {
    const { width } = this.lens;
    return Math.floor(pixel / width / this.stride) * this.columns + Math.floor((pixel % width) / this.stride);
  }

  /** The width in metres of a cell at this reading. */
  cellSize(mm: number): number {
    return (this.stride * mm) / 1000 / this.lens.fx;
  }

  /** The world point of a reading at a pixel. */
  pointAt(pixel: number, mm: number, out: Vec3 = [0, 0, 0]): Vec3 {
    return this.alongRay(this.rays[2 * pixel], this.rays[2 * pixel + 1], mm, out);
  }

  /** Where a world point shows, and what it would read. `pixel` is -1 off the image. Null behind the sensor. */
  imageOf(point: Vec3): { column: number; row: number; pixel: number; mm: number } | null {
    const local = transform(this.sensorFromWorld, point);
    const place = project(this.lens, local);
    if (!place) return null;
    const [column, row] = place.map(Math.round);
    const { offset, scale } = this.sensor.depthBias;
    const pixel = isInImage(this.lens, column, row) ? row * this.lens.width + column : -1;
    return { column, row, pixel, mm: (1000 * (local[2] - offset)) / scale };
  }

  alongRay(x: number, y: number, mm: number, out: Vec3 = [0, 0, 0]): Vec3 {
    const { depthBias, worldFromSensor } = this.sensor;
    const z = (depthBias.scale * mm) / 1000 + depthBias.offset;
    transformInto(worldFromSensor, x * z, y * z, z, out);
    return out;
  }
}

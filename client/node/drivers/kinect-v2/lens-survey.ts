import { type Camera, type Imaged, missesOf } from '../../../../calibration/fit-camera.js';
import { registeredToDepth } from '../../../../shared/devices/color-mapping.js';
import type { SensorModel } from '../../../../shared/devices/sensor.js';
import { isInImage } from '../../../../shared/geometry/lens.js';
import { IDENTITY } from '../../../../shared/math/rigid.js';
import { median } from '../../../../shared/math/statistics.js';
import type { Vec2, Vec3 } from '../../../../shared/math/vec3.js';
import { fitColorCamera, TYPICAL_COLOR_CAMERA } from './color-camera.js';
import { fitDepthLens, TYPICAL_DEPTH_LENS } from './depth-lens.js';
import { fromSdkAxes } from './frames.js';
import { COLOR_SIZE, DEPTH_SIZE, type Joint } from './package.js';

/** One joint is kept for each cell of the view, so that standing still adds nothing. */
const CELL = { pixels: 32, metres: 0.5 };
/** Distortion shows only away from the centre, and the colour camera's offset only across distances. */
const ENOUGH = { cells: 120, columns: 11, rows: 6, metres: 1, outerCells: 10, outerPx: 240 };
const CELLS_BETWEEN_FITS = 20;
/** Lenses that miss this many joints by this much are another sensor's. */
const MISMATCH = { cells: 25, depthPx: 1, colorPx: 3 };

interface Sample {
  point: Vec3;
  depthPixel: Vec2;
  colorPixel: Vec2;
}

/**
 * The package gives no intrinsics, but it does give each joint's place and its pixel in both cameras, which the SDK
 * computes from the factory calibration. So someone who walks about reveals both lenses.
 */
export class LensSurvey {
  private readonly cells = new Map<string, Sample>();
  private judgedAt = 0;

  /** `model` is what an earlier survey found. It is dropped if the joints disagree with it. */
  constructor(public model: SensorModel | null) {}

  add(joints: Joint[]): void {
    for (const sample of joints.flatMap(samplesOf)) {
      const [column, row] = sample.depthPixel.map((value) => Math.floor(value / CELL.pixels));
      this.cells.set(`${column} ${row} ${Math.floor(sample.point[2] / CELL.metres)}`, sample);
    }
    if (this.cells.size < Math.max(MISMATCH.cells, this.judgedAt + CELLS_BETWEEN_FITS)) return;
    this.judgedAt = this.cells.size;
    const samples = [...this.cells.values()];
    if (this.model && !agrees(this.model, samples)) this.model = null;
    // A lens that was kept without the third radial term is off in the corners, and serves only until it is measured again.
    if (!this.model?.depthLens.k3 && isEnough(samples)) this.model = fitModel(samples) ?? this.model;
  }
}

function samplesOf(joint: Joint): Sample[] {
  if (joint.trackingState === 0) return [];
  const { cameraX, cameraY, cameraZ, depthX, depthY, colorX, colorY } = joint;
  const { floorCameraX, floorCameraY, floorCameraZ, floorDepthX, floorDepthY, floorColorX, floorColorY } = joint;
  return [
    [cameraX, cameraY, cameraZ, depthX, depthY, colorX, colorY],
    [floorCameraX, floorCameraY, floorCameraZ, floorDepthX, floorDepthY, floorColorX, floorColorY],
  ]
    .filter((values): values is number[] => values.every(Number.isFinite))
    .map(([x, y, z, depthU, depthV, colorU, colorV]) => ({
      point: fromSdkAxes(x, y, z),
      depthPixel: unmirrored(depthU, depthV, DEPTH_SIZE),
      colorPixel: unmirrored(colorU, colorV, COLOR_SIZE),
    }))
    .filter(({ point, depthPixel }) => point[2] > 0.4 && isInImage(TYPICAL_DEPTH_LENS, ...depthPixel));
}

const unmirrored = (x: number, y: number, { width, height }: typeof DEPTH_SIZE): Vec2 => [
  width - 1 - x * width,
  y * height,
];

const inDepth = (samples: Sample[]): Imaged[] => samples.map(({ point, depthPixel }) => ({ point, pixel: depthPixel }));

const inColor = (samples: Sample[]): Imaged[] =>
  samples
    .map(({ point, colorPixel }) => ({ point, pixel: colorPixel }))
    .filter(({ pixel }) => isInImage(TYPICAL_COLOR_CAMERA.lens, ...pixel));

function isEnough(samples: Sample[]): boolean {
  const seenByBoth = samples.filter(({ colorPixel }) => isInImage(TYPICAL_COLOR_CAMERA.lens, ...colorPixel));
  const spread = (axis: 0 | 1): number =>
    new Set(seenByBoth.map(({ depthPixel }) => Math.floor(depthPixel[axis] / CELL.pixels))).size;
  const distances = seenByBoth.map(({ point }) => point[2]);
  const { cx, cy } = TYPICAL_DEPTH_LENS;
  const outer = samples.filter(({ depthPixel: [u, v] }) => Math.hypot(u - cx, v - cy) > ENOUGH.outerPx);
  return (
    outer.length >= ENOUGH.outerCells &&
    seenByBoth.length >= ENOUGH.cells &&
    spread(0) >= ENOUGH.columns &&
    spread(1) >= ENOUGH.rows &&
    Math.max(...distances) - Math.min(...distances) >= ENOUGH.metres
  );
}

function agrees({ depthLens, color }: SensorModel, samples: Sample[]): boolean {
  const miss = (camera: Camera, imaged: Imaged[]): number => median(missesOf(camera, imaged).map(Math.abs));
  if (miss({ lens: depthLens, cameraFromPoints: IDENTITY }, inDepth(samples)) > MISMATCH.depthPx) return false;
  if (color?.lens.width !== COLOR_SIZE.width) return true;
  return !(miss({ lens: color.lens, cameraFromPoints: color.colorFromDepth }, inColor(samples)) > MISMATCH.colorPx);
}

/** If the colour camera does not fit our model, the SDK goes on registering its picture to depth. */
function fitModel(samples: Sample[]): SensorModel | null {
  const depthLens = fitDepthLens(inDepth(samples));
  if (!depthLens) return null;
  const color = fitColorCamera(inColor(samples), depthLens);
  return color
    ? { depthLens, color: { lens: color.lens, colorFromDepth: color.cameraFromPoints } }
    : registeredToDepth(depthLens);
}

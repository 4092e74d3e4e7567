import { Matrix4, PerspectiveCamera, Quaternion, Vector3, Vector4 } from 'three';
import type { DepthBuffer } from '../../../shared/geometry/depth-buffer.js';
import { SAMPLE_GRID, sampleLitPoints } from '../../../shared/light/footprint.js';
import { FAR_M, NEAR_M } from './lens-camera.js';

export const MAX_EYE_VIEWS = 6;
/** Up to this tangent one frustum wastes few pixels; beyond it the directions are shared among a cube's faces. */
const SINGLE_VIEW_TANGENT = 1.4;
const MARGIN = 0.03;
/** The eye's image is resampled on its way to the wall, so it needs more pixels than the projector has. */
const OVERSAMPLING = 1.25;
/** In pixels for each unit of tangent: two minutes of arc. */
const MAX_DENSITY = 1700;
/** Keeps the margin wider than a pixel. */
const MIN_DENSITY = 40;
/** The image has this many times the projector's width and height, of which a frame uses what it needs. */
const IMAGE_SIZE = { across: 2.6, down: 2.6, maxSide: 4096 };
const SHRINK = 0.92;

const turn = (x: number, y: number, angle: number): Quaternion =>
  new Quaternion().setFromAxisAngle(new Vector3(x, y, 0), angle);
const FACES = [
  turn(0, 1, 0),
  turn(0, 1, Math.PI / 2),
  turn(0, 1, -Math.PI / 2),
  turn(1, 0, Math.PI / 2),
  turn(1, 0, -Math.PI / 2),
  turn(0, 1, Math.PI),
];

export interface EyeView {
  readonly camera: PerspectiveCamera;
  /** The tangents of its left, bottom, right and top. */
  readonly bounds: Vector4;
  /** Its x, y, width and height in the image, in pixels. */
  readonly tile: Vector4;
  /** The pixels for each unit of tangent that make it as sharp as the projector. */
  density: number;
  /** Which of the cube's faces it is. */
  face: number;
}

/** Frusta from the player's eye that just enclose what one projector lights, wherever the player stands. */
export class EyeViews {
  count = 0;
  readonly views: EyeView[] = FACES.map(() => ({
    camera: new PerspectiveCamera(),
    bounds: new Vector4(),
    tile: new Vector4(),
    density: 0,
    face: 0,
  }));
  /** To the cube around the eye, whose front is along -Z. */
  readonly cubeFromWorld = new Matrix4();
  /** The tangent up to which a direction belongs to the front. */
  frontReach = 1;
  readonly image: { width: number; height: number };
  private readonly litPoints: Vector3[];
  /** For each of them, the side of a projector's pixel there, in metres. */
  private readonly pixelSizes: number[];
  private readonly pixelsBetweenPoints: number;
  private readonly fittedTo = new Vector3(Number.NaN);
  private fittedZoom = 1;
  private readonly facing = new Quaternion();
  private readonly inverse = new Quaternion();
  private readonly look = new Matrix4();
  private readonly direction = new Vector3();
  private readonly ahead = new Vector3();

  /** `detail` below 1 draws fewer pixels. */
  constructor(
    reach: DepthBuffer,
    private readonly detail = 1,
  ) {
    const { width, height, fx, fy } = reach.lens;
    const { rotation, translation } = reach.worldFromDevice;
    const [origin, axis] = [new Vector3(...translation), new Vector3(rotation[2], rotation[5], rotation[8])];
    this.litPoints = sampleLitPoints(reach);
    this.pixelsBetweenPoints = Math.max(width, height) / SAMPLE_GRID;
    this.pixelSizes = this.litPoints.map((point) => point.clone().sub(origin).dot(axis) / Math.sqrt(fx * fy));
    const side = (pixels: number): number => Math.min(IMAGE_SIZE.maxSide, Math.ceil(detail * pixels));
    this.image = { width: side(IMAGE_SIZE.across * width), height: side(IMAGE_SIZE.down * height) };
  }

  /** `zoom` below 1 lowers their resolution. */
  fit(eye: Vector3, zoom = 1): void {
    if (eye.equals(this.fittedTo) && zoom === this.fittedZoom) return;
    this.fittedTo.copy(eye);
    this.fittedZoom = zoom;
    this.ahead.copy(eye);
    for (const point of this.litPoints) this.ahead.add(this.direction.subVectors(point, eye).normalize());
    this.facing.setFromRotationMatrix(this.look.lookAt(eye, this.ahead, PerspectiveCamera.DEFAULT_UP));
    this.cubeFromWorld.makeRotationFromQuaternion(this.facing).setPosition(eye).invert();
    this.frontReach = SINGLE_VIEW_TANGENT + MARGIN;
    this.count = 0;
    if (this.enclose(eye, 0, SINGLE_VIEW_TANGENT, 0) < this.litPoints.length) {
      this.count = 0;
      this.frontReach = 1;
      for (let face = 0; face < FACES.length; face++) this.enclose(eye, face, 1, 2);
    }
    let fitting = 1;
    while (!this.pack(fitting)) fitting *= SHRINK;
    if (zoom < 1) this.pack(fitting * zoom);
  }

  /** Lays the tiles out in columns. False if they do not fit. */
  private pack(zoom: number): boolean {
    let left = 0;
    let right = 0;
    let bottom = 0;
    for (let i = 0; i < this.count; i++) {
      const { bounds, tile, density } = this.views[i];
      const width = Math.ceil(zoom * density * (bounds.z - bounds.x));
      const height = Math.ceil(zoom * density * (bounds.w - bounds.y));
      if (bottom + height > this.image.height) {
        left = right;
        bottom = 0;
      }
      tile.set(left, bottom, width, height);
      bottom += height;
      right = Math.max(right, left + width);
      if (right > this.image.width || bottom > this.image.height) return false;
    }
    return true;
  }

  /**
   * Adds a view around the points that are within the tangent `limit` of one face, if there are any, and returns how many.
   * Each point stands for the room as far as its neighbours, so one that is `slack` such steps outside counts too.
   */
  private enclose(eye: Vector3, face: number, limit: number, slack: number): number {
    const view = this.views[this.count];
    const { camera, bounds } = view;
    camera.position.copy(eye);
    this.inverse.copy(camera.quaternion.multiplyQuaternions(this.facing, FACES[face])).invert();
    bounds.set(limit, limit, -limit, -limit);
    let enclosed = 0;
    let squares = 0;
    for (let i = 0; i < this.litPoints.length; i++) {
      const { x, y, z } = this.direction.subVectors(this.litPoints[i], eye).applyQuaternion(this.inverse);
      const step = this.pixelSizes[i] * this.pixelsBetweenPoints;
      if (Math.max(Math.abs(x), Math.abs(y)) >= -z * limit + slack * step) continue;
      const depth = Math.max(NEAR_M, -z);
      bounds.set(
        Math.min(bounds.x, (x - step) / depth),
        Math.min(bounds.y, (y - step) / depth),
        Math.max(bounds.z, (x + step) / depth),
        Math.max(bounds.w, (y + step) / depth),
      );
      // Squares let the finer parts count for more.
      squares += Math.min(MAX_DENSITY, (depth * OVERSAMPLING) / this.pixelSizes[i]) ** 2;
      enclosed++;
    }
    if (enclosed === 0) return 0;
    view.face = face;
    view.density = Math.max(MIN_DENSITY, this.detail * Math.sqrt(squares / enclosed));
    bounds.clampScalar(-limit, limit);
    bounds.set(bounds.x - MARGIN, bounds.y - MARGIN, bounds.z + MARGIN, bounds.w + MARGIN);
    camera.projectionMatrix.makePerspective(
      bounds.x * NEAR_M,
      bounds.z * NEAR_M,
      bounds.w * NEAR_M,
      bounds.y * NEAR_M,
      NEAR_M,
      FAR_M,
    );
    camera.projectionMatrixInverse.copy(camera.projectionMatrix).invert();
    camera.updateMatrixWorld();
    this.count++;
    return enclosed;
  }
}

import { Matrix4, PerspectiveCamera, Quaternion, Vector3, Vector4 } from 'three';
import { FAR_M, NEAR_M } from './lens-camera.js';

export const MAX_EYE_VIEWS = 6;
/** Up to this tangent one frustum is sharp enough; beyond it the directions are shared among a cube's faces. */
const SINGLE_VIEW_TANGENT = 1.8;
const FACE_OVERLAP = 1.3;
const MARGIN = 0.08;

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
}

/** Frusta from the player's eye that just enclose what one projector lights, wherever the player stands. */
export class EyeViews {
  count = 0;
  readonly views: EyeView[] = FACES.map(() => ({ camera: new PerspectiveCamera(), bounds: new Vector4() }));
  private readonly facing = new Quaternion();
  private readonly inverse = new Quaternion();
  private readonly look = new Matrix4();
  private readonly direction = new Vector3();
  private readonly ahead = new Vector3();

  constructor(private readonly litPoints: Vector3[]) {}

  fit(eye: Vector3): void {
    this.ahead.copy(eye);
    for (const point of this.litPoints) this.ahead.add(this.direction.subVectors(point, eye).normalize());
    this.facing.setFromRotationMatrix(this.look.lookAt(eye, this.ahead, PerspectiveCamera.DEFAULT_UP));
    this.count = 0;
    if (this.enclose(eye, FACES[0], SINGLE_VIEW_TANGENT, SINGLE_VIEW_TANGENT) === this.litPoints.length) return;
    this.count = 0;
    for (const face of FACES) this.enclose(eye, face, FACE_OVERLAP, 1);
  }

  /** Adds a view around the points within `reach` of one face, cut off at `limit`, if there are any. Returns how many. */
  private enclose(eye: Vector3, face: Quaternion, reach: number, limit: number): number {
    const { camera, bounds } = this.views[this.count];
    camera.position.copy(eye);
    this.inverse.copy(camera.quaternion.multiplyQuaternions(this.facing, face)).invert();
    bounds.set(limit, limit, -limit, -limit);
    let enclosed = 0;
    for (const point of this.litPoints) {
      const { x, y, z } = this.direction.subVectors(point, eye).applyQuaternion(this.inverse);
      if (Math.max(Math.abs(x), Math.abs(y)) >= -z * reach) continue;
      bounds.set(
        Math.min(bounds.x, -x / z),
        Math.min(bounds.y, -y / z),
        Math.max(bounds.z, -x / z),
        Math.max(bounds.w, -y / z),
      );
      enclosed++;
    }
    if (enclosed === 0) return 0;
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

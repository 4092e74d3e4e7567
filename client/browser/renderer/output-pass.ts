import {
  type BufferGeometry,
  DataTexture,
  Float32BufferAttribute,
  FloatType,
  LinearFilter,
  Matrix4,
  Mesh,
  OrthographicCamera,
  type PixelFormat,
  PlaneGeometry,
  RGBAFormat,
  RGFormat,
  ShaderMaterial,
  type Texture,
  Vector3,
  Vector4,
  type WebGLRenderer,
  type WebGLRenderTarget,
} from 'three';
import type { Player } from '../../../shared/game/definition.js';
import { type Lens, unproject } from '../../../shared/geometry/lens.js';
import type { ProjectorResponse, RigProjector } from '../../../shared/rig/rig.js';
import { type EyeViews, MAX_EYE_VIEWS } from './eye-views.js';
import { rigidToMatrix } from './lens-camera.js';
import type { LightMap } from './light-plan.js';
import { MAX_FACES, OUTPUT_FRAGMENT, OUTPUT_VERTEX } from './output-shader.js';
import { CURVE_SIGNALS, signalCurves } from './signal-curve.js';

const ANY_CAMERA = new OrthographicCamera();
/** Between its vertices, even a strong distortion is straight to a tenth of a pixel. */
const LENS_MESH = { columns: 64, rows: 36 };
const FACE_RADIUS_M = 0.2;
/** A head is this much further on than it was seen, so the mask covers both places. */
const FACE_DELAY_SECONDS = 0.15;

/** fx, fy, cx and cy for an image that runs from 0 to 1, top down. */
export function unitIntrinsics({ width, height, fx, fy, cx, cy }: Lens): Vector4 {
  return new Vector4(fx / width, fy / height, (cx + 0.5) / width, (cy + 0.5) / height);
}

/**
 * The last step to a projector's pixels: its lens distortion, the eye's image over the paint, compensation for the
 * surface, its share of each overlap, the masks, and its response.
 */
export class OutputPass {
  private readonly perFrame = {
    level: { value: 1 },
    eyeViewCount: { value: 0 },
    eyeClipFromProjector: { value: Array.from({ length: MAX_EYE_VIEWS }, () => new Matrix4()) },
    /** Where each view is in the eye's image: x, y, width and height, from 0 to 1. */
    eyeTiles: { value: Array.from({ length: MAX_EYE_VIEWS }, () => new Vector4()) },
    faceCount: { value: 0 },
    /** Centres in the projector's frame, and radii. */
    faces: { value: Array.from({ length: MAX_FACES }, () => new Vector4()) },
  };
  private readonly worldFromProjector: Matrix4;
  private readonly projectorFromWorld: Matrix4;
  private readonly maps: (Texture | null)[];
  /** By whether it draws to a target, and whether it masks faces. Each is compiled when it is first used. */
  private readonly materials: ShaderMaterial[][];
  private readonly screen: Mesh;
  private readonly ahead = new Vector3();

  constructor(projector: RigProjector, pinhole: Lens, images: { surfaces: Texture; eye: Texture }, map: LightMap) {
    const { lens, response } = projector;
    this.worldFromProjector = rigidToMatrix(projector.worldFromProjector);
    this.projectorFromWorld = this.worldFromProjector.clone().invert();
    const filtered = { minFilter: LinearFilter, magFilter: LinearFilter, needsUpdate: true };
    const upload = (cells: Float32Array, format: PixelFormat): Texture =>
      Object.assign(new DataTexture(cells, map.width, map.height, format, FloatType), filtered);
    this.maps = [upload(map.blend, RGFormat), map.compensation && upload(map.compensation, RGBAFormat)];
    const uniforms = {
      ...this.perFrame,
      ...(response && curveUniforms(response)),
      surfaceImage: { value: images.surfaces },
      eyeImage: { value: images.eye },
      blendMap: { value: this.maps[0] },
      compensationMap: { value: this.maps[1] },
      pinhole: { value: unitIntrinsics(pinhole) },
    };
    const steps = { COMPENSATED: map.compensation !== null, MEASURED_CURVE: Boolean(response) };
    const shaders = { uniforms, vertexShader: OUTPUT_VERTEX, fragmentShader: OUTPUT_FRAGMENT, depthTest: false };
    this.materials = [false, true].map((TO_SRGB_TARGET) =>
      [false, true].map(
        (MASKS_FACES) => new ShaderMaterial({ ...shaders, defines: { ...steps, TO_SRGB_TARGET, MASKS_FACES } }),
      ),
    );
    this.screen = Object.assign(new Mesh(lensMesh(lens)), { frustumCulled: false });
  }

  /** `count` of the views were drawn. */
  useViews({ views, image }: EyeViews, count: number): void {
    const { eyeViewCount, eyeClipFromProjector, eyeTiles } = this.perFrame;
    eyeViewCount.value = count;
    for (let i = 0; i < count; i++) {
      const { camera, tile } = views[i];
      eyeTiles.value[i].set(tile.x / image.width, tile.y / image.height, tile.z / image.width, tile.w / image.height);
      eyeClipFromProjector.value[i]
        .multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse)
        .multiply(this.worldFromProjector);
    }
  }

  maskFaces(players: readonly Player[]): void {
    const { faceCount, faces } = this.perFrame;
    faceCount.value = Math.min(MAX_FACES, players.length);
    for (let i = 0; i < faceCount.value; i++) {
      const { head, velocity } = players[i];
      const ahead = velocity
        ? this.ahead.fromArray(velocity).multiplyScalar(FACE_DELAY_SECONDS / 2)
        : this.ahead.setScalar(0);
      faces.value[i]
        .set(head[0] + ahead.x, head[1] + ahead.y, head[2] + ahead.z, 1)
        .applyMatrix4(this.projectorFromWorld)
        .setW(FACE_RADIUS_M + ahead.length());
    }
  }

  /** To a `colorTarget`, or to the canvas. Both get the same bytes. */
  render(renderer: WebGLRenderer, target: WebGLRenderTarget | null, level: number): void {
    this.perFrame.level.value = level;
    renderer.setRenderTarget(target);
    this.screen.material = this.materials[target ? 1 : 0][Math.sign(this.perFrame.faceCount.value)];
    renderer.render(this.screen, ANY_CAMERA);
  }

  dispose(): void {
    for (const resource of [...this.maps, ...this.materials.flat(), this.screen.geometry]) resource?.dispose();
  }
}

function lensMesh(lens: Lens): BufferGeometry {
  const geometry = new PlaneGeometry(2, 2, LENS_MESH.columns, LENS_MESH.rows);
  const uv = geometry.getAttribute('uv');
  const rays = Array.from({ length: uv.count }, (_, i) => {
    const [u, v] = [uv.getX(i) * lens.width - 0.5, (1 - uv.getY(i)) * lens.height - 0.5];
    return (unproject(lens, u, v) ?? unproject({ ...lens, k1: 0, k2: 0 }, u, v) ?? [0, 0]).slice(0, 2);
  });
  return geometry.setAttribute('vertexRay', new Float32BufferAttribute(rays.flat(), 2));
}

/** From light to signal, as straight lines between logarithms. */
function curveUniforms(response: ProjectorResponse): Record<string, { value: Vector3[] }> {
  const curves = signalCurves(response);
  const bySegment = (valueAt: (curve: number[], i: number) => number): { value: Vector3[] } => ({
    value: CURVE_SIGNALS.slice(1).map((_, i) => new Vector3().fromArray(curves.map((curve) => valueAt(curve, i)))),
  });
  return {
    curveLogLights: bySegment((curve, i) => Math.log2(curve[i])),
    curveSlopes: bySegment(
      (curve, i) => Math.log(CURVE_SIGNALS[i + 1] / CURVE_SIGNALS[i]) / Math.log(curve[i + 1] / curve[i]),
    ),
  };
}

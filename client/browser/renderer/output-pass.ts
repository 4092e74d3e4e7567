import {
  type BufferGeometry,
  DataTexture,
  Float32BufferAttribute,
  FloatType,
  LinearFilter,
  Matrix4,
  Mesh,
  NearestFilter,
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
import { rigidToMatrix } from '../../../shared/geometry/rigid-matrix.js';
import type { LightMap } from '../../../shared/light/light-plan.js';
import { CURVE_SIGNALS, signalCurves } from '../../../shared/light/signal-curve.js';
import type { ProjectorResponse, RigProjector } from '../../../shared/rig/rig.js';
import { type EyeViews, MAX_EYE_VIEWS } from './eye-views.js';
import { MAX_HEADS, OUTPUT_FRAGMENT, OUTPUT_VERTEX } from './output-shader.js';

const ANY_CAMERA = new OrthographicCamera();
/** Between its vertices, even a strong distortion is straight to a tenth of a pixel. */
const LENS_MESH = { columns: 64, rows: 36 };
/** From the two axes that the shader keeps for each face of the cube to that view's right and up. */
const FACE_SIGNS = [
  [1, 1],
  [-1, 1],
  [1, 1],
  [1, 1],
  [1, -1],
  [-1, 1],
];
const HEAD_RADIUS_M = 0.2;
/** A head is this much further on than it was seen, so the mask covers both places. */
const HEAD_DELAY_SECONDS = 0.15;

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
    cubeFromProjector: { value: new Matrix4() },
    frontReach: { value: 1 },
    /** For each face of the cube: the scale and offset from its tangents to the eye's image, and its corners there. */
    faceMappings: { value: Array.from({ length: MAX_EYE_VIEWS }, () => new Vector4()) },
    faceTiles: { value: Array.from({ length: MAX_EYE_VIEWS }, () => new Vector4()) },
    headCount: { value: 0 },
    /** Centres in the projector's frame, and radii. */
    heads: { value: Array.from({ length: MAX_HEADS }, () => new Vector4()) },
  };
  private readonly worldFromProjector: Matrix4;
  private readonly projectorFromWorld: Matrix4;
  private readonly maps: (DataTexture | null)[];
  /** By whether it draws to a target, and whether it masks faces. Each is compiled when it is first used. */
  private readonly materials: ShaderMaterial[][];
  private readonly screen: Mesh;
  private readonly ahead = new Vector3();

  constructor(
    private readonly renderer: WebGLRenderer,
    projector: RigProjector,
    pinhole: Lens,
    images: { surfaces: Texture; eye: Texture },
    blend: LightMap,
    /** Null for a rig whose light was not measured. */
    private readonly compensationAt: (evenness: number) => LightMap | null,
    private evenness: number,
  ) {
    const { lens, response } = projector;
    this.worldFromProjector = rigidToMatrix(projector.worldFromProjector);
    this.projectorFromWorld = this.worldFromProjector.clone().invert();
    // Some phones cannot filter floats, and would read black.
    const filter = renderer.extensions.has('OES_texture_float_linear') ? LinearFilter : NearestFilter;
    const filtered = { minFilter: filter, magFilter: filter, needsUpdate: true };
    const upload = ({ cells, width, height }: LightMap, format: PixelFormat): DataTexture =>
      Object.assign(new DataTexture(cells, width, height, format, FloatType), filtered);
    const compensation = compensationAt(evenness);
    this.maps = [upload(blend, RGFormat), compensation && upload(compensation, RGBAFormat)];
    const uniforms = {
      ...this.perFrame,
      ...(response && curveUniforms(response)),
      surfaceImage: { value: images.surfaces },
      eyeImage: { value: images.eye },
      blendMap: { value: this.maps[0] },
      compensationMap: { value: this.maps[1] },
      pinhole: { value: unitIntrinsics(pinhole) },
    };
    const steps = { COMPENSATED: compensation !== null, MEASURED_CURVE: Boolean(response) };
    const shaders = { uniforms, vertexShader: OUTPUT_VERTEX, fragmentShader: OUTPUT_FRAGMENT, depthTest: false };
    this.materials = [false, true].map((TO_SRGB_TARGET) =>
      [false, true].map(
        (MASKS_FACES) => new ShaderMaterial({ ...shaders, defines: { ...steps, TO_SRGB_TARGET, MASKS_FACES } }),
      ),
    );
    this.screen = Object.assign(new Mesh(lensMesh(lens)), { frustumCulled: false });
  }

  /** `count` of the views were drawn. */
  useViews({ views, image, cubeFromWorld, frontReach }: EyeViews, count: number): void {
    const { perFrame } = this;
    perFrame.cubeFromProjector.value.multiplyMatrices(cubeFromWorld, this.worldFromProjector);
    perFrame.frontReach.value = frontReach;
    for (const tile of perFrame.faceTiles.value) tile.set(1, 1, 0, 0);
    for (let i = 0; i < count; i++) {
      const { face, bounds, tile } = views[i];
      const across = tile.z / (bounds.z - bounds.x) / image.width;
      const up = tile.w / (bounds.w - bounds.y) / image.height;
      const left = tile.x / image.width;
      const bottom = tile.y / image.height;
      const signs = FACE_SIGNS[face];
      perFrame.faceMappings.value[face].set(
        signs[0] * across,
        signs[1] * up,
        left - bounds.x * across,
        bottom - bounds.y * up,
      );
      perFrame.faceTiles.value[face].set(
        (tile.x + 0.5) / image.width,
        (tile.y + 0.5) / image.height,
        (tile.x + tile.z - 0.5) / image.width,
        (tile.y + tile.w - 0.5) / image.height,
      );
    }
  }

  setEvenness(evenness: number): void {
    const map = this.maps[1];
    if (evenness === this.evenness || !map) return;
    this.evenness = evenness;
    map.image.data = this.compensationAt(evenness)?.cells ?? null;
    map.needsUpdate = true;
  }

  maskFaces(players: readonly Player[]): void {
    const { headCount, heads } = this.perFrame;
    headCount.value = Math.min(MAX_HEADS, players.length);
    for (let i = 0; i < headCount.value; i++) {
      const { head, velocity } = players[i];
      const ahead = velocity
        ? this.ahead.fromArray(velocity).multiplyScalar(HEAD_DELAY_SECONDS / 2)
        : this.ahead.setScalar(0);
      heads.value[i]
        .set(head[0] + ahead.x, head[1] + ahead.y, head[2] + ahead.z, 1)
        .applyMatrix4(this.projectorFromWorld)
        .setW(HEAD_RADIUS_M + ahead.length());
    }
  }

  /** To a `colorTarget`, or to the canvas. Both get the same bytes. */
  render(target: WebGLRenderTarget | null, level: number): void {
    const { renderer } = this;
    this.perFrame.level.value = level;
    renderer.setRenderTarget(target);
    this.screen.material = this.materials[target ? 1 : 0][Math.sign(this.perFrame.headCount.value)];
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

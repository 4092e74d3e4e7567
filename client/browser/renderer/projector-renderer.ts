import { type PerspectiveCamera, SRGBColorSpace, Vector3, type WebGLRenderer, WebGLRenderTarget } from 'three';
import type { DepthBuffer } from '../../../shared/geometry/depth-buffer.js';
import { enclosingPinhole } from '../../../shared/geometry/lens.js';
import { SURFACE_LAYER } from '../view/on-surface.js';
import { EyeViews } from './eye-views.js';
import { PIXELS_PER_TANGENT } from './facing-the-eye.js';
import { litPoint } from './footprint.js';
import { lensCamera } from './lens-camera.js';
import { OutputPass } from './output-pass.js';
import type { StageScene } from './stage-scene.js';

/** The eye's image is resampled on its way to the wall, so it needs more pixels than the projector has. */
const EYE_OVERSAMPLING = 1.6;
const MAX_EYE_SIDE = 4096;
const SAMPLE_GRID = 20;

export function colorTarget(width: number, height: number, depthBuffer = true): WebGLRenderTarget {
  return new WebGLRenderTarget(Math.ceil(width), Math.ceil(height), { colorSpace: SRGBColorSpace, depthBuffer });
}

/**
 * Draws one projector's frames in two passes: the game from the player's eye, then the real room from the projector,
 * painted with that image.
 */
export class ProjectorRenderer {
  private readonly eyeViews: EyeViews;
  private readonly eyeTarget: WebGLRenderTarget;
  private readonly pinholeTarget: WebGLRenderTarget;
  private readonly camera: PerspectiveCamera;
  private readonly output: OutputPass;

  /** `detail` below 1 draws fewer pixels, for a preview on a slow computer. */
  constructor(
    private readonly renderer: WebGLRenderer,
    private readonly stage: StageScene,
    projectorIndex: number,
    detail = 1,
  ) {
    const projector = stage.setting.rig.projectors[projectorIndex];
    const { lens, worldFromProjector } = projector;
    const reach = stage.setting.reaches[projectorIndex];
    const pinhole = enclosingPinhole(lens);
    const eyeSide = (pixels: number): number => Math.min(MAX_EYE_SIDE, detail * EYE_OVERSAMPLING * pixels);
    this.eyeViews = new EyeViews(sampleLitPoints(reach));
    this.eyeTarget = colorTarget(eyeSide(lens.width), eyeSide(lens.height));
    this.pinholeTarget = colorTarget(detail * pinhole.width, detail * pinhole.height);
    this.camera = lensCamera(pinhole, worldFromProjector);
    this.camera.layers.set(SURFACE_LAYER);
    this.eyeTarget.stencilBuffer = true;
    const images = { surfaces: this.pinholeTarget.texture, eye: this.eyeTarget.texture };
    this.output = new OutputPass(projector, pinhole, images, stage.setting.light.mapOf(projectorIndex));
  }

  /** To a target, or to the canvas. */
  render(target: WebGLRenderTarget | null): void {
    const { renderer } = this;
    renderer.setClearColor('black', 0);
    renderer.shadowMap.enabled = true;
    renderer.shadowMap.autoUpdate = false;
    renderer.shadowMap.needsUpdate = this.stage.hasStaleShadows;
    this.stage.hasStaleShadows = false;
    this.renderFromEye();
    renderer.setRenderTarget(this.pinholeTarget);
    renderer.render(this.stage.world, this.camera);
    renderer.setRenderTarget(target);
    this.output.render(renderer);
  }

  dispose(): void {
    for (const resource of [this.eyeTarget, this.pinholeTarget, this.output]) resource.dispose();
  }

  /** The views stand side by side in one image, each as wide as its share of the angle. */
  private renderFromEye(): void {
    const { renderer, eyeTarget, eyeViews, stage } = this;
    const uniforms = this.output.eye;
    eyeViews.fit(stage.eye);
    const views = eyeViews.views.slice(0, eyeViews.count);
    const totalSpan = views.reduce((total, { bounds }) => total + bounds.z - bounds.x, 0);
    let left = 0;
    eyeTarget.scissorTest = true;
    views.forEach(({ camera, bounds }, i) => {
      const width = Math.floor((eyeTarget.width * (bounds.z - bounds.x)) / totalSpan);
      eyeTarget.scissor.copy(eyeTarget.viewport.set(left, 0, width, eyeTarget.height));
      PIXELS_PER_TANGENT[0] = eyeTarget.height / (bounds.w - bounds.y) / renderer.getPixelRatio();
      renderer.setRenderTarget(eyeTarget);
      renderer.render(stage.world, camera);
      uniforms.eyeTiles.value[i].set(left / eyeTarget.width, 0, width / eyeTarget.width, 1);
      uniforms.eyeClipFromWorld.value[i].multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
      left += width;
    });
    uniforms.eyeViewCount.value = views.length;
  }
}

export function sampleLitPoints(reach: DepthBuffer): Vector3[] {
  const { width, height } = reach.lens;
  const steps = Array.from({ length: SAMPLE_GRID + 1 }, (_, step) => step / SAMPLE_GRID);
  return steps
    .flatMap((y) => steps.map((x) => litPoint(reach, x * (width - 1), y * (height - 1))))
    .flatMap((point) => (point ? [new Vector3(...point)] : []));
}

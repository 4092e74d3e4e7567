import {
  type PerspectiveCamera,
  SRGBColorSpace,
  type Texture,
  Vector3,
  type WebGLRenderer,
  WebGLRenderTarget,
} from 'three';
import type { FullScreenQuad } from 'three/addons/postprocessing/Pass.js';
import type { DepthBuffer } from '../../../shared/geometry/depth-buffer.js';
import { enclosingPinhole } from '../../../shared/geometry/lens.js';
import { blendMask, litPoint } from './blend-mask.js';
import { EyeViews } from './eye-views.js';
import { lensCamera } from './lens-camera.js';
import { outputPass } from './output-pass.js';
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
  private readonly mask: Texture;
  private readonly output: FullScreenQuad;

  /** `detail` below 1 draws fewer pixels, for a preview on a slow computer. */
  constructor(
    private readonly renderer: WebGLRenderer,
    private readonly stage: StageScene,
    projectorIndex: number,
    detail = 1,
  ) {
    const { lens, worldFromProjector } = stage.rig.projectors[projectorIndex];
    const reach = stage.reaches[projectorIndex];
    const pinhole = enclosingPinhole(lens);
    const eyeSide = (pixels: number): number => Math.min(MAX_EYE_SIDE, detail * EYE_OVERSAMPLING * pixels);
    this.eyeViews = new EyeViews(sampleLitPoints(reach));
    this.eyeTarget = colorTarget(eyeSide(lens.width), eyeSide(lens.height));
    this.pinholeTarget = colorTarget(detail * pinhole.width, detail * pinhole.height);
    this.camera = lensCamera(pinhole, worldFromProjector);
    this.mask = blendMask(reach, stage.reaches);
    this.output = outputPass(lens, pinhole, this.pinholeTarget.texture, this.mask);
  }

  /** To a target, or to the canvas. */
  render(target: WebGLRenderTarget | null): void {
    const { renderer } = this;
    renderer.setClearColor('black', 0);
    this.renderFromEye();
    renderer.setRenderTarget(this.pinholeTarget);
    renderer.render(this.stage.real, this.camera);
    renderer.setRenderTarget(target);
    this.output.render(renderer);
  }

  dispose(): void {
    for (const resource of [this.eyeTarget, this.pinholeTarget, this.mask, this.output.material]) resource.dispose();
  }

  /** The views stand side by side in one image, each as wide as its share of the angle. */
  private renderFromEye(): void {
    const { renderer, eyeTarget, eyeViews, stage } = this;
    const { uniforms } = stage.overlay;
    eyeViews.fit(stage.eye);
    const views = eyeViews.views.slice(0, eyeViews.count);
    const totalSpan = views.reduce((total, { bounds }) => total + bounds.z - bounds.x, 0);
    let left = 0;
    eyeTarget.scissorTest = true;
    views.forEach(({ camera, bounds }, i) => {
      const width = Math.floor((eyeTarget.width * (bounds.z - bounds.x)) / totalSpan);
      eyeTarget.scissor.copy(eyeTarget.viewport.set(left, 0, width, eyeTarget.height));
      renderer.setRenderTarget(eyeTarget);
      renderer.render(stage.virtual, camera);
      uniforms.eyeTiles.value[i].set(left / eyeTarget.width, 0, width / eyeTarget.width, 1);
      uniforms.eyeClipFromWorld.value[i].multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
      left += width;
    });
    uniforms.eyeViewCount.value = views.length;
    uniforms.eyeImage.value = eyeTarget.texture;
  }
}

export function sampleLitPoints(reach: DepthBuffer): Vector3[] {
  const { width, height } = reach.lens;
  const steps = Array.from({ length: SAMPLE_GRID + 1 }, (_, step) => step / SAMPLE_GRID);
  return steps
    .flatMap((y) => steps.map((x) => litPoint(reach, x * (width - 1), y * (height - 1))))
    .flatMap((point) => (point ? [new Vector3(...point)] : []));
}

import {
  Matrix4,
  type PerspectiveCamera,
  type RenderItem,
  SRGBColorSpace,
  type WebGLRenderer,
  WebGLRenderTarget,
} from 'three';
import { enclosingPinhole } from '../../../shared/geometry/lens.js';
import type { LightMap } from '../../../shared/light/light-plan.js';
import { SURFACE_LAYER } from '../view/on-surface.js';
import { GAME_TIME } from '../view/procedural.js';
import { EyeViews } from './eye-views.js';
import { PIXELS_PER_TANGENT } from './facing-the-eye.js';
import { lensCamera } from './lens-camera.js';
import { OutputPass } from './output-pass.js';
import type { StageScene } from './stage-scene.js';

export function colorTarget(width: number, height: number, depthBuffer = true): WebGLRenderTarget {
  return new WebGLRenderTarget(Math.ceil(width), Math.ceil(height), { colorSpace: SRGBColorSpace, depthBuffer });
}

export interface Quality {
  /** Below 1 it draws fewer pixels, for a preview on a slow computer. */
  detail?: number;
  /** Multisamples the edges of things. */
  isSmooth?: boolean;
}

export const previewQuality = (detail: number): Quality => ({ detail, isSmooth: detail >= 1 });

const MULTISAMPLED = { samples: 4, resolveDepthBuffer: false, resolveStencilBuffer: false };

/** Sorting by distance would lay decals in another order for each projector. */
const inOrderMade = (a: RenderItem, b: RenderItem): number => a.renderOrder - b.renderOrder || a.id - b.id;
const NOBODY: [] = [];

/**
 * Draws one projector's frames: the game from the player's eye, the painted room from the projector, and then both
 * together as that projector must send them.
 */
export class ProjectorRenderer {
  private readonly eyeViews: EyeViews;
  private readonly eyeTarget: WebGLRenderTarget;
  private readonly surfaceTarget: WebGLRenderTarget;
  private readonly camera: PerspectiveCamera;
  private readonly clipFromWorld: Matrix4;
  private readonly pixelsPerTangent: number;
  private readonly output: OutputPass;
  private readonly detail: number;

  constructor(
    private readonly renderer: WebGLRenderer,
    private readonly stage: StageScene,
    projectorIndex: number,
    { detail = 1, isSmooth = false }: Quality = {},
  ) {
    this.detail = detail;
    const { rig, reaches, light } = stage.setting;
    const projector = rig.projectors[projectorIndex];
    const pinhole = enclosingPinhole(projector.lens);
    this.eyeViews = new EyeViews(reaches[projectorIndex], detail);
    this.eyeTarget = colorTarget(this.eyeViews.image.width, this.eyeViews.image.height);
    Object.assign(this.eyeTarget, { stencilBuffer: true, scissorTest: true });
    this.surfaceTarget = colorTarget(detail * pinhole.width, detail * pinhole.height);
    if (isSmooth) for (const target of [this.eyeTarget, this.surfaceTarget]) Object.assign(target, MULTISAMPLED);
    this.pixelsPerTangent = detail * pinhole.fy;
    this.camera = lensCamera(pinhole, projector.worldFromProjector);
    this.camera.layers.set(SURFACE_LAYER);
    this.clipFromWorld = new Matrix4().multiplyMatrices(this.camera.projectionMatrix, this.camera.matrixWorldInverse);
    const images = { surfaces: this.surfaceTarget.texture, eye: this.eyeTarget.texture };
    const compensationAt = (evenness: number): LightMap | null => light.compensationOf(projectorIndex, evenness);
    const blend = light.blendOf(projectorIndex);
    this.output = new OutputPass(renderer, projector, pinhole, images, blend, compensationAt, stage.evenness);
  }

  /** To a `colorTarget`, or to the canvas. */
  render(target: WebGLRenderTarget | null): void {
    const { renderer, stage, output } = this;
    const { shadowMap, debug } = renderer;
    renderer.setClearColor(0, 0);
    stage.host.moving.draw(renderer, stage.detail * this.detail);
    shadowMap.enabled = true;
    shadowMap.autoUpdate = false;
    shadowMap.needsUpdate = stage.takeStaleShadows();
    debug.onShaderError = this.reportShader;
    GAME_TIME.value = stage.time;
    this.renderFromEye();
    this.renderSurfaces();
    debug.onShaderError = null;
    output.setEvenness(stage.evenness);
    output.maskFaces(stage.masksFaces ? stage.players : NOBODY);
    this.repeat(target);
  }

  /** Sends the last frame to another target, without drawing it again. */
  repeat(target: WebGLRenderTarget | null): void {
    this.output.render(target, this.stage.brightness);
  }

  dispose(): void {
    for (const resource of [this.eyeTarget, this.surfaceTarget, this.output]) resource.dispose();
  }

  private renderFromEye(): void {
    const { renderer, eyeTarget, eyeViews, stage } = this;
    if (stage.hasOffSurface) eyeViews.fit(stage.eye, stage.detail);
    const count = stage.hasOffSurface ? eyeViews.count : 0;
    for (let i = 0; i < count; i++) {
      const { camera, bounds, tile } = eyeViews.views[i];
      eyeTarget.scissor.copy(eyeTarget.viewport.copy(tile));
      renderer.setRenderTarget(eyeTarget);
      this.draw(camera, tile.w / (bounds.w - bounds.y));
    }
    this.output.useViews(eyeViews, count);
  }

  /** The camera projects as the projector does but stands at the eye, so that highlights agree among projectors. */
  private renderSurfaces(): void {
    const { renderer, camera } = this;
    camera.position.copy(this.stage.eye);
    camera.updateMatrixWorld();
    camera.projectionMatrix.multiplyMatrices(this.clipFromWorld, camera.matrixWorld);
    renderer.setRenderTarget(this.surfaceTarget);
    renderer.setTransparentSort(inOrderMade);
    this.draw(camera, this.pixelsPerTangent);
    renderer.setTransparentSort(null);
  }

  private draw(camera: PerspectiveCamera, pixelsPerTangent: number): void {
    PIXELS_PER_TANGENT[0] = pixelsPerTangent / this.renderer.getPixelRatio();
    this.stage.draw(this.renderer, camera);
  }

  private readonly reportShader: WebGLRenderer['debug']['onShaderError'] = (gl, program, ...shaders) => {
    const complaints = shaders.flatMap((shader) => {
      const lines = (gl.getShaderSource(shader) ?? '').split('\n');
      const [, line, complaint] = gl.getShaderInfoLog(shader)?.match(/ERROR: \d+:(\d+): (.*)/) ?? [];
      return complaint ? `${complaint}, in "${lines[Number(line) - 1]?.trim()}"` : [];
    });
    const reason = complaints[0] ?? gl.getProgramInfoLog(program);
    if (!gl.isContextLost()) this.stage.host.report('shader', new Error(`A shader does not compile: ${reason}`));
  };
}

import {
  CanvasTexture,
  LinearFilter,
  MeshBasicMaterial,
  SRGBColorSpace,
  type Texture,
  type WebGLRenderer,
  type WebGLRenderTarget,
} from 'three';
import { FullScreenQuad } from 'three/addons/postprocessing/Pass.js';
import { patternImage } from '../../client/browser/renderer/pattern-image.js';
import { colorTarget, ProjectorRenderer, previewQuality } from '../../client/browser/renderer/projector-renderer.js';
import type { StageScene } from '../../client/browser/renderer/stage-scene.js';
import type { Pattern } from '../../shared/devices/projector.js';
import type { TrueUnit } from '../optics/true-devices.js';

const NO_LIGHT: Pattern = [];

/** What one simulated projector throws: a calibration pattern, or the game as the real renderer draws it. */
export class Picture {
  texture: Texture;
  private readonly fullSize = document.createElement('canvas');
  private readonly preview = document.createElement('canvas');
  private readonly patternTexture = new CanvasTexture(this.preview);
  private readonly target: WebGLRenderTarget;
  private readonly thumbnailMaterial = new MeshBasicMaterial({ depthTest: false });
  private readonly thumbnail = new FullScreenQuad(this.thumbnailMaterial);
  private game: ProjectorRenderer | null = null;
  private drawnPattern: Pattern | null = null;

  constructor(
    private readonly renderer: WebGLRenderer,
    readonly unit: TrueUnit,
    private readonly detail: number,
  ) {
    const { width, height } = unit.projector.optics;
    Object.assign(this.fullSize, { width, height });
    // The finest stripes blur to grey at this size, as they do for an eye across the room.
    Object.assign(this.preview, { width: width / 2, height: height / 2 });
    Object.assign(this.patternTexture, { colorSpace: SRGBColorSpace, generateMipmaps: false, minFilter: LinearFilter });
    this.target = colorTarget(detail * width, detail * height, false);
    this.texture = this.patternTexture;
  }

  setStage(stage: StageScene | null): void {
    this.game?.dispose();
    const index = stage?.setting.rig.projectors.findIndex(({ name }) => name === this.unit.name) ?? -1;
    this.game =
      stage && index >= 0 ? new ProjectorRenderer(this.renderer, stage, index, previewQuality(this.detail)) : null;
  }

  draw(pattern: Pattern | null): void {
    if (pattern || !this.game) this.drawPattern(pattern ?? NO_LIGHT);
    else this.game.render(this.target);
    this.texture = pattern || !this.game ? this.patternTexture : this.target.texture;
  }

  /** Into a rectangle of the page. */
  drawThumbnail({ left, bottom, width, height }: DOMRect): void {
    const { renderer } = this;
    this.thumbnailMaterial.map = this.texture;
    renderer.setViewport(left, innerHeight - bottom, width, height);
    renderer.autoClear = false;
    this.thumbnail.render(renderer);
    renderer.autoClear = true;
    renderer.setViewport(0, 0, innerWidth, innerHeight);
  }

  dispose(): void {
    for (const resource of [this.game, this.target, this.patternTexture, this.thumbnailMaterial]) resource?.dispose();
  }

  private drawPattern(pattern: Pattern): void {
    if (pattern === this.drawnPattern) return;
    this.drawnPattern = pattern;
    this.fullSize.getContext('2d')?.putImageData(patternImage(pattern, this.fullSize), 0, 0);
    this.preview.getContext('2d')?.drawImage(this.fullSize, 0, 0, this.preview.width, this.preview.height);
    this.patternTexture.needsUpdate = true;
  }
}

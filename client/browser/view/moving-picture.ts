import {
  Camera,
  LinearMipmapLinearFilter,
  type Material,
  Mesh,
  NoBlending,
  type Object3D,
  PlaneGeometry,
  ShaderMaterial,
  type Texture,
  type WebGLRenderer,
  WebGLRenderTarget,
} from 'three';
import type { MovingPictures } from './moving-pictures.js';
import { prepared, type TextureOptions } from './textures.js';
import type { ViewHost } from './view-host.js';

const NO_CAMERA = new Camera();
const WHOLE_TARGET = new Mesh(new PlaneGeometry(2, 2));
WHOLE_TARGET.geometry.setAttribute('isf_position', WHOLE_TARGET.geometry.getAttribute('position'));
WHOLE_TARGET.frustumCulled = false;

const COPY = new ShaderMaterial({
  uniforms: { source: { value: null }, isColor: { value: true } },
  blending: NoBlending,
  vertexShader: 'varying vec2 at; void main() { at = 0.5 * position.xy + 0.5; gl_Position = vec4(position, 1.0); }',
  fragmentShader: /* glsl */ `
    varying vec2 at;
    uniform sampler2D source;
    uniform bool isColor;
    void main() {
      vec4 signal = clamp(texture2D(source, at), 0.0, 1.0);
      gl_FragColor = isColor ? sRGBTransferEOTF(signal) : signal;
    }`,
});

/** Draws objects whose shaders need no camera, or runs a material over every pixel. */
export function drawInto(renderer: WebGLRenderer, target: WebGLRenderTarget, what: Material | Object3D): void {
  renderer.setRenderTarget(target);
  renderer.render('isMaterial' in what ? Object.assign(WHOLE_TARGET, { material: what }) : what, NO_CAMERA);
}

export interface MovingOptions extends TextureOptions {
  /**
   * The game time at which it begins. Until then it holds its first frame. Unless given, it is 0 outside the view and in
   * `scene`, and else when its entity was born or its event happened.
   */
  start?: number;
}

/** What draws a video or a shader into a texture, which then has mipmaps and linear light like any other. */
export abstract class MovingPicture<Controls extends object = object> {
  readonly texture: Texture & Controls & { start: number };
  /** The textures that it reads. */
  readonly sources: Texture[] = [];
  /** Whether it has what it needs for the moment that it was brought to, or never will. */
  isSettled = false;
  /** The page's stages may share a view, and the last to show a picture looks after it. */
  keeper: MovingPictures | null = null;
  private readonly target = new WebGLRenderTarget(1, 1, {
    depthBuffer: false,
    generateMipmaps: true,
    minFilter: LinearMipmapLinearFilter,
  });
  /** three makes these anew when a lost context comes back. */
  private drawnWith: WebGLRenderer['properties'] | null = null;

  constructor(
    protected host: ViewHost,
    private readonly options: MovingOptions,
    controls: Controls,
  ) {
    const { start = host.time } = options;
    this.texture = Object.assign(prepared(this.target.texture, options), controls, { start });
    host.moving.adopt(this);
  }

  /** Brings it to the host's time. */
  abstract advance(host: ViewHost): void;

  /** `detail` is below 1 while frames run late. */
  abstract draw(renderer: WebGLRenderer, detail: number): void;

  /** In place of `advance`, while it is not shown. */
  rest(): void {}

  /** It takes up again if it is shown again. */
  release(): void {
    this.target.dispose();
    this.drawnWith = null;
  }

  protected isBlank(renderer: WebGLRenderer): boolean {
    return this.drawnWith !== renderer.properties;
  }

  protected resize(width: number, height: number): void {
    this.target.setSize(width, height);
  }

  /** Takes a picture that is encoded for a display. */
  protected publish(renderer: WebGLRenderer, source: Texture): void {
    COPY.uniforms.source.value = source;
    COPY.uniforms.isColor.value = !this.options.linear;
    drawInto(renderer, this.target, COPY);
    this.drawnWith = renderer.properties;
  }
}

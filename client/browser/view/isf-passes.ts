import {
  FloatType,
  GLSL3,
  type IUniform,
  NoBlending,
  RawShaderMaterial,
  type Texture,
  UnsignedByteType,
  type WebGLRenderer,
  WebGLRenderTarget,
} from 'three';
import { clamp } from '../../../shared/math/scalar.js';
import type { Vec2 } from '../../../shared/math/vec3.js';
import { evaluate } from '../../../shared/shows/glsl/arithmetic.js';
import { type Stage, variableName } from '../../../shared/shows/glsl/to-webgl.js';
import { ShaderError, tokenLines } from '../../../shared/shows/glsl/tokens.js';
import type { IsfHeader } from '../../../shared/shows/isf-header.js';
import { isfProgram } from '../../../shared/shows/isf-program.js';
import { drawInto } from './moving-picture.js';

export const LONGEST_SIDE = 4096;

export interface ShaderFile {
  name: string;
  source: string;
}

/** Names the file, the line and what stands there. */
export function mistakeIn({ name, source }: ShaderFile, error: unknown): unknown {
  if (!(error instanceof ShaderError)) return error;
  const code = source
    .split(/\r\n?|\n/)
    [error.line - 1]?.trim()
    .slice(0, 120);
  return new Error(`${name}:${Math.max(1, error.line)}: ${error.message}${code ? `, in "${code}"` : ''}`);
}

/** One ISF shader on the GPU, with the buffers that its passes draw to. */
export class IsfPasses {
  private readonly material: RawShaderMaterial;
  private readonly uniforms: Record<string, IUniform> = {};
  /** By a pass's target, and '' for none. The first holds what was last drawn, and the second is drawn next. */
  private readonly buffers = new Map<string, WebGLRenderTarget[]>();
  private readonly sizes: string[][][];

  constructor(
    readonly header: IsfHeader,
    private readonly files: Record<Stage, ShaderFile>,
  ) {
    const [vertexShader, fragmentShader] = (['vertex', 'fragment'] as const).map((stage) => {
      try {
        return isfProgram(files[stage].source, stage, header);
      } catch (error) {
        throw mistakeIn(files[stage], error);
      }
    });
    const { uniforms } = this;
    this.material = new RawShaderMaterial({
      vertexShader,
      fragmentShader,
      uniforms,
      glslVersion: GLSL3,
      blending: NoBlending,
    });
    for (const { target, isFloat } of header.passes) {
      const options = { depthBuffer: false, type: isFloat ? FloatType : UnsignedByteType };
      if (!this.buffers.has(target ?? ''))
        this.buffers.set(
          target ?? '',
          (target ? [0, 1] : [0]).map(() => new WebGLRenderTarget(1, 1, options)),
        );
    }
    const wordsOf = (size: string): string[] => tokenLines(size).flatMap((line) => line.map(({ text }) => text));
    this.sizes = header.passes.map(({ width, height }) => [width, height].map(wordsOf));
  }

  set(name: string, value: unknown): void {
    const own = variableName(name);
    this.uniforms[own] ??= { value };
    this.uniforms[own].value = value;
  }

  setImage(name: string, texture: Texture | null): void {
    const { width = 1, height = 1 } = (texture?.image ?? {}) as Partial<ImageData>;
    this.set(name, texture);
    this.set(`_${name}_imgRect`, [0, 0, width, height]);
    this.set(`_${name}_imgSize`, [width, height]);
  }

  /**
   * Runs every pass, and gives what the last has drawn. Throws if the shader does not compile.
   * A step that is not shown leaves out the passes that have no target.
   */
  run(renderer: WebGLRenderer, size: Vec2, isShown: boolean): Texture {
    const valueFor = (word: string): number => {
      const name = word.replace('$', '');
      return Number(size[['WIDTH', 'HEIGHT'].indexOf(name)] ?? this.uniforms[variableName(name)]?.value);
    };
    const buffersOf = this.header.passes.map(({ target }, i) => {
      const buffers = this.buffers.get(target ?? '') as WebGLRenderTarget[];
      const [width, height] = this.sizes[i].map((words, axis) => {
        const side = target ? evaluate(words, valueFor) : size[axis];
        return clamp(Math.floor(Number.isNaN(side) ? size[axis] : side), 1, LONGEST_SIDE);
      });
      if (i === this.header.passes.findIndex((pass) => pass.target === target))
        for (const buffer of buffers) {
          buffer.setSize(width, height);
          // Or else IMG_SIZE would say 1 by 1 until a pass has drawn to it.
          renderer.initRenderTarget(buffer);
        }
      return buffers;
    });
    const { onShaderError } = renderer.debug;
    let mistake: unknown = null;
    renderer.debug.onShaderError = (gl, program, vertex, fragment) => {
      if (!gl.isContextLost()) mistake = this.mistakeOf(gl, program, { vertex, fragment });
    };
    for (const [index, buffers] of buffersOf.entries()) {
      for (const [name, [last]] of this.buffers) if (name) this.setImage(name, last.texture);
      const [next] = buffers.reverse();
      this.set('PASSINDEX', index);
      this.set('RENDERSIZE', [next.width, next.height]);
      if (!mistake && (isShown || buffers.length > 1)) drawInto(renderer, next, this.material);
    }
    renderer.debug.onShaderError = onShaderError;
    if (mistake) throw mistake;
    return buffersOf[buffersOf.length - 1][0].texture;
  }

  dispose(): void {
    for (const resource of [this.material, ...[...this.buffers.values()].flat()]) resource.dispose();
  }

  private mistakeOf(gl: WebGLRenderingContext, program: WebGLProgram, shaders: Record<Stage, WebGLShader>): unknown {
    for (const stage of ['fragment', 'vertex'] as const) {
      const [, line, complaint] = gl.getShaderInfoLog(shaders[stage])?.match(/ERROR: -?\d+:(-?\d+): (.*)/) ?? [];
      if (complaint) return mistakeIn(this.files[stage], new ShaderError(complaint.trim(), Number(line)));
    }
    const reason = gl.getProgramInfoLog(program)?.replaceAll('\0', '').trim();
    return new Error(`${this.files.fragment.name} does not link: ${reason} It may need its .vs file beside it.`);
  }
}

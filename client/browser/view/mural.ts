import { AdditiveBlending, BufferGeometry, Float32BufferAttribute, Mesh, NormalBlending, type Texture } from 'three';
import type { Vec2, Vec3 } from '../../../shared/math/vec3.js';
import type { Room } from '../../../shared/room/room.js';
import { type Canvas, canvasOf, trianglesOf } from '../../../shared/shows/canvas.js';
import { MOST_MASK_CORNERS, type PicturePlacement, pictureRectangle } from '../../../shared/shows/placement.js';
import { aspectOf, texture } from './media.js';
import { moverOf } from './moving-pictures.js';
import { MuralMaterial } from './mural-material.js';
import { SURFACE_LAYER } from './on-surface.js';
import { type ShaderOptions, ShaderPicture } from './shader.js';
import { Surroundings } from './surroundings.js';
import type { VideoOptions } from './video.js';
import { type SelfMoving, ViewHost } from './view-host.js';

/** A shader gets about as many pixels as a projector puts on a wall, and no more than one picture of 1080p has. */
const SHADER = { pixelsPerMetre: 300, leastPixels: 512 * 512, mostPixels: 1920 * 1080 };
/** After the surfaces' own paint, and before decals and text. */
const RENDER_ORDER = -500;

export interface MuralOptions
  extends PicturePlacement,
    Pick<VideoOptions, 'start' | 'volume' | 'loop'>,
    Pick<ShaderOptions, 'inputs'> {
  opacity?: number;
  /** `add` adds its light to what is under it. `over` unless given. */
  blend?: 'over' | 'add';
  /** Up to 32 corners, measured as `x` and `y` are. The picture shows only inside them. */
  mask?: readonly Vec2[];
  /** Shows the picture only outside the mask instead. */
  hidesInside?: boolean;
  /** The width of the mask's soft edge, in metres. */
  feather?: number;
  /** Where hands and feet are down, for a shader that asks. */
  touches?: readonly Vec3[];
}

interface Shape {
  canvas: Canvas;
  geometry: BufferGeometry;
}

const shapes = new WeakMap<Room, Map<string, Shape>>();

function shapeOf(room: Room, on: readonly string[]): Shape {
  const known = shapes.get(room) ?? new Map<string, Shape>();
  shapes.set(room, known);
  const key = JSON.stringify(on);
  if (!known.has(key)) {
    const canvas = canvasOf(room, on);
    const { position, flat, inBox } = trianglesOf(room, canvas);
    const geometry = new BufferGeometry()
      .setAttribute('position', new Float32BufferAttribute(position, 3))
      .setAttribute('flatPlace', new Float32BufferAttribute(flat, 2))
      .setAttribute('boxPlace', new Float32BufferAttribute(inBox, 3));
    known.set(key, { canvas, geometry });
  }
  return known.get(key) as Shape;
}

/** One picture across surfaces of the real room. It stays on them wherever its parent goes. */
export class Mural extends Mesh<BufferGeometry, MuralMaterial> implements SelfMoving {
  /** The width and height of the unfolded surfaces, in metres. */
  size: Vec2 = [1, 1];
  readonly picture: Texture;
  /** May be changed or replaced in any frame. */
  options: MuralOptions;
  private surroundings: Surroundings | null = null;
  private room: Room | null = null;

  constructor(
    private readonly on: readonly string[],
    picture: string | Texture,
    options: MuralOptions,
  ) {
    super(new BufferGeometry(), new MuralMaterial());
    Object.assign(this, { renderOrder: RENDER_ORDER, matrixWorldAutoUpdate: false }).layers.set(SURFACE_LAYER);
    this.options = options;
    this.picture =
      typeof picture === 'string' ? Object.assign(texture(picture), { start: ViewHost.current.time }) : picture;
    this.material.uniforms.picture.value = this.picture;
    this.advanceTo();
  }

  /** @internal */
  advanceTo(): void {
    const host = ViewHost.current;
    if (host.room && host.room !== this.room) this.enter(host.room, host);
    const { options, picture, material } = this;
    const { uniforms } = material;
    const mover = moverOf(picture);
    const isShader = mover instanceof ShaderPicture;
    const { centre, size, angle } = pictureRectangle(this.size, isShader ? null : (aspectOf(picture) ?? 1), options);
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const [a, b, c, d] = [cos / size[0], sin / size[0], -sin / size[1], cos / size[1]];
    uniforms.pictureFromFlat.value.set(
      a,
      b,
      0.5 - a * centre[0] - b * centre[1],
      c,
      d,
      0.5 - c * centre[0] - d * centre[1],
      0,
      0,
      1,
    );
    const mask = options.mask?.slice(0, MOST_MASK_CORNERS) ?? [];
    uniforms.mask.value.set(mask.flat());
    uniforms.maskCorners.value = mask.length;
    uniforms.feather.value = options.feather ?? 0;
    uniforms.hidesInside.value = options.hidesInside ?? false;
    uniforms.isTiled.value = options.fit === 'tile';
    uniforms.strength.value = options.opacity ?? 1;
    material.visible = options.opacity !== 0;
    material.blending = options.blend === 'add' ? AdditiveBlending : NormalBlending;
    if (!mover) return;
    for (const field of ['start', 'volume', 'loop', 'inputs'] as const)
      if (options[field] !== undefined) Reflect.set(picture, field, options[field]);
    if (!isShader || !this.surroundings) return;
    const { players } = host;
    mover.surroundings = Object.assign(this.surroundings, { players, touches: options.touches ?? [] });
    const wanted = Math.max(SHADER.leastPixels, SHADER.pixelsPerMetre ** 2 * size[0] * size[1]);
    const density = Math.sqrt(Math.min(SHADER.mostPixels, wanted) / (size[0] * size[1]));
    mover.texture.size = [Math.round(density * size[0]), Math.round(density * size[1])];
  }

  /** One that was made outside the view outlives a change to the room. */
  private enter(room: Room, host: ViewHost): void {
    const { canvas, geometry } = shapeOf(room, this.on);
    Object.assign(this, { room, geometry, size: canvas.size });
    this.surroundings?.dispose();
    this.surroundings = new Surroundings(room, canvas.panels, this.material.uniforms.pictureFromFlat.value);
    const names = [...new Set([...room.surfaces.map(({ id }) => id), ...room.tags.map(({ name }) => name)])];
    for (const word of canvas.unknown)
      host.report(
        'room',
        new Error(`Nothing in this room is called "${word}". It has: ${names.slice(0, 30).join(', ')}.`),
      );
  }
}

/**
 * One picture, video or ISF shader across the surfaces that ids, labels or tags name, unfolded round their corners:
 * `root.add(mural(['wall-1', 'wall-2'], 'film.mp4'))`. Later ones cover earlier ones.
 */
export function mural(on: string | readonly string[], picture: string | Texture, options: MuralOptions = {}): Mural {
  return new Mural([on].flat(), picture, options);
}

import { Color, DataTexture, SRGBColorSpace, type Texture, type WebGLRenderer } from 'three';
import type { Vec2 } from '../../../shared/math/vec3.js';
import { MAX_SHADER_BYTES, readIsfHeader, type ShaderInput } from '../../../shared/shows/isf-header.js';
import { PLAIN_VERTEX_SHADER } from '../../../shared/shows/isf-program.js';
import { mediaKindOf } from '../../../shared/shows/media.js';
import { isRoomImage, isRoomPoint } from '../../../shared/shows/room-inputs.js';
import { encodingOf } from '../../../shared/text-encoding.js';
import { IsfPasses, LONGEST_SIDE, mistakeIn } from './isf-passes.js';
import { type MovingOptions, MovingPicture } from './moving-picture.js';
import { SILHOUETTES } from './silhouettes.js';
import type { Surroundings } from './surroundings.js';
import { decodeImage, image } from './textures.js';
import { video } from './video.js';
import { ViewHost } from './view-host.js';

/** A shader that builds on its last frame steps at this rate on every projector, whatever that one's own rate is. */
const STEPS_PER_SECOND = 60;
/** To catch up in one frame: as a rule, while frames are late, and for a still. */
const MOST_STEPS = { usual: 3, late: 1, still: 30 };
const LONGEST_STEP_SECONDS = 0.1;

/** A colour may be CSS or four numbers. An image is a file of the assets folder, or a texture. An event fires when its value changes. */
export type ShaderInputValue = number | boolean | string | readonly number[] | Texture;

export interface ShaderOptions extends MovingOptions {
  /** By their names in the shader's `INPUTS`. The others keep their defaults. */
  inputs?: Record<string, ShaderInputValue>;
  /** In pixels; 1024 by 1024 unless given. */
  size?: Vec2;
}

/** A texture whose fields may be changed in any frame. */
export type Shader = Texture & Required<Pick<ShaderOptions, 'start' | 'inputs' | 'size'>>;

const flat = (level: number): Texture =>
  Object.assign(new DataTexture(Uint8Array.of(level, level, level, 255), 1, 1), { needsUpdate: true });
const SILENCE: Record<string, Texture> = { audio: flat(128), audioFFT: flat(0) };

async function decodeSource(bytes: Blob): Promise<string> {
  if (bytes.size > MAX_SHADER_BYTES) throw new Error(`A shader may have ${MAX_SHADER_BYTES / 2 ** 20} MB.`);
  const data = new Uint8Array(await bytes.arrayBuffer());
  return new TextDecoder(encodingOf(data)).decode(data);
}

export class ShaderPicture extends MovingPicture<Pick<Shader, 'inputs' | 'size'>> {
  /** The room, as a mural lays it flat. */
  surroundings: Surroundings | null = null;
  private passes: IsfPasses | null = null;
  private readonly files = new Map<string, Texture>();
  private readonly events = new Map<string, unknown>();
  private isDue = false;
  private steps = 0;
  private drawnAt = 0;

  constructor(
    private readonly file: string,
    { inputs = {}, size = [1024, 1024], ...options }: ShaderOptions,
  ) {
    super(ViewHost.current, options, { inputs, size });
    void this.host.waitFor(this.load());
  }

  advance(host: ViewHost): void {
    this.host = host;
    this.isDue = true;
    this.sources.length = 0;
    for (const input of this.passes?.header.inputs ?? []) {
      const texture = input.type === 'image' && this.textureOf(this.givenFor(input));
      if (texture) this.sources.push(texture);
    }
  }

  draw(renderer: WebGLRenderer, detail: number): void {
    const { passes, host, texture } = this;
    const elapsed = Math.max(0, host.time - texture.start);
    if (this.isBlank(renderer) || elapsed < this.drawnAt - 1) [this.steps, this.drawnAt] = [0, 0];
    if (!passes || !this.isDue || (this.steps > 0 && host.time < texture.start)) return;
    this.isDue = false;
    const { isPersistent } = passes.header;
    const most = MOST_STEPS[host.isPaused ? 'still' : detail < 1 ? 'late' : 'usual'];
    const due = Math.floor(elapsed * STEPS_PER_SECOND) - Math.floor(this.drawnAt * STEPS_PER_SECOND);
    const count = isPersistent ? Math.min(most, Math.max(due, 0)) + Number(this.steps === 0) : 1;
    if (count === 0) return;
    // A new size would wipe what a persistent shader has built up.
    const share = Math.min(isPersistent ? 1 : detail, LONGEST_SIDE / Math.max(...texture.size));
    const size = texture.size.map((side) => Math.max(1, Math.round(share * side))) as Vec2;
    const since = this.steps > 0 ? Math.max(0, elapsed - this.drawnAt) / count : 1 / STEPS_PER_SECOND;
    const delta = Math.min(LONGEST_STEP_SECONDS, since);
    try {
      for (let left = count - 1; left >= 0; left--) {
        this.setInputs(renderer, passes, size);
        // Many seed their buffers while TIME is near 0, which a page that joins late would miss.
        passes.set('TIME', isPersistent && this.steps === 0 ? 0 : Math.max(0, elapsed - left * delta));
        passes.set('TIMEDELTA', delta);
        passes.set('FRAMEINDEX', isPersistent ? this.steps : Math.floor(elapsed * STEPS_PER_SECOND));
        passes.set('DATE', dateNow());
        const result = passes.run(renderer, size, left === 0);
        this.steps++;
        if (left > 0) continue;
        this.resize(...size);
        this.publish(renderer, result);
      }
      this.drawnAt = elapsed;
    } catch (error) {
      this.release();
      this.passes = null;
      host.report('shader', error);
    }
  }

  override release(): void {
    super.release();
    for (const resource of [this.passes, this.surroundings, ...this.files.values()]) resource?.dispose();
  }

  private async load(): Promise<void> {
    const { host, file } = this;
    const vertexName = file.replace(/\.[^.]*$/, '.vs');
    const [source, vertexSource] = await Promise.all([
      host.load(file, decodeSource),
      host.load(vertexName, decodeSource, true),
    ]);
    this.isSettled = true;
    if (source === null) return;
    const fragment = { name: file, source };
    try {
      const header = readIsfHeader(source);
      // A shader that seeds its buffers from a picture has only its first step for that.
      const files = [...header.imported.map(({ path }) => this.besideIt(path)), ...Object.values(this.texture.inputs)];
      const stills = files.filter((each): each is string => typeof each === 'string' && mediaKindOf(each) === 'image');
      await Promise.all(stills.map((still) => host.load(still, decodeImage)));
      this.passes = new IsfPasses(header, {
        fragment,
        vertex: { name: vertexName, source: vertexSource ?? PLAIN_VERTEX_SHADER },
      });
      for (const { path } of header.imported) this.textureOf(this.besideIt(path));
      const names = header.inputs.map(({ name }) => name);
      const unknown = Object.keys(this.texture.inputs).find((name) => !names.includes(name));
      if (unknown)
        host.report('room', new Error(`${file} has no input "${unknown}". It has: ${names.join(', ') || 'none'}.`));
      if (names.includes('inputImage') && !this.texture.inputs.inputImage)
        host.report('room', new Error(`${file} is a filter. Give its input "inputImage" a picture or a video.`));
      this.advance(host);
    } catch (error) {
      host.report('shader', mistakeIn(fragment, error));
    }
  }

  private besideIt(path: string): string {
    return this.file.replace(/[^/]*$/, '') + path.replace(/^\.\//, '');
  }

  /** An input that is named after something of the room gets that, unless it is given something else. */
  private givenFor({ name, type }: ShaderInput): ShaderInputValue | undefined {
    const isOfRoom = type === 'image' ? isRoomImage(name) : type === 'point2D' && isRoomPoint(name);
    const { inputs } = this.texture;
    return Object.hasOwn(inputs, name) ? inputs[name] : isOfRoom ? name : undefined;
  }

  /** A shader works on colours as they are encoded, so its files are not turned into linear light. */
  private textureOf(given: ShaderInputValue | undefined): Texture | null {
    if (typeof given !== 'string') return (given as Texture | undefined)?.isTexture ? (given as Texture) : null;
    if (given === '' || isRoomImage(given)) return null;
    const open = mediaKindOf(given) === 'video' ? video : image;
    const texture = this.files.get(given) ?? this.host.during(() => open(given, { linear: true }));
    this.files.set(given, Object.assign(texture, { start: this.texture.start }));
    return texture;
  }

  private setInputs(renderer: WebGLRenderer, passes: IsfPasses, size: Vec2): void {
    for (const { name, path } of passes.header.imported) passes.setImage(name, this.textureOf(this.besideIt(path)));
    for (const input of passes.header.inputs) {
      const { name, type } = input;
      const given = this.givenFor(input);
      if (type === 'image' && isRoomImage(given)) {
        const fromAbove = given === 'silhouettes' ? SILHOUETTES.texture : null;
        passes.setImage(name, this.surroundings?.draw(given, renderer, size) ?? fromAbove);
      } else if (type === 'image' || type in SILENCE)
        passes.setImage(name, this.textureOf(given) ?? SILENCE[type] ?? null);
      else if (type === 'event') {
        passes.set(name, Boolean(given) && this.events.has(name) && this.events.get(name) !== given);
        this.events.set(name, given);
      } else passes.set(name, this.numbersOf(input, given, size));
    }
  }

  private numbersOf(input: ShaderInput, given: ShaderInputValue | undefined, size: Vec2): number | readonly number[] {
    const { type, default: usual, min, max } = input;
    if (type === 'color') {
      if (typeof given !== 'string') return Array.isArray(given) ? [...given, 1].slice(0, 4) : usual;
      const [, rgb = given, alpha = 'ff'] = given.match(/^(#[\da-f]{6})([\da-f]{2})$/i) ?? [];
      const { r, g, b } = new Color(rgb).getRGB({ r: 0, g: 0, b: 0 }, SRGBColorSpace);
      return [r, g, b, Number.parseInt(alpha, 16) / 255];
    }
    if (type !== 'point2D') return Number.isFinite(Number(given)) ? Number(given) : usual[0];
    if (Array.isArray(given) && given.length === 2) return given;
    const shares = (isRoomPoint(given) && this.surroundings?.placeOf(given)) || (usual.length === 0 && [0.5, 0.5]);
    // A point without a range is in pixels.
    return shares ? shares.map((share, i) => (min[i] ?? 0) + share * (max[i] - min[i] || size[i])) : usual;
  }
}

function dateNow(): number[] {
  const now = new Date();
  const seconds = 3600 * now.getHours() + 60 * now.getMinutes() + now.getSeconds() + now.getMilliseconds() / 1000;
  return [now.getFullYear(), now.getMonth() + 1, now.getDate(), seconds];
}

/** An ISF shader of the experience's assets folder, as a texture. Its `TIME` is the same on every projector. */
export function shader(file: string, options: ShaderOptions = {}): Shader {
  return new ShaderPicture(file, options).texture;
}

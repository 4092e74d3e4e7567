import { Group, type MeshBasicMaterial, type Object3D, Sprite, type SpriteMaterial } from 'three';
import { decal } from './on-surface.js';
import { drawing } from './textures.js';

const LINE_PIXELS = 128;
const MAX_SIDE_PIXELS = 2048;
const FONT_SHARE = 0.8;
const MARGIN_SHARE = 0.25;
const OUTLINE_SHARE = 0.14;

export interface TextOptions {
  /** The height of a line in metres; 0.15 unless given. */
  size?: number;
  /** In metres. Text that would be wider is wrapped between words, and shrunk if one word is too long. */
  maxWidth?: number;
  /** CSS colours. The text is white with no outline and no background unless given. */
  color?: string;
  outline?: string;
  background?: string;
  /** A CSS font family of the projector's computer; sans-serif unless given. */
  font?: string;
  /** 700 unless given. */
  weight?: number;
  /** Of the lines among themselves. The block as a whole is centred on its position. */
  align?: 'left' | 'center' | 'right';
  /** Stands in the air and faces the player, instead of lying on the surface. */
  floating?: boolean;
}

/** Words on a surface, or in the air. */
export class Text extends Group {
  /** For fading it with `opacity`, or tinting it with `color`. */
  readonly material: MeshBasicMaterial | SpriteMaterial;
  private readonly sheet: Object3D;
  private words: string | null = null;

  constructor(private readonly options: TextOptions = {}) {
    super();
    const sheet = options.floating ? new Sprite() : decal(null);
    this.sheet = sheet;
    this.material = Object.assign(sheet.material, { depthWrite: false });
    this.add(sheet);
  }

  /** Costs nothing when the words are the same, so it can be called in every frame. `\n` starts a new line. */
  set(value: string | number): this {
    const words = String(value);
    if (words !== this.words) this.draw(words);
    this.words = words;
    return this;
  }

  private draw(words: string): void {
    const { size = 0.15, maxWidth = Number.POSITIVE_INFINITY, color = 'white', outline, background } = this.options;
    const { font = 'sans-serif', weight = 700, align = 'center', floating } = this.options;
    const margin = MARGIN_SHARE * LINE_PIXELS;
    const style = `${weight} ${FONT_SHARE * LINE_PIXELS}px ${font}`;
    const ruler = Object.assign(new OffscreenCanvas(1, 1).getContext('2d') as OffscreenCanvasRenderingContext2D, {
      font: style,
    });
    const widthOf = (line: string): number => ruler.measureText(line).width + 2 * margin;
    const lines = wrap(words, (line) => (widthOf(line) * size) / LINE_PIXELS <= maxWidth);
    const [width, height] = [Math.max(...lines.map(widthOf)), lines.length * LINE_PIXELS + margin];
    const zoom = Math.min(1, MAX_SIDE_PIXELS / Math.max(width, height));

    this.material.map?.dispose();
    this.material.map = drawing([Math.ceil(zoom * width), Math.ceil(zoom * height)], (context) => {
      context.scale(zoom, zoom);
      context.fillStyle = background ?? 'transparent';
      context.roundRect(0, 0, width, height, margin);
      context.fill();
      Object.assign(context, { font: style, textAlign: align, textBaseline: 'middle', lineJoin: 'round' });
      Object.assign(context, { fillStyle: color, strokeStyle: outline, lineWidth: OUTLINE_SHARE * LINE_PIXELS });
      const x = { left: margin, center: width / 2, right: width - margin }[align];
      lines.forEach((line, row) => {
        const y = margin / 2 + (row + 0.55) * LINE_PIXELS;
        if (outline) context.strokeText(line, x, y);
        context.fillText(line, x, y);
      });
    });
    const metres = Math.min(size / LINE_PIXELS, maxWidth / width);
    this.sheet.scale.set(metres * width, floating ? metres * height : 1, floating ? 1 : metres * height);
  }
}

function wrap(words: string, fits: (line: string) => boolean): string[] {
  return words.split('\n').flatMap((paragraph) => {
    const [first, ...rest] = paragraph.split(' ');
    const lines = [first];
    for (const word of rest) {
      const longer = `${lines.at(-1)} ${word}`;
      if (fits(longer)) lines[lines.length - 1] = longer;
      else lines.push(word);
    }
    return lines;
  });
}

/** Text on the surface under its parent, upright on a wall. Change it with `set`. */
export function text(value: string | number = '', options?: TextOptions): Text {
  return new Text(options).set(value);
}

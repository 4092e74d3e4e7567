import { CanvasTexture, NoColorSpace, RepeatWrapping, SRGBColorSpace, Texture } from 'three';
import { ViewHost } from './view-host.js';

/** Keeps floors sharp at a slant. */
const ANISOTROPY = 8;

export interface TextureOptions {
  /** On a surface's material, the side of one repeat in metres. */
  tile?: number;
  /** For normal maps and other numbers that are not colours. */
  linear?: boolean;
}

export function prepared<T extends Texture>(map: T, { tile, linear }: TextureOptions): T {
  map.colorSpace = linear ? NoColorSpace : SRGBColorSpace;
  map.anisotropy = ANISOTROPY;
  if (tile) {
    map.wrapS = map.wrapT = RepeatWrapping;
    map.repeat.setScalar(1 / tile);
  }
  return map;
}

export async function decodeImage(bytes: Blob): Promise<Texture['source']> {
  const element = Object.assign(new Image(), { src: URL.createObjectURL(bytes) });
  await element.decode().finally(() => URL.revokeObjectURL(element.src));
  return new Texture(element).source;
}

/** A still picture, which is blank until it has arrived. */
export function image(file: string, options: TextureOptions = {}): Texture {
  const map = prepared(new Texture(), options);
  void ViewHost.current.load(file, decodeImage).then((source) => {
    if (source) Object.assign(map, { source, needsUpdate: true });
  });
  return map;
}

/** A texture that is drawn in code, on a canvas of this many pixels. */
export function drawing(
  size: number | [width: number, height: number],
  draw: (context: CanvasRenderingContext2D, width: number, height: number) => void,
  options: TextureOptions = {},
): CanvasTexture {
  const [width, height] = typeof size === 'number' ? [size, size] : size;
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  draw(canvas.getContext('2d') as CanvasRenderingContext2D, width, height);
  return prepared(new CanvasTexture(canvas), options);
}

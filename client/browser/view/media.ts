import type { Texture } from 'three';
import { mediaKindOf } from '../../../shared/shows/media.js';
import { shader } from './shader.js';
import { image, type TextureOptions } from './textures.js';
import { video } from './video.js';

/**
 * A PNG, JPEG, WebP or SVG of the experience's assets folder. It can be used at once, and shows when it has arrived. A
 * video or an ISF shader will do as well, and runs from game time 0.
 */
export function texture(file: string, options: TextureOptions = {}): Texture {
  return { image, video, shader }[mediaKindOf(file) ?? 'image'](file, { ...options, start: 0 } as TextureOptions);
}

/** Its width over its height. Null until its file has arrived. */
export function aspectOf(picture: Texture | null): number | null {
  const { width, height, videoWidth = width, videoHeight = height } = (picture?.image ?? {}) as HTMLVideoElement;
  return videoWidth / videoHeight || null;
}

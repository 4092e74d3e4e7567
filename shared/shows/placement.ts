import type { Bounds } from '../geometry/polygon.js';
import { radians } from '../math/scalar.js';
import type { Vec2 } from '../math/vec3.js';

export const FITS = ['cover', 'contain', 'stretch', 'tile'] as const;
export const MOST_MASK_CORNERS = 32;

/** How a picture lies on surfaces that are unfolded into one plane. */
export interface PicturePlacement {
  /** `cover` unless given. All but `stretch` keep the picture's proportions. A tile is a metre wide before `scale`. */
  fit?: (typeof FITS)[number];
  /** In metres to the right of the surfaces' middle. */
  x?: number;
  /** In metres above it. */
  y?: number;
  /** Times the size that `fit` gives. */
  scale?: number;
  /** Turns it anticlockwise. */
  degrees?: number;
}

export interface PictureRectangle {
  centre: Vec2;
  size: Vec2;
  angle: number;
}

export const sizeOf = ({ min, max }: Bounds): Vec2 => [max[0] - min[0], max[1] - min[1]];

/** In metres from the middle of a frame. A picture without proportions of its own, as a shader is, takes the frame's. */
export function pictureRectangle(
  [frameWidth, frameHeight]: Vec2,
  aspect: number | null,
  { fit = 'cover', x = 0, y = 0, scale = 1, degrees = 0 }: PicturePlacement,
): PictureRectangle {
  const angle = radians(degrees);
  // A picture on its side is fitted as it then stands.
  const [across, up] = Math.abs(Math.sin(angle)) > 0.999 ? [frameHeight, frameWidth] : [frameWidth, frameHeight];
  const ratio = fit === 'tile' ? (aspect ?? 1) : fit === 'stretch' || !aspect ? across / up : aspect;
  const width = fit === 'tile' ? 1 : Math[fit === 'cover' ? 'max' : 'min'](across, up * ratio);
  return { centre: [x, y], size: [scale * width, (scale * width) / ratio], angle };
}

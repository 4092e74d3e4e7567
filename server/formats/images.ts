import sharp from 'sharp';
import type { Image } from '../../shared/devices/image.js';
import { InputError, messageOf } from '../../shared/errors.js';
import { MEGABYTE, readLimited } from './read-file.js';

const MAX_IMAGE_BYTES = 64 * MEGABYTE;

type Shape = Omit<Image, 'data'>;

/** Reads a PNG, TIFF or JPEG that must have exactly the given shape. */
export async function readImage(path: string, shape: Shape, mirrored: boolean): Promise<Image> {
  return decodeImage(path, await readLimited(path, MAX_IMAGE_BYTES), shape, mirrored);
}

/** Resolves once other threads have all the files, so that this one can work while they decode. */
export async function startReading(paths: string[], shape: Shape): Promise<{ images: Promise<Image[]> }> {
  const files = await Promise.all(paths.map((path) => readLimited(path, MAX_IMAGE_BYTES)));
  const images = Promise.all(files.map((bytes, i) => decodeImage(paths[i], bytes, shape, false)));
  // The caller may be busy when one fails, and hears of it when it asks.
  images.catch(() => {});
  return { images };
}

function decodeImage(
  path: string,
  bytes: Buffer,
  { width, height, channels }: Shape,
  mirrored: boolean,
): Promise<Image> {
  const decode = async (): Promise<Image> => {
    const image = sharp(bytes, { limitInputPixels: 4 * width * height, failOn: 'error' })
      .flop(mirrored)
      .removeAlpha();
    const { data, info } = await image
      .toColourspace(channels === 1 ? 'b-w' : 'srgb')
      .raw()
      .toBuffer({ resolveWithObject: true });
    if (info.width !== width || info.height !== height)
      throw new Error(`it is ${info.width}x${info.height}, not ${width}x${height}`);
    return { width, height, channels, data };
  };
  return decode().catch((error: unknown) => {
    throw new InputError(
      `Cannot read the image ${path}, which may be cut off or from another capture: ${messageOf(error).split('\n')[0]}`,
    );
  });
}

import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import sharp from 'sharp';
import { InputError, messageOf } from '../../../shared/errors.js';
import type { FrameSource } from './recording.js';

export interface DepthFolderOptions {
  intrinsics?: [fx: number, fy: number, cx: number, cy: number];
  fps: number;
  /** The images' units per metre. 1000 unless given. */
  depthScale?: number;
}

const MAX_PIXELS = 2048 * 2048;
/** Typical focal lengths of the Kinects, by the size of their depth images. */
const USUAL_FOCAL_LENGTHS: Record<string, number> = { '512x424': 366, '640x480': 575, '320x240': 287.5 };
/** Some tools write the largest value for no reading. */
const NO_READING = 0xffff;

async function readDepth(path: string, depthScale: number): Promise<{ depthMm: Uint16Array; size: string }> {
  try {
    const image = sharp(path, { limitInputPixels: MAX_PIXELS, failOn: 'error' });
    const { depth, channels } = await image.metadata();
    if (depth !== 'ushort' || channels !== 1) throw new Error('it is not 16-bit grey, so it holds no depth');
    const { data, info } = await image
      .toColourspace('grey16')
      .raw({ depth: 'ushort' })
      .toBuffer({ resolveWithObject: true });
    const depthMm = new Uint16Array(new Uint8Array(data).buffer);
    for (let pixel = 0; pixel < depthMm.length; pixel++) {
      const mm = depthMm[pixel] === NO_READING ? 0 : Math.round((1000 * depthMm[pixel]) / depthScale);
      depthMm[pixel] = mm < NO_READING ? mm : 0;
    }
    return { depthMm, size: `${info.width}x${info.height}` };
  } catch (error) {
    throw new InputError(`Cannot read the depth image ${path}: ${messageOf(error).split('\n')[0]}`);
  }
}

/** A folder of 16-bit PNGs, in the order of their names, where 2 comes before 10. */
export async function openDepthFolder(
  folder: string,
  { intrinsics, fps, depthScale = 1000 }: DepthFolderOptions,
): Promise<FrameSource> {
  const entries = await readdir(folder).catch((error: unknown) => {
    throw new InputError(`Cannot read ${folder}: ${messageOf(error)}`);
  });
  const pngs = entries
    .filter((name) => /^[^.].*\.png$/i.test(name))
    .sort(new Intl.Collator('en', { numeric: true }).compare);
  // Many data sets keep each frame's colour beside its depth.
  const notColor = pngs.filter((name) => !/colou?r|rgb(?!-?d)/i.test(name));
  const names = notColor.length > 0 ? notColor : pngs;
  if (names.length === 0) throw new InputError(`${folder} has no PNG images.`);
  const { size } = await readDepth(join(folder, names[0]), depthScale);
  const [width, height] = size.split('x').map(Number);
  const usual = USUAL_FOCAL_LENGTHS[size];
  if (!intrinsics && !usual)
    throw new InputError(`The lens of a ${size} sensor is not known. Give --intrinsics fx,fy,cx,cy.`);
  const [fx, fy, cx, cy] = intrinsics ?? [usual, usual, (width - 1) / 2, (height - 1) / 2];
  const depthLens = { width, height, fx, fy, cx, cy, k1: 0, k2: 0 };
  return {
    info: { product: 'Depth images', model: { depthLens, color: null }, streams: ['depth'], exclusive: [], latency: 0 },
    frameCount: names.length,
    async frame(index) {
      const image = await readDepth(join(folder, names[index]), depthScale);
      if (image.size !== size)
        throw new InputError(`${join(folder, names[index])} is ${image.size}, and the first image is ${size}.`);
      return { time: index / fps, depthMm: image.depthMm };
    },
    close: async () => {},
  };
}

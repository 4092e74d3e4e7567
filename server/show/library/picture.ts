import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { InputError, messageOf } from '../../../shared/errors.js';

export const PICTURE_FILE = 'picture.jpg';
const SIZE = { width: 640, height: 400 };

/** The name of the picture that an experience has beside its game.ts. */
export const pictureIn = (folder: string): string | undefined =>
  readdirSync(folder).find((name) => /^picture\.(jpe?g|png|webp)$/i.test(name));

/** The JPEG for lists: the folder's own picture, or else a tile in colours that go with the name. */
export function listPicture(folder: string, name: string): Promise<Buffer> {
  const own = pictureIn(folder);
  return sharp(own ? join(folder, own) : Buffer.from(tileFor(name)))
    .rotate()
    .resize(SIZE)
    .jpeg({ quality: 85 })
    .toBuffer()
    .catch((error: unknown) => Promise.reject(new InputError(`${own} cannot be read: ${messageOf(error)}`)));
}

function tileFor(name: string): string {
  const hue = createHash('sha256').update(name).digest().readUInt16BE() % 360;
  const color = (turn: number, lightness: number): string => `hsl(${(hue + turn) % 360}, 70%, ${lightness}%)`;
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${SIZE.width}" height="${SIZE.height}">
    <rect width="640" height="400" fill="${color(0, 18)}"/>
    <path d="M320 90L500 255L320 345L140 255z" fill="${color(20, 34)}"/>
    <path d="M320 170L500 255L320 345L140 255z" fill="${color(40, 60)}"/>
    <circle cx="320" cy="84" r="32" fill="${color(40, 78)}"/>
  </svg>`;
}

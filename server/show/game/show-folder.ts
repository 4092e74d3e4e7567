import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError, messageOf } from '../../../shared/errors.js';
import { ShaderError } from '../../../shared/shows/glsl/tokens.js';
import { MAX_SHADER_BYTES, readIsfHeader, type ShaderInput } from '../../../shared/shows/isf-header.js';
import { BUILT_IN_MEDIA, cannotPlay, mediaKindOf } from '../../../shared/shows/media.js';
import { SHOW_FILE, SHOW_LIMITS, type ShowFile, showSchema } from '../../../shared/shows/show-file.js';
import { readLimited, readText } from '../../formats/read-file.js';
import { whyUnplayable } from '../../formats/video-codecs.js';
import { PACKAGE_ROOT } from '../../package-paths.js';
import { readStored, type StoredFormat, serialise } from '../../site/versioned-json.js';

/** The built-in experience that plays every show. */
export const SHOW_PLAYER = join(PACKAGE_ROOT, 'experiences/show-player');
export const BUILT_IN_SHADERS = join(SHOW_PLAYER, 'shaders');

const FORMAT: StoredFormat<ShowFile> = { name: 'roomlight-show', version: 1, schema: showSchema };

export const hasShow = (folder: string): boolean => existsSync(join(folder, SHOW_FILE));

export async function readShow(folder: string): Promise<ShowFile> {
  await readLimited(join(folder, SHOW_FILE), SHOW_LIMITS.bytes);
  return readStored(join(folder, SHOW_FILE), FORMAT);
}

export const serialiseShow = (show: ShowFile): Buffer => serialise(FORMAT, show);

export function mediaPath(folder: string, media: string): string {
  const own = join(folder, 'assets', media);
  const isBuiltIn = media.startsWith(BUILT_IN_MEDIA) && !existsSync(own);
  return isBuiltIn ? join(BUILT_IN_SHADERS, media.slice(BUILT_IN_MEDIA.length)) : own;
}

export const mediaOf = ({ scenes }: ShowFile): string[] => [
  ...new Set(scenes.flatMap(({ layers }) => layers.map(({ media }) => media))),
];

/** A shader that cannot be read has none here. The view says why, and the other layers go on. */
export async function shaderInputsOf(folder: string, files: string[]): Promise<Record<string, ShaderInput[]>> {
  const inputsOf = (file: string): Promise<ShaderInput[]> =>
    readText(mediaPath(folder, file), MAX_SHADER_BYTES)
      .then((source) => readIsfHeader(source).inputs)
      .catch(() => []);
  const shaders = files.filter((file) => mediaKindOf(file) === 'shader');
  return Object.fromEntries(await Promise.all(shaders.map(async (file) => [file, await inputsOf(file)])));
}

/** Refuses a file that no projector could show. `name` is what its owner calls it. */
export async function requireShowable(path: string, name: string): Promise<void> {
  if (!(await stat(path).catch(() => null))?.isFile())
    throw new InputError(`"${name}" is not in the experience's assets folder.`);
  const kind = mediaKindOf(name);
  const reason = kind === 'video' && (await whyUnplayable(path));
  if (reason) throw new InputError(cannotPlay(name, reason));
  try {
    if (kind === 'image') await (await import('sharp')).default(path).metadata();
    if (kind === 'shader') readIsfHeader(await readText(path, MAX_SHADER_BYTES));
  } catch (error) {
    if (error instanceof ShaderError) throw new InputError(`${name}:${error.line}: ${error.message}.`);
    throw new InputError(`"${name}" could not be read. Export it again. ${messageOf(error).replaceAll(path, name)}`);
  }
}

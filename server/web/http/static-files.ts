import { createHash } from 'node:crypto';
import { realpath, stat } from 'node:fs/promises';
import { extname, join, sep } from 'node:path';
import { BUILT_IN_MEDIA } from '../../../shared/shows/media.js';
import { builtPath } from '../../package-paths.js';
import type { Experience } from '../../show/game/experience.js';
import { BUILT_IN_SHADERS } from '../../show/game/show-folder.js';

/** A file that is streamed from the disk. */
export interface FileBody {
  path: string;
  size: number;
}

export interface Reply {
  status: number;
  type: string;
  body: string | Uint8Array | FileBody;
  headers?: Record<string, string>;
}

const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.json': 'application/json',
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.webp': 'image/webp',
  '.svg': 'image/svg+xml',
  '.glb': 'model/gltf-binary',
  '.wasm': 'application/wasm',
  '.mp4': 'video/mp4',
  '.m4v': 'video/mp4',
  '.mov': 'video/mp4',
  '.mkv': 'video/webm',
  '.avif': 'image/avif',
  '.gif': 'image/gif',
  '.webm': 'video/webm',
  '.mp3': 'audio/mpeg',
  '.m4a': 'audio/mp4',
  '.ogg': 'audio/ogg',
  '.wav': 'audio/wav',
};

export const jsonReply = (value: unknown, status = 200): Reply => ({
  status,
  type: CONTENT_TYPES['.json'],
  body: JSON.stringify(value),
});
export const htmlReply = (body: string): Reply => ({ status: 200, type: CONTENT_TYPES['.html'], body });

/** A picture of someone's home is kept in no cache. */
export const cameraReply = (body: Uint8Array): Reply => ({
  status: 200,
  type: CONTENT_TYPES['.jpg'],
  body,
  headers: { 'cache-control': 'no-store' },
});

/** `name` is the product's own, and never a user's. */
export const downloadReply = (name: string, body: Reply['body']): Reply => ({
  status: 200,
  type: 'application/octet-stream',
  body,
  headers: { 'content-disposition': `attachment; filename="${name}"`, 'cache-control': 'no-store' },
});

/** Null for anything that is not a file. */
export async function fileReply(path: string): Promise<Reply | null> {
  const found = await stat(path).catch(() => null);
  const type = CONTENT_TYPES[extname(path).toLowerCase()] ?? 'application/octet-stream';
  if (!found?.isFile()) return null;
  const version = createHash('sha256').update(`${path} ${found.size} ${found.mtimeMs}`).digest('hex').slice(0, 32);
  return { status: 200, type, body: { path, size: found.size }, headers: { etag: `"${version}"` } };
}

/** Null for anything that is not a file inside `folder`, also by way of a link. */
export async function fileIn(folder: string, encodedPath: string): Promise<Reply | null> {
  try {
    const path = await realpath(join(folder, decodeURIComponent(encodedPath)));
    return path.startsWith((await realpath(folder)) + sep) ? await fileReply(path) : null;
  } catch {
    return null;
  }
}

/** An experience's asset, or one that comes with Roomlight. Nothing in it runs, even if it is opened as a page. */
export async function assetIn(folder: string, encodedPath: string): Promise<Reply | null> {
  const builtIn = encodedPath.replace('%2F', '/').match(`^${BUILT_IN_MEDIA}(.+)`)?.[1];
  const reply =
    (await fileIn(join(folder, 'assets'), encodedPath)) ?? (builtIn && (await fileIn(BUILT_IN_SHADERS, builtIn)));
  // Two players of one file would wait for each other's turn at the browser's cache.
  return reply
    ? { ...reply, headers: { ...reply.headers, 'cache-control': 'no-store', 'content-security-policy': 'sandbox' } }
    : null;
}

/** The built pages, and the running experience's view and assets. */
export async function staticFile(path: string, experience: Experience | null): Promise<Reply | null> {
  if (path.startsWith('/app/')) return fileIn(builtPath('app'), path.slice('/app/'.length));
  if (!experience) return null;
  if (path === `${experience.path}view.js`)
    return { status: 200, type: CONTENT_TYPES['.js'], body: experience.viewCode };
  const assets = `${experience.path}assets/`;
  return path.startsWith(assets) ? assetIn(experience.folder, path.slice(assets.length)) : null;
}

import { readFile, realpath } from 'node:fs/promises';
import { extname, join, sep } from 'node:path';
import { builtPath } from '../../package-paths.js';
import type { Experience } from '../../show/game/experience.js';

export interface Reply {
  status: number;
  type: string;
  body: string | Uint8Array;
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

/** Null for anything that is not a file inside `folder`, also by way of a link. */
async function fileIn(folder: string, encodedPath: string): Promise<Reply | null> {
  try {
    const path = await realpath(join(folder, decodeURIComponent(encodedPath)));
    if (!path.startsWith((await realpath(folder)) + sep)) return null;
    return {
      status: 200,
      type: CONTENT_TYPES[extname(path).toLowerCase()] ?? 'application/octet-stream',
      body: await readFile(path),
    };
  } catch {
    return null;
  }
}

/** The built pages, and the running experience's view and assets. */
export async function staticFile(path: string, experience: Experience | null): Promise<Reply | null> {
  if (path.startsWith('/app/')) return fileIn(builtPath('app'), path.slice('/app/'.length));
  if (!experience) return null;
  if (path === `${experience.path}view.js`)
    return { status: 200, type: CONTENT_TYPES['.js'], body: experience.viewCode };
  const assets = `${experience.path}assets/`;
  return path.startsWith(assets) ? fileIn(join(experience.folder, 'assets'), path.slice(assets.length)) : null;
}

import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { InputError, messageOf } from '../../../shared/errors.js';
import { type PackedFile, packageHead } from '../../../shared/protocol/library.js';
import { SHOW_FILE } from '../../../shared/shows/show-file.js';
import { BUNDLE_FILE, serialiseBundle } from '../game/bundle-file.js';
import { type Experience, isShow } from '../game/experience.js';
import { pictureIn } from './picture.js';
import { checkHead } from './unpack.js';

export interface Package {
  size: number;
  chunks(): AsyncIterable<Uint8Array>;
}

type Source = Pick<PackedFile, 'path'> & { read(): AsyncIterable<Uint8Array> | Iterable<Uint8Array> };

/** A built experience with its assets and its picture, as one stream of bytes. `picture` stands in for one of its own. */
export async function pack(experience: Experience, name: string, picture?: Uint8Array): Promise<Package> {
  const { folder } = experience;
  const bundle = isShow(folder) ? null : serialiseBundle(experience, name);
  const own = [bundle ? undefined : SHOW_FILE, ...(await assetsIn(folder)), pictureIn(folder)].filter(
    (path) => path !== undefined,
  );
  const sources: Source[] = [
    ...(bundle ? [{ path: BUNDLE_FILE, read: () => [bundle] }] : []),
    ...own.map((path) => ({ path, read: () => createReadStream(join(folder, path)) })),
    ...(picture && !pictureIn(folder) ? [{ path: 'picture.png', read: () => [picture] }] : []),
  ];
  const files: PackedFile[] = [];
  for (const source of sources) files.push(await measure(source));
  const head = Buffer.from(packageHead(name, files));
  checkHead(head);
  return {
    size: files.reduce((total, { size }) => total + size, head.length),
    async *chunks() {
      yield head;
      for (const { read } of sources) yield* read();
    },
  };
}

/** Hidden files, such as .DS_Store, stay behind. A link is packed as what it leads to. */
export async function assetsIn(folder: string): Promise<string[]> {
  const assets = join(folder, 'assets');
  const paths: string[] = [];
  for (const path of existsSync(assets) ? await readdir(assets, { recursive: true }) : []) {
    const parts = path.split(sep);
    if (parts.some((part) => part.startsWith('.'))) continue;
    const found = await stat(join(assets, path)).catch((error: unknown) => cannotRead(join(assets, path), error));
    if (found.isFile()) paths.push(['assets', ...parts].join('/'));
  }
  return paths.sort();
}

async function measure({ path, read }: Source): Promise<PackedFile> {
  const hash = createHash('sha256');
  let size = 0;
  try {
    for await (const chunk of read()) {
      hash.update(chunk);
      size += chunk.length;
    }
  } catch (error) {
    cannotRead(path, error);
  }
  return { path, size, sha256: hash.digest('hex') };
}

function cannotRead(path: string, error: unknown): never {
  throw new InputError(`Cannot read ${path}: ${messageOf(error)}`);
}

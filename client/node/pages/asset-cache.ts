import { createReadStream, createWriteStream } from 'node:fs';
import { mkdir, readdir, rename, rm, stat, statfs, utimes } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { partAskedFor } from '../../../shared/protocol/byte-range.js';
import type { MasterClient } from '../master/master-client.js';

const MOST_BYTES = 20 * 2 ** 30;
/** The cache never takes the last of a disk. */
const SPARE_BYTES = 2 * 2 ** 30;
const ASKING_MS = 2000;
const SILENCE_MS = 30_000;
const RETRY_MS = 60_000;
const MOST_KNOWN_PATHS = 5000;

interface Asset {
  /** The master's ETag, which changes whenever the file does. */
  id: string;
  size: number;
  type: string;
}

/** Keeps the master's assets on a unit's disk, so that a film crosses the network once and not in every loop. */
export class AssetCache {
  /** What each path was when the master last answered. */
  private readonly known = new Map<string, Asset>();
  /** Being fetched, waiting for that, or resting after a failure. */
  private readonly wanted = new Set<string>();
  private readonly closing = new AbortController();
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly folder: string,
    private readonly master: MasterClient,
  ) {}

  /** Answers from the disk, if the file is there. Otherwise it is fetched meanwhile, and the caller must ask the master. */
  async serve(path: string, request: IncomingMessage, response: ServerResponse): Promise<boolean> {
    const asset = await this.lookUp(path);
    if (!asset) return false;
    const file = join(this.folder, asset.id);
    if ((await stat(file).catch(() => null))?.size !== asset.size) {
      this.fetchLater(path, asset);
      return false;
    }
    const { status, start, end, headers } = partAskedFor(request.headers, asset.size);
    response.writeHead(status, { ...headers, 'content-type': asset.type, 'cache-control': 'no-store' });
    if (start === 0) await utimes(file, new Date(), new Date()).catch(() => {});
    if (start > end) response.end();
    else await pipeline(createReadStream(file, { start, end }), response).catch(() => {});
    return true;
  }

  close(): void {
    this.closing.abort();
  }

  private async lookUp(path: string): Promise<Asset | undefined> {
    const answer = await this.master
      .file(path, { range: 'bytes=0-0' }, AbortSignal.timeout(ASKING_MS))
      .catch(() => null);
    answer?.resume().on('error', () => {});
    if (!answer || answer.statusCode === 429) return this.known.get(path);
    const { etag, 'content-range': range, 'content-type': type = '' } = answer.headers;
    const id = etag?.match(/^"([\da-f]{32})"$/)?.[1];
    if (this.known.size >= MOST_KNOWN_PATHS) this.known.clear();
    if (id && range) this.known.set(path, { id, type, size: Number(range.split('/')[1]) });
    else this.known.delete(path);
    return this.known.get(path);
  }

  /** One at a time, to leave the network to the game. */
  private fetchLater(path: string, asset: Asset): void {
    if (this.wanted.has(asset.id)) return;
    this.wanted.add(asset.id);
    const forget = (): boolean => this.wanted.delete(asset.id);
    this.queue = this.queue
      .then(() => this.fetch(path, asset))
      .then(forget, () => setTimeout(forget, RETRY_MS).unref());
  }

  private async fetch(path: string, { id, size }: Asset): Promise<void> {
    await this.makeRoom(size);
    const partial = join(this.folder, `${id}.partial`);
    const answer = await this.master.file(path, {}, this.closing.signal);
    answer.setTimeout(SILENCE_MS, () => answer.destroy(new Error('The master fell silent.')));
    if (answer.headers.etag !== `"${id}"`) return void answer.destroy();
    await pipeline(answer, createWriteStream(partial, { flush: true }));
    await rename(partial, join(this.folder, id));
  }

  /** Deletes what was used longest ago. Throws if the file would not fit even then. */
  private async makeRoom(size: number): Promise<void> {
    await mkdir(this.folder, { recursive: true });
    const paths = (await readdir(this.folder)).map((name) => join(this.folder, name));
    const files = await Promise.all(paths.map(async (path) => ({ path, ...(await stat(path)) })));
    let used = files.reduce((total, file) => total + file.size, 0);
    const { bavail, bsize } = await statfs(this.folder);
    const allowed = Math.min(MOST_BYTES, used + bavail * bsize - SPARE_BYTES);
    if (size > allowed) throw new Error('It does not fit.');
    for (const file of files.sort((a, b) => a.mtimeMs - b.mtimeMs)) {
      if (used + size <= allowed && !file.path.endsWith('.partial')) continue;
      await rm(file.path, { force: true });
      used -= file.size;
    }
  }
}

import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { BroadcastChannel, type MessagePort, receiveMessageOnPort } from 'node:worker_threads';
import { z } from 'zod';
import { messageOf } from '../../shared/errors.js';
import { arrangementSchema, type SavedArrangement } from '../../shared/mapping/arrangement.js';
import { writeFilesAtomically } from './atomic.js';
import type { Site } from './site.js';
import { readStored, type StoredFormat, serialise } from './versioned-json.js';

const FILE = 'arrangements.json';
const FORMAT: StoredFormat<{ arrangements: SavedArrangement[] }> = {
  name: 'roomlight-arrangements',
  version: 1,
  schema: z.object({ arrangements: z.array(arrangementSchema) }),
};

const stores = new WeakMap<Site, ArrangementStore>();

/** Writes to the site what players arrange, as the game's thread sends it. */
export class ArrangementStore {
  readonly channelName = `roomlight-arrangements-${randomUUID()}`;
  private readonly channel = new BroadcastChannel(this.channelName);
  /** Only the newest state of each arrangement waits for the disk. */
  private readonly unwritten = new Map<string, SavedArrangement>();
  private writing: Promise<void> = Promise.resolve();

  private constructor(private readonly path: string) {
    this.channel.onmessage = (event) => this.receive((event as { data: unknown }).data);
    this.channel.unref();
  }

  static of(site: Site): ArrangementStore {
    const store = stores.get(site) ?? new ArrangementStore(site.path(FILE));
    stores.set(site, store);
    return store;
  }

  /** Includes every change that a game has sent so far. */
  async read(): Promise<SavedArrangement[]> {
    const next = (): { message: unknown } | undefined => receiveMessageOnPort(this.channel as unknown as MessagePort);
    for (let waiting = next(); waiting; waiting = next()) this.receive(waiting.message);
    await this.writing;
    return this.merged();
  }

  private async merged(): Promise<SavedArrangement[]> {
    const newer = new Map(this.unwritten);
    const stored = existsSync(this.path) ? (await readStored(this.path, FORMAT)).arrangements : [];
    return [...stored.filter(({ name }) => !newer.has(name)), ...newer.values()];
  }

  private receive(message: unknown): void {
    const { data } = arrangementSchema.safeParse(message);
    if (!data) return;
    this.unwritten.set(data.name, data);
    this.writing = this.writing.then(() => this.write());
  }

  /** What cannot be written stays in memory, and is tried again with the next change. */
  private async write(): Promise<void> {
    if (this.unwritten.size === 0) return;
    try {
      const arrangements = await this.merged();
      await writeFilesAtomically({ [this.path]: serialise(FORMAT, { arrangements }) });
      for (const each of arrangements) if (this.unwritten.get(each.name) === each) this.unwritten.delete(each.name);
    } catch (error) {
      process.emitWarning(`What players arranged is not saved. ${messageOf(error)}`);
    }
  }
}

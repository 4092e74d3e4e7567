import type { PlayerBody } from '../../../shared/game/definition.js';
import type { Room } from '../../../shared/room/room.js';
import { assetPathOf } from '../../../shared/shows/media.js';
import { MovingPictures } from './moving-pictures.js';

export const missingAsset = (file: string): Error => new Error(`"${file}" is not in the experience's assets folder.`);

/** What the helpers of roomlight/view need from the page that runs a view. */
export class ViewHost {
  /** The host of the view whose code is running. Helpers find it here, so that designers need not pass it on. */
  static current = new ViewHost('', () => {});
  /** Game time. While a look is built, it is when its entity was born or its event happened. */
  time = 0;
  /** Whether that time stands still. */
  isPaused = false;
  players: readonly PlayerBody[] = [];
  readonly moving = new MovingPictures();
  private readonly loaded = new Map<string, Promise<unknown>>();
  private awaited = 0;
  private readonly decoders: unknown[] = [];

  constructor(
    /** Takes an asset's path, encoded for a URL, at its end. */
    private readonly assetsUrl: string,
    readonly report: (where: string, error: unknown) => void,
    readonly room: Room | null = null,
  ) {}

  /** Runs a view's code, or a helper, as this host's. */
  during<T>(work: () => T): T {
    const outer = ViewHost.current;
    ViewHost.current = this;
    try {
      return work();
    } finally {
      ViewHost.current = outer;
    }
  }

  urlOf(file: string): string {
    return this.assetsUrl + assetPathOf(file).split('/').map(encodeURIComponent).join('/');
  }

  /** Fetches and decodes an asset once. Null if that fails, which is reported unless an optional file is missing. */
  load<T>(file: string, decode: (bytes: Blob, url: string) => Promise<T>, isOptional = false): Promise<T | null> {
    if (!this.decoders.includes(decode)) this.decoders.push(decode);
    const key = `${this.decoders.indexOf(decode)} ${isOptional} ${file}`;
    const loading = this.loaded.get(key) ?? this.waitFor(this.fetchAsset(file, decode, isOptional));
    this.loaded.set(key, loading);
    return loading as Promise<T | null>;
  }

  /** Whether every asset that was asked for has arrived or failed, and every video is at its moment. */
  get isSettled(): boolean {
    return this.awaited === 0 && this.moving.isSettled;
  }

  waitFor<T>(work: Promise<T>): Promise<T> {
    this.awaited++;
    return work.finally(() => this.awaited--);
  }

  private async fetchAsset<T>(
    file: string,
    decode: (bytes: Blob, url: string) => Promise<T>,
    isOptional: boolean,
  ): Promise<T | null> {
    const url = this.urlOf(file);
    try {
      const response = await fetch(url);
      if (response.ok) return await decode(await response.blob(), url);
      if (!isOptional) this.report('assets', missingAsset(file));
    } catch (cause) {
      this.report('assets', new Error(`"${file}" could not be read. Export it again. ${cause}`));
    }
    return null;
  }
}

/** An object that moves by itself. The page calls it in every frame in which it is shown. */
export interface SelfMoving {
  advanceTo(time: number): void;
}

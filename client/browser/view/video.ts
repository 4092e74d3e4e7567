import { type Texture, VideoFrameTexture, type WebGLRenderer } from 'three';
import { cannotPlay } from '../../../shared/shows/media.js';
import { LockedPlayer, STEERING } from './locked-player.js';
import { type MovingOptions, MovingPicture } from './moving-picture.js';
import { missingAsset, ViewHost } from './view-host.js';

const RETRY_MS = 2000;
/** Chromium moves a video that is not on the page on only when it is asked, and then lags by the time since it last was. */
const ASKING_MS = 8;

export interface VideoOptions extends MovingOptions {
  /** Of its own sound, which plays while it is shown. 1 unless given. */
  volume?: number;
  /** True unless given. Otherwise it stays on its last frame. */
  loop?: boolean;
}

/** A texture whose three fields may be changed in any frame. */
export type Video = Texture & Required<Pick<VideoOptions, 'start' | 'volume' | 'loop'>>;

export class VideoPicture extends MovingPicture<Pick<Video, 'volume' | 'loop'>> {
  private player: LockedPlayer | null = null;
  private frames = new VideoFrameTexture();
  /** Of the frame that the texture holds, in microseconds. */
  private timestamp: number | null = null;
  private hasPlayed = false;
  private hasFailed = false;
  private retryAt = 0;
  private asking: number | undefined;

  constructor(
    readonly file: string,
    { volume = 1, loop = true, ...options }: VideoOptions,
  ) {
    super(ViewHost.current, options, { volume, loop });
    void this.host.waitFor(this.open());
  }

  get url(): string {
    return this.host.urlOf(this.file);
  }

  get elapsed(): number {
    return this.host.time - this.texture.start;
  }

  advance(host: ViewHost): void {
    this.host = host;
    if (!this.player && !this.hasFailed && performance.now() >= this.retryAt) void this.open();
    this.player?.follow(this.elapsed, host.isPaused, this.texture.loop);
    this.isSettled = this.hasFailed || (this.player?.isInStep ?? false);
  }

  draw(renderer: WebGLRenderer): void {
    const element = this.player?.element as HTMLVideoElement;
    // Once it has begun, a late frame is better than a frozen one.
    if (!this.player || (!this.player.isInStep && this.isBlank(renderer))) return;
    if (element.readyState < element.HAVE_CURRENT_DATA || !element.videoWidth) return;
    const current = new VideoFrame(element);
    const { timestamp } = current;
    current.close();
    if (timestamp === this.timestamp && !this.isBlank(renderer)) return;
    this.timestamp = timestamp;
    Object.assign(this.frames, { image: element, needsUpdate: true });
    this.resize(element.videoWidth, element.videoHeight);
    this.publish(renderer, this.frames);
  }

  override rest(): void {
    this.player?.element.pause();
  }

  override release(): void {
    super.release();
    this.close();
    this.frames.dispose();
  }

  private close(): void {
    clearInterval(this.asking);
    this.player?.close();
    this.player = null;
  }

  /** Settles with its first frame, or once it is known why there is none. */
  private open(): Promise<void> {
    const element = Object.assign(document.createElement('video'), {
      muted: true,
      preservesPitch: false,
      preload: 'auto',
      src: this.url,
    });
    this.player = new LockedPlayer(element, STEERING.picture);
    this.asking = window.setInterval(() => {
      if (!element.paused && element.readyState >= element.HAVE_CURRENT_DATA) new VideoFrame(element).close();
    }, ASKING_MS);
    return new Promise((resolve) => {
      element.addEventListener('emptied', () => resolve());
      element.addEventListener('error', () => void this.explain(element.error).then(resolve));
      element.addEventListener('loadeddata', () => {
        if (!element.videoWidth) this.fail(new Error(cannotPlay(this.file, 'the browser finds no picture in it')));
        else if (!Number.isFinite(element.duration))
          this.fail(new Error(cannotPlay(this.file, 'it does not say how long it is')));
        else this.resize(element.videoWidth, element.videoHeight);
        this.hasPlayed = true;
        resolve();
      });
    });
  }

  /** An element gives the same error for a missing file, a strange one and a master that is away. */
  private async explain(error: MediaError | null): Promise<void> {
    const { player } = this;
    const answer = await fetch(this.url, { headers: { range: 'bytes=0-0' } }).catch(() => null);
    if (player !== this.player) return;
    const isThere = answer?.ok || answer?.status === 416;
    if (answer?.status === 404) this.fail(missingAsset(this.file));
    else if (isThere && !this.hasPlayed)
      this.fail(new Error(cannotPlay(this.file, 'the browser does not know its format, or it is damaged')));
    else {
      if (isThere && error?.code === MediaError.MEDIA_ERR_DECODE)
        this.host.report('assets', new Error(cannotPlay(this.file, 'it is damaged part of the way through')));
      this.close();
      this.retryAt = performance.now() + RETRY_MS;
    }
  }

  private fail(error: Error): void {
    this.hasFailed = true;
    this.close();
    this.host.report('assets', error);
  }
}

/** A video of the experience's assets folder, as a texture that shows the same frame on every projector. */
export function video(file: string, options: VideoOptions = {}): Video {
  return new VideoPicture(file, options).texture;
}

import type { Texture, WebGLRenderer } from 'three';
import type { MovingPicture } from './moving-picture.js';
import type { ViewHost } from './view-host.js';

/** A picture that has not been shown for this many frames gives up its decoder and its memory. */
const PATIENCE_FRAMES = 60;

const BEHIND = new WeakMap<Texture, MovingPicture>();

export const moverOf = (texture: Texture): MovingPicture | undefined => BEHIND.get(texture);

/** Runs the videos and shaders that a view shows, and frees those that it has stopped showing. */
export class MovingPictures {
  /** In this frame, each after those that it reads. */
  readonly shown = new Set<MovingPicture>();
  /** With the frame in which each was last shown. One that never was waits, ready, for its turn. */
  private readonly known = new Map<MovingPicture, number>();
  private frame = 0;

  get isSettled(): boolean {
    return [...this.shown].every(({ isSettled }) => isSettled);
  }

  adopt(picture: MovingPicture): void {
    BEHIND.set(picture.texture, picture);
    picture.keeper = this;
    this.known.set(picture, Number.POSITIVE_INFINITY);
  }

  beginFrame(): void {
    this.shown.clear();
    this.frame++;
  }

  /** Takes each texture that is in this frame. */
  note(texture: Texture, host: ViewHost): void {
    const picture = moverOf(texture);
    if (!picture || this.known.get(picture) === this.frame) return;
    picture.keeper = this;
    this.known.set(picture, this.frame);
    picture.advance(host);
    for (const source of picture.sources) this.note(source, host);
    this.shown.add(picture);
  }

  endFrame(): void {
    this.known.forEach((shownAt, picture) => {
      const isOwn = picture.keeper === this;
      if (isOwn && shownAt !== this.frame) picture.rest();
      if (this.frame - shownAt <= PATIENCE_FRAMES) return;
      if (isOwn) picture.release();
      this.known.delete(picture);
    });
  }

  draw(renderer: WebGLRenderer, detail: number): void {
    for (const picture of this.shown) picture.draw(renderer, detail);
  }

  dispose(): void {
    for (const picture of this.known.keys()) if (picture.keeper === this) picture.release();
    this.known.clear();
    this.shown.clear();
  }
}

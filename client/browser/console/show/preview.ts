import { signal } from '@preact/signals';
import { FrontSide, Group, type WebGLRenderer } from 'three';
import type { Room } from '../../../../shared/room/room.js';
import type { ShowLayer } from '../../../../shared/shows/show-file.js';
import { reporterTo } from '../../renderer/view-loading.js';
import { aspectOf } from '../../view/media.js';
import { type Mural, mural } from '../../view/mural.js';
import { ViewHost } from '../../view/view-host.js';
import { withQuery } from '../api.js';
import type { Layer } from '../room/room-view.js';

/** Films often open in black. */
const MOMENT_SECONDS = 2;
const SHADER_DETAIL = 0.4;

export const fileUrl = (show: string, file: string): string => `/api/${withQuery('show/file', { name: show, file })}`;

/** A scene on the console's room, standing still, drawn by the code that the projectors run. */
export class ScenePreview implements Layer {
  readonly objects = [new Group()];
  /** What is wrong with the files that have been shown. */
  readonly faults = signal<string[]>([]);
  /** Of each video and picture, by its file. */
  readonly aspects = signal<Record<string, number | null>>({});
  private readonly host: ViewHost;
  private murals = new Map<string, { picture: Mural; media: string }>();
  private isStale = true;

  constructor(show: string, room: Room) {
    const report = reporterTo(({ where, message }) => {
      if (where !== 'room') this.faults.value = [...this.faults.peek(), message];
    });
    this.host = Object.assign(new ViewHost(fileUrl(show, ''), report, room), { isPaused: true, time: MOMENT_SECONDS });
  }

  show(layers: ShowLayer[]): void {
    const before = this.murals;
    this.murals = new Map();
    this.objects[0].clear();
    for (const [i, layer] of layers.entries()) {
      const { on, media } = layer;
      const key = JSON.stringify([layer.name ?? i, on, media]);
      const options = { inputs: {}, ...layer, start: 0 };
      const picture = before.get(key)?.picture ?? this.host.during(() => mural(on, media, options));
      Object.assign(picture, { options, renderOrder: i - layers.length }).layers.set(0);
      // The room is seen through its near walls.
      picture.material.side = FrontSide;
      this.murals.set(key, { picture, media });
      this.objects[0].add(picture);
    }
    this.isStale = true;
  }

  beforeDraw(renderer: WebGLRenderer): boolean {
    if (!this.isStale) return false;
    const { host } = this;
    const shown = [...this.murals.values()];
    host.during(() => {
      host.moving.beginFrame();
      for (const { picture } of shown) {
        picture.advanceTo();
        host.moving.note(picture.picture, host);
      }
      host.moving.endFrame();
    });
    if (!host.isSettled) return true;
    host.moving.draw(renderer, SHADER_DETAIL);
    renderer.setRenderTarget(null);
    this.aspects.value = Object.fromEntries(shown.map(({ media, picture }) => [media, aspectOf(picture.picture)]));
    this.isStale = false;
    return false;
  }

  close(): void {
    this.host.moving.dispose();
  }
}

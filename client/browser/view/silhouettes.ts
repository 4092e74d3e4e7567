import { DataTexture, LinearFilter, type Texture, Vector2 } from 'three';
import type { Player } from '../../../shared/game/definition.js';
import { forEachMarked } from '../../../shared/game/outline.js';
import { clamp } from '../../../shared/math/scalar.js';
import type { ViewRoom } from './view-room.js';

/** The players as seen from above. The same texture is drawn again for each frame. */
export interface Silhouettes {
  /** White where a body is over the floor, and clear black elsewhere. Its u runs along x, and its v along z. */
  readonly texture: Texture;
  /** The x and z at which u and v are 0. */
  readonly corner: Vector2;
  /** The metres that it covers along x and z. */
  readonly size: Vector2;
}

const TEXELS = 256;
/** Discs of the first size close the gaps between an outline's cells. A bot has no outline, and gets the others. */
const RADIUS_M = { cell: 0.075, trunk: 0.22, foot: 0.09 };

class SilhouetteMap implements Silhouettes {
  readonly corner = new Vector2();
  readonly size = new Vector2(1, 1);
  private readonly texels = new Uint32Array(TEXELS ** 2);
  private readonly image = new DataTexture(new Uint8Array(this.texels.buffer), TEXELS, TEXELS);
  private isWanted = false;
  private players: readonly (Player & { outline?: Uint8Array })[] = [];

  constructor() {
    this.image.magFilter = this.image.minFilter = LinearFilter;
  }

  /** Views that never ask for it do not pay for it. */
  get texture(): Texture {
    if (!this.isWanted) this.draw();
    this.isWanted = true;
    return this.image;
  }

  follow(players: SilhouetteMap['players'], { min, max }: ViewRoom['bounds']): void {
    const isNew = players !== this.players;
    this.players = players;
    this.corner.set(min[0], min[2]);
    this.size.set(max[0] - min[0] || 1, max[2] - min[2] || 1);
    if (isNew && this.isWanted) this.draw();
  }

  private draw(): void {
    this.texels.fill(0);
    for (const { head, position = head, feet = [], outline } of this.players) {
      if (outline) forEachMarked(outline, position, (x, z) => this.disc(x, z, RADIUS_M.cell));
      else this.disc(position[0], position[2], RADIUS_M.trunk);
      for (const foot of feet) this.disc(foot.position[0], foot.position[2], RADIUS_M.foot);
    }
    this.image.needsUpdate = true;
  }

  private disc(x: number, z: number, radius: number): void {
    const { corner, size, texels } = this;
    const [wide, deep] = [size.x / TEXELS, size.y / TEXELS];
    const edge = Math.max(wide, deep);
    const span = (middle: number, texel: number): number[] =>
      [-1, 1].map((side) => clamp(Math.floor((middle + side * (radius + edge)) / texel), 0, TEXELS - 1));
    const [[left, right], [top, bottom]] = [span(x - corner.x, wide), span(z - corner.y, deep)];
    for (let row = top; row <= bottom; row++) {
      for (let column = left; column <= right; column++) {
        const apart = Math.hypot(corner.x + (column + 0.5) * wide - x, corner.y + (row + 0.5) * deep - z);
        const grey = Math.round(255 * clamp(0.5 + (radius - apart) / edge, 0, 1));
        texels[row * TEXELS + column] = Math.max(texels[row * TEXELS + column], grey * 0x01010101);
      }
    }
  }
}

/** Shared by every view on a page, as the players are. */
export const SILHOUETTES = new SilhouetteMap();

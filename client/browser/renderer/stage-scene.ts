import {
  DirectionalLight,
  DoubleSide,
  HemisphereLight,
  Mesh,
  MeshBasicMaterial,
  RepeatWrapping,
  Scene,
  SRGBColorSpace,
  type Texture,
  TextureLoader,
  Vector3,
} from 'three';
import type { Player } from '../../../shared/game/definition.js';
import type { GameReplica } from '../../../shared/game/state.js';
import { DepthBuffer } from '../../../shared/geometry/depth-buffer.js';
import { centroid } from '../../../shared/math/vec3.js';
import type { Stage } from '../../../shared/protocol/messages.js';
import type { Rig } from '../../../shared/rig/rig.js';
import { type Room, SURFACE_LABELS } from '../../../shared/room/room.js';
import type { SurfaceLook, ViewDefinition } from '../view-definition.js';
import { disposeTree } from './dispose.js';
import { EntityViews } from './entity-views.js';
import { EyeOverlay } from './eye-overlay.js';
import { paintableGeometry, roomGeometry } from './room-geometry.js';

const STANDING_EYE_HEIGHT_M = 1.6;
const DEPTH_BUFFER_WIDTH = 640;

/** A game in a room, ready for any of the rig's projectors to draw. */
export class StageScene {
  /** What the eye sees: the entities, and the real room as a shape that hides them. */
  readonly virtual = new Scene();
  /** What a projector sees: the real room, painted. */
  readonly real = new Scene();
  readonly overlay = new EyeOverlay();
  /** The mean of the players' heads, or where the last was seen. Until then, under the projectors. */
  readonly eye: Vector3;
  /** What each of the rig's projectors reaches. */
  readonly reaches: DepthBuffer[];
  private readonly entities: EntityViews;

  private constructor(
    readonly rig: Rig,
    readonly room: Room,
    view: ViewDefinition,
    paints: MeshBasicMaterial[],
  ) {
    this.reaches = rig.projectors.map(
      ({ lens, worldFromProjector }) => new DepthBuffer(lens, worldFromProjector, room.mesh, DEPTH_BUFFER_WIDTH),
    );
    this.eye = new Vector3(
      ...centroid(rig.projectors.map(({ worldFromProjector }) => worldFromProjector.translation)),
    ).setY(STANDING_EYE_HEIGHT_M);
    this.entities = new EntityViews(view);

    const hider = new Mesh(
      roomGeometry(room),
      new MeshBasicMaterial({ colorWrite: false, polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 4 }),
    );
    hider.renderOrder = -1;
    const sun = new DirectionalLight('#fff4e0', 1.9);
    sun.position.set(0.4, 1, 0.5);
    this.virtual.add(hider, this.entities, sun, new HemisphereLight('#ffffff', '#b0a490', 1.7));
    this.real.add(
      new Mesh(
        paintableGeometry(room),
        paints.map((paint) => this.overlay.applyTo(paint)),
      ),
    );
  }

  /** Null for a stage with no projectors. */
  static async load({ rig, room, experience }: Stage): Promise<StageScene | null> {
    if (!rig?.projectors.length) return null;
    const view: ViewDefinition = experience ? ((await import(`${experience.path}view.js`)).default ?? {}) : {};
    const paints = await Promise.all(
      SURFACE_LABELS.map((label) => paintFor(view.surfaces?.[label], `${experience?.path}assets/`)),
    );
    return new StageScene(rig, room, view, paints);
  }

  update(game: GameReplica, players: Player[], masterTime: number): void {
    if (players.length > 0) this.eye.set(...centroid(players.map(({ head }) => head)));
    this.entities.show(game.entities, { state: game.state, time: masterTime - game.epoch, players });
  }

  dispose(): void {
    disposeTree(this.virtual);
    disposeTree(this.real);
  }
}

async function paintFor(look: SurfaceLook | undefined, assets: string): Promise<MeshBasicMaterial> {
  const { texture, color = texture ? 'white' : 'black', tile = 1 } = look ?? {};
  const map = typeof texture === 'string' ? await loadTexture(assets, texture) : (texture?.clone() ?? null);
  if (map) {
    map.wrapS = map.wrapT = RepeatWrapping;
    map.repeat.setScalar(1 / tile);
  }
  return new MeshBasicMaterial({ color, map, side: DoubleSide });
}

async function loadTexture(assets: string, file: string): Promise<Texture | null> {
  try {
    return Object.assign(
      await new TextureLoader().loadAsync(assets + file.split('/').map(encodeURIComponent).join('/')),
      { colorSpace: SRGBColorSpace },
    );
  } catch {
    console.error(`The texture "${file}" is not in the experience's assets folder.`);
    return null;
  }
}

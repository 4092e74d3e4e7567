import {
  BoxGeometry,
  type Camera,
  CapsuleGeometry,
  Group,
  HemisphereLight,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  SphereGeometry,
  type WebGLRenderer,
  type WebGLRenderTarget,
} from 'three';
import { FullScreenQuad } from 'three/addons/postprocessing/Pass.js';
import type { Player } from '../../../shared/game/definition.js';
import { rigidToMatrix } from '../../../shared/geometry/rigid-matrix.js';
import { floorYOf } from '../../../shared/room/floor-map.js';
import { disposeTree } from '../renderer/dispose.js';
import { LitRoom } from '../renderer/lit-room.js';
import { colorTarget, ProjectorRenderer, previewQuality } from '../renderer/projector-renderer.js';
import type { Setting } from '../renderer/setting.js';
import type { StageScene } from '../renderer/stage-scene.js';

const SHADOW_WIDTH = 1280;
/** A little brighter than a room would be in play, so that what is unlit can be told apart. */
const ROOM_LIGHT_LEVEL = 1.2;
const BACKGROUND = '#0b0e14';
const MOST_FIGURES = 16;
const FIGURE = { headRadius: 0.11, bodyRadius: 0.16, bodyHeight: 1.4 };

/** Draws a room that is lit by what its projectors really show, and each of those pictures. */
export class Monitor {
  readonly room: LitRoom;
  private readonly pictures: WebGLRenderTarget[];
  private projectors: ProjectorRenderer[] = [];
  private readonly screen = new MeshBasicMaterial({ depthTest: false });
  private readonly quad = new FullScreenQuad(this.screen);
  private readonly figures = Array.from({ length: MOST_FIGURES }, figure);
  /** What the player's own eye would not see, or would find in its way. */
  private readonly props = new Group();

  /** `detail` below 1 draws fewer pixels. */
  constructor(
    private readonly renderer: WebGLRenderer,
    readonly setting: Setting,
    private readonly detail: number,
  ) {
    const { projectors } = setting.rig;
    this.pictures = projectors.map(({ lens }) => colorTarget(detail * lens.width, detail * lens.height, false));
    this.room = new LitRoom(renderer, setting, Math.round(detail * SHADOW_WIDTH));
    this.room.light.material.uniforms.roomLightLevel.value = ROOM_LIGHT_LEVEL;
    this.room.throwPictures(this.pictures);
    const units = projectors.map(({ worldFromProjector }) => {
      const unit = new Mesh(new BoxGeometry(0.22, 0.08, 0.18), new MeshLambertMaterial({ color: '#8791a6' }));
      unit.applyMatrix4(rigidToMatrix(worldFromProjector));
      return unit;
    });
    this.room.add(this.props.add(...this.figures, ...units, new HemisphereLight('#ffffff', '#30384a', 2.4)));
  }

  /** The old renderers go after the new ones have drawn, so that their shaders need not be compiled again. */
  show(scene: StageScene): void {
    const old = this.projectors;
    this.projectors = this.pictures.map(
      (_, i) => new ProjectorRenderer(this.renderer, scene, i, previewQuality(this.detail)),
    );
    requestAnimationFrame(() =>
      requestAnimationFrame(() => {
        for (const projector of old) projector.dispose();
      }),
    );
  }

  /** Without players to show, it is the player's own view. */
  draw(camera: Camera, area: HTMLElement, frames: HTMLElement[], players: readonly Player[] | null): void {
    const { renderer } = this;
    for (const [i, projector] of this.projectors.entries()) projector.render(this.pictures[i]);
    this.props.visible = players !== null;
    const floorY = floorYOf(this.setting.room);
    this.figures.forEach((each, i) => {
      const head = players?.[i]?.head;
      each.visible = head !== undefined;
      if (!head) return;
      each.position.fromArray(head);
      const height = Math.max(0.1, head[1] - floorY - 1.3 * FIGURE.headRadius);
      each.children[1].position.y = floorY - head[1] + height / 2;
      each.children[1].scale.y = height / FIGURE.bodyHeight;
    });

    renderer.setRenderTarget(null);
    renderer.setClearColor(BACKGROUND, 1);
    renderer.clear();
    renderer.autoClear = false;
    this.drawIn(area, () => renderer.render(this.room, camera));
    frames.forEach((frame, i) => {
      this.screen.map = this.pictures[i].texture;
      this.drawIn(frame, () => this.quad.render(renderer));
    });
    renderer.autoClear = true;
  }

  dispose(): void {
    disposeTree(this.props);
    for (const resource of [this.room, this.screen, ...this.projectors, ...this.pictures]) resource.dispose();
  }

  private drawIn(frame: HTMLElement, draw: () => void): void {
    const { left, bottom, width, height } = frame.getBoundingClientRect();
    this.renderer.setViewport(left, innerHeight - bottom, width, height);
    draw();
  }
}

/** A head, with a body under it. */
function figure(): Group {
  const { headRadius, bodyRadius, bodyHeight } = FIGURE;
  const material = new MeshLambertMaterial({ color: '#ffc861', transparent: true, opacity: 0.75 });
  return new Group().add(
    new Mesh(new SphereGeometry(headRadius), material),
    new Mesh(new CapsuleGeometry(bodyRadius, bodyHeight - 2 * bodyRadius, 8, 20), material),
  );
}

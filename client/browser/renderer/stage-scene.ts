import {
  type Camera,
  DoubleSide,
  HemisphereLight,
  type Light,
  type Material,
  Mesh,
  MeshBasicMaterial,
  type Object3D,
  PointLight,
  Scene,
  ShadowMaterial,
  Vector3,
  type WebGLRenderer,
} from 'three';
import type { Player } from '../../../shared/game/definition.js';
import type { GameReplica } from '../../../shared/game/state.js';
import { DEFAULT_EVENNESS } from '../../../shared/light/white-level.js';
import { centroid, type Vec3 } from '../../../shared/math/vec3.js';
import type { Stage } from '../../../shared/protocol/messages.js';
import { defaultEye } from '../../../shared/room/eye.js';
import type { Cue } from '../sound/cue.js';
import { RENDER_ORDER } from '../view/hole.js';
import { SURFACE_LAYER } from '../view/on-surface.js';
import { type SelfMoving, ViewHost } from '../view/view-host.js';
import { NOT_FLAT } from '../view/view-room.js';
import type { ViewDefinition } from '../view-definition.js';
import { GpuResources } from './gpu-resources.js';
import { PaintedRoom } from './painted-room.js';
import { RunningView } from './running-view.js';
import { Setting } from './setting.js';
import { loadView, reporterTo, type ViewError } from './view-loading.js';

const SHADOW = { opacity: 0.6, side: 512, softness: 2, reachM: 20 };
/** Any layer but the first makes three choose a light's casters by the light's own layers. */
const CASTER_LAYER = 31;
const MAX_BROKEN_A_FRAME = 4;

/** A game in a room, ready for any of the rig's projectors to draw. */
export class StageScene {
  /** Layer 0 is what the eye sees, with the real room as a shape that hides it. `SURFACE_LAYER` is the real room, painted. */
  readonly world = new Scene();
  /** The mean of the players' heads, or where the last was seen. Until then, under the projectors. */
  readonly eye: Vector3;
  /** Whether the eye's pass has anything to draw in this frame. */
  hasOffSurface = false;
  /** A share of the light, for dimming and fading. */
  brightness = 1;
  evenness = DEFAULT_EVENNESS;
  /** Below 1, what is costly is drawn at a lower resolution. */
  detail = 1;
  masksFaces = false;
  players: readonly Player[] = [];
  private hasStaleShadows = true;
  private readonly view: RunningView;
  private readonly painted: PaintedRoom;
  private readonly shadowCatcher: Mesh;
  private readonly resources = new GpuResources((texture) => {
    if (!this.isDisposed) this.host.moving.note(texture, this.host);
  });
  private isDisposed = false;
  private readonly emptyRoomEye: Vec3;
  private beingDrawn: Object3D | null = null;
  private readonly known = new WeakSet<Object3D>();

  constructor(
    readonly setting: Setting,
    definition: ViewDefinition,
    readonly host: ViewHost,
  ) {
    const { rig, room, viewRoom, shape, surfaceShapes } = setting;
    const amongProjectors = centroid(rig.projectors.map(({ worldFromProjector }) => worldFromProjector.translation));
    this.emptyRoomEye = defaultEye(room, rig);
    this.eye = new Vector3(...this.emptyRoomEye);
    const lights = { lamp: shadowLamp(), ambient: new HemisphereLight('#ffffff', '#b0a490', 1.7) };
    lights.lamp.position.set(...amongProjectors);
    this.view = new RunningView(definition, host, { room: viewRoom, eye: this.eye, lights });
    this.painted = new PaintedRoom([...viewRoom.surfaces, NOT_FLAT], surfaceShapes, definition.surfaces, host);

    const behind = { polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 4 };
    const hider = new Mesh(shape, new MeshBasicMaterial({ colorWrite: false, ...behind }));
    hider.renderOrder = RENDER_ORDER.room;
    const inFront = { polygonOffset: true, polygonOffsetFactor: -1, polygonOffsetUnits: -4 };
    const shade = new ShadowMaterial({ opacity: SHADOW.opacity, depthWrite: false, side: DoubleSide, ...inFront });
    this.shadowCatcher = new Mesh(shape, Object.assign(shade, { forceSinglePass: true }));
    Object.assign(this.shadowCatcher, { receiveShadow: true, renderOrder: Number.MAX_SAFE_INTEGER });
    this.shadowCatcher.layers.set(SURFACE_LAYER);
    this.world.add(hider, this.painted, this.shadowCatcher, this.view.add(lights.lamp, lights.ambient));
    this.world.matrixWorldAutoUpdate = false;
    // Until the first update there is no look to show, and no shadow map.
    this.painted.visible = this.shadowCatcher.visible = false;
  }

  /** Null for a stage with no projectors. A view that cannot be loaded is reported, and every kind gets its default look. */
  static async load(
    { rig, room, experience }: Stage,
    onError: (error: ViewError) => void,
    earlier?: StageScene | null,
  ): Promise<StageScene | null> {
    if (!rig?.projectors.length) return null;
    const host = new ViewHost(`${experience?.path}assets/`, reporterTo(onError), room);
    const definition = experience ? await loadView(`${experience.path}view.js`, host) : {};
    const setting = earlier?.setting.isOf(rig, room) ? earlier.setting : new Setting(rig, room);
    return new StageScene(setting, definition, host);
  }

  /** The sounds that the last update asked for. */
  get cues(): readonly Cue[] {
    return this.view.cues;
  }

  /** False while there is no game. */
  get hasPicture(): boolean {
    return this.painted.visible;
  }

  /** Whether all that the last update showed has arrived. */
  get isReady(): boolean {
    return this.hasPicture && this.host.isSettled;
  }

  /** The game time of the last update. */
  get time(): number {
    return this.view.frame.time;
  }

  /** Adds something that is not the view's own, and draws it as if it were. */
  showBeside(object: Object3D): void {
    this.view.add(object);
  }

  update(game: GameReplica, players: readonly Player[], masterTime: number): void {
    const { host } = this;
    host.moving.beginFrame();
    // With no game there is no state, which a view would trip over.
    if (game.revision === 0) {
      this.view.stop();
      host.moving.endFrame();
      this.hold();
      this.hasOffSurface = this.painted.visible = this.shadowCatcher.visible = false;
      return;
    }
    this.players = players;
    if (players.length > 0) this.eye.set(0, 0, 0);
    else this.eye.fromArray(this.emptyRoomEye);
    for (const { head } of players) {
      this.eye.x += head[0] / players.length;
      this.eye.y += head[1] / players.length;
      this.eye.z += head[2] / players.length;
    }
    const outer = ViewHost.current;
    ViewHost.current = host;
    host.isPaused = game.pausedAt !== null;
    this.hasOffSurface = false;
    this.painted.visible = true;
    this.shadowCatcher.visible = false;
    this.view.show(game, players, game.timeAt(masterTime));
    host.players = this.view.frame.players;
    this.painted.show(this.view.frame);
    this.prepare(this.view, true, true);
    this.world.traverse(this.keep);
    this.world.updateMatrixWorld();
    this.resources.endFrame();
    host.moving.endFrame();
    this.hasStaleShadows = true;
    ViewHost.current = outer;
  }

  /** In place of an update: the picture stays as it is, and no sound is asked for again. */
  hold(): void {
    this.view.cues.length = 0;
  }

  /** True once after each update, so that projectors in one page share their shadows. */
  takeStaleShadows(): boolean {
    const wereStale = this.hasStaleShadows;
    this.hasStaleShadows = false;
    return wereStale;
  }

  /** An object that three throws on is reported and hidden, and the rest is drawn again without it. */
  draw(renderer: WebGLRenderer, camera: Camera): void {
    for (let attempt = 0; attempt < MAX_BROKEN_A_FRAME; attempt++) {
      this.beingDrawn = null;
      try {
        renderer.render(this.world, camera);
        return;
      } catch (error) {
        this.host.report('drawing', error);
        const broken = this.beingDrawn as Object3D | null;
        if (!broken) return;
        broken.layers.disableAll();
      }
    }
  }

  dispose(): void {
    this.isDisposed = true;
    this.world.traverse(this.keep);
    this.view.stop();
    this.resources.dispose();
    this.host.moving.dispose();
  }

  private readonly keep = (object: Object3D): void => this.resources.keep(object);

  private prepare(object: Object3D, isShown: boolean, mayCast: boolean): void {
    (object as Partial<SelfMoving>).advanceTo?.(this.time);
    const shows = isShown && object.visible;
    const casts = mayCast && !object.userData.shadowless;
    if (!this.known.has(object)) this.welcome(object, casts);
    if (shows && 'material' in object && object.layers.isEnabled(0)) {
      this.hasOffSurface = true;
      this.shadowCatcher.visible ||= object.castShadow;
    }
    for (let i = 0; i < object.children.length; i++) this.prepare(object.children[i], shows, casts);
  }

  private welcome(object: Object3D, mayCast: boolean): void {
    this.known.add(object);
    const { isMesh, material } = object as Mesh;
    if (isMesh && mayCast && !([material].flat() as Material[]).some((each) => each?.transparent))
      object.castShadow = true;
    if (material) this.watch(object);
    if (!(object as Light).isLight) return;
    object.layers.enable(SURFACE_LAYER);
    (object as Partial<PointLight>).shadow?.camera.layers.enable(CASTER_LAYER);
  }

  private watch(object: Object3D): void {
    const { onBeforeRender } = object;
    object.onBeforeRender = (renderer, scene, camera, geometry, material, group) => {
      this.beingDrawn = object;
      onBeforeRender.call(object, renderer, scene, camera, geometry, material, group);
    };
  }
}

/** A point light, since no one direction would throw shadows on every wall. It is as bright at every distance. */
function shadowLamp(): PointLight {
  const lamp = Object.assign(new PointLight('#fff4e0', 1.9, 0, 0), { castShadow: true });
  lamp.shadow.mapSize.setScalar(SHADOW.side);
  lamp.shadow.radius = SHADOW.softness;
  Object.assign(lamp.shadow.camera, { near: 0.2, far: SHADOW.reachM });
  return lamp;
}

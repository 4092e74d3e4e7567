import { FreeSpace } from '../mapping/free-space.js';
import {
  type GameRoom,
  gameRoom,
  type Occupants,
  renewRoom,
  reportPlacements,
  type Venue,
} from '../mapping/game-room.js';
import { type LayoutItem, parseLayout } from '../mapping/layout/items.js';
import type { PlacedItem } from '../mapping/layout/layout.js';
import { isLayoutOf, type LaidProps, layOutProps } from '../mapping/layout/props.js';
import type { Target } from '../mapping/spot-query.js';
import { DEFAULT_RADIUS_M, pointOf } from '../mapping/spots.js';
import { type Random, seededRandom } from '../math/random.js';
import { maxBy } from '../math/statistics.js';
import { distance, type Vec2, type Vec3 } from '../math/vec3.js';
import type { Rig } from '../rig/rig.js';
import { Coverage } from '../room/coverage.js';
import type { Room } from '../room/room.js';
import { surfaceUnder } from '../room/surface-under.js';
import { type ControllerReading, LiveController } from './controller.js';
import {
  checkedChanges,
  type Declaration,
  declarationOf,
  declared,
  type Kept,
  type SettingValues,
  valuesOf,
} from './controls.js';
import type {
  Entity,
  EntityOf,
  Game,
  GameDefinition,
  Hit,
  Kinds,
  PhysicalBody,
  Placement,
  PlayerBody,
  Progress,
  SpawnOptions,
  Touch,
  WalkOptions,
} from './definition.js';
import type { EntityState } from './entity-state.js';
import { RecentEvents } from './events.js';
import { HitHistory } from './hit-history.js';
import type { GameInput } from './input.js';
import { judgeHit } from './judge-hit.js';
import { LiveEntity, requireFinite } from './live-entity.js';
import { ParticleCloud } from './particles.js';
import { Physics } from './physics.js';
import { copyOf, ownCopyOf, unplainPart } from './plain-data.js';
import { withBody } from './player-body.js';
import { restoredOver, SavedWatch } from './saved-data.js';
import { Sticking } from './sticking.js';
import { Triggers } from './triggers.js';
import { Walking } from './walking.js';

export const TICKS_PER_SECOND = 60;
const MOST_ENTITIES = 20_000;

/** A body must have left an entity for this long before it can meet it again. */
const BODY_PARTED_SECONDS = 0.2;

/** Under physics a ball rebounds within the tick, so its meeting with a body is reported from this far. */
const REBOUND_MARGIN_M = 0.05;

/** A game as it was left. */
export interface GameSoFar {
  time: number;
  state: object;
  entities: EntityState[];
}

export interface RuntimeOptions extends Pick<Occupants, 'onPlacement' | 'onArranged'> {
  /** Carries on from here, instead of running `start`. */
  resumed?: GameSoFar;
  /** From earlier runs. */
  kept?: Kept;
  /** Hears the saved data at the start, and whenever it has changed. */
  onSaved?(saved: object): void;
  /** Hears where the props are, whenever they have been laid out. */
  onProps?(props: LaidProps): void;
}

/** Runs a game's logic one tick at a time. The same seed and inputs give the same game. */
export class GameRuntime<State extends object = object, K extends Kinds = Kinds> implements Game<State, K> {
  readonly dt = 1 / TICKS_PER_SECOND;
  readonly room: GameRoom;
  readonly random: Random;
  state: State;
  settings: SettingValues = {};
  saved: object;
  props: readonly PlacedItem[] = [];
  players: readonly PlayerBody[] = [];
  touches: readonly Touch[] = [];
  controllers: readonly LiveController[] = [];
  ticks = 0;
  readonly particles = new ParticleCloud();
  readonly events = new RecentEvents();
  private readonly sticking = new Sticking(this.particles);
  space: FreeSpace;
  private readonly venue: Venue;
  private readonly occupants: Occupants;
  readonly entities = new Map<number, LiveEntity>();
  private physics: Physics | null = null;
  private walking: Walking;
  private readonly triggers: Triggers;
  private readonly history = new HitHistory();
  private readonly bodyMetAt = new WeakMap<Entity, number>();
  private readonly savedWatch: SavedWatch;
  private setValues: Kept['settings'];
  private propItems: LayoutItem[] = [];
  private readonly onProps: RuntimeOptions['onProps'];
  private nextId = 1;

  constructor(
    private definition: GameDefinition<State, K>,
    { seed, ...venue }: Venue & { seed: number },
    { resumed, kept, onSaved, onProps, ...listeners }: RuntimeOptions = {},
  ) {
    this.ticks = Math.round((resumed?.time ?? 0) * TICKS_PER_SECOND);
    this.random = seededRandom(seed + this.ticks);
    this.state = copyOf(resumed?.state ?? {}) as State;
    this.saved = copyOf(kept?.saved ?? {});
    this.savedWatch = new SavedWatch(onSaved);
    this.setValues = kept?.settings ?? {};
    this.onProps = onProps;
    this.space = new FreeSpace(venue.room, venue.rig);
    const obstacles = (): Entity[] => [...this.entities.values()];
    this.venue = venue;
    this.occupants = { obstacles, players: () => this.players, random: this.random, ...listeners };
    this.room = gameRoom(venue, this.occupants, this.space);
    this.walking = new Walking(this.space, this);
    this.triggers = new Triggers(this.space.floorY);
    for (const entity of resumed?.entities ?? []) {
      this.entities.set(entity.id, new LiveEntity(entity, this));
      this.nextId = Math.max(this.nextId, entity.id + 1);
    }
    // A game may take `game` apart, as in `tick({ spawn })`.
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(GameRuntime.prototype)))
      if (typeof value === 'function' && name !== 'constructor') Reflect.set(this, name, value.bind(this));
    this.redefine(definition);
    if (!resumed) definition.start?.(this);
    this.savedWatch.look(this.saved);
  }

  /** Swaps the rules and keeps the game. New fields get their starting values, and entities of a kind that has gone go too. */
  redefine(definition: GameDefinition<State, K>): void {
    this.definition = definition;
    this.state = { ...startingCopyOf(definition.state, 'state'), ...this.state };
    this.saved = restoredOver(startingCopyOf(definition.saved ?? {}, 'saved'), this.saved);
    this.settings = Object.freeze(valuesOf(this.declaration.settings, this.setValues));
    for (const entity of this.entities.values()) {
      if (!Object.hasOwn(definition.kinds, entity.kind)) this.remove(entity);
      else entity.data = { ...ownCopyOf(definition.kinds[entity.kind]), ...entity.data };
      entity.hittable = this.isHittable(entity.kind);
    }
    for (const [kind, data] of Object.entries(definition.kinds)) startingCopyOf(data, `kinds.${kind}`);
    this.declareProps(definition.props ?? []);
    this.dispose();
    if (definition.physics) this.physics = new Physics(this.space.terrain, this.dt);
  }

  /**
   * Takes new tags, labels and poses. The mesh stays, and entities stay where they are. Each step prepares a little, so
   * that ticks can go on in between, and the last puts it all in force.
   */
  *follow(changed: Omit<Room, 'mesh'>, rig: Rig | null): Generator<void> {
    const { mesh, surfaces: known } = this.venue.room;
    // What has been worked out about an outline is kept by its identity.
    const surfaces = changed.surfaces.map((surface, i) => ({ ...surface, outline: known[i].outline }));
    const venue = { ...this.venue, room: { ...changed, mesh, surfaces }, rig };
    for (const sensor of rig?.sensors ?? []) yield void new Coverage(venue.room, { sensors: [sensor], projectors: [] });
    for (const projector of rig?.projectors ?? [])
      yield void new Coverage(venue.room, { sensors: [], projectors: [projector] });
    const space = new FreeSpace(venue.room, rig);
    yield void space.coverage.isReachable([0, 0, 0]);
    this.space = space;
    renewRoom(this.room, gameRoom(venue, this.occupants, this.space));
    this.walking = new Walking(this.space, this);
  }

  get time(): number {
    return this.ticks / TICKS_PER_SECOND;
  }

  get wantsParticles(): boolean {
    return Boolean(this.definition.physics ?? this.definition.onBody);
  }

  get declaration(): Declaration {
    return declarationOf(this.definition);
  }

  get wantsBalls(): boolean {
    return this.definition.inputs?.includes('ball') ?? false;
  }

  every(seconds: number): boolean {
    const interval = seconds * TICKS_PER_SECOND;
    return Math.floor(this.ticks / interval + 1e-9) > Math.floor((this.ticks - 1) / interval + 1e-9);
  }

  shuffleProps(): void {
    const { propItems: items, venue } = this;
    if (items.length === 0) return;
    const confirmed = venue.propLayout ?? (isLayoutOf(items, venue.layout) ? venue.layout : null);
    const { placed, layout } = layOutProps(this.space, items, confirmed, Math.floor(2 ** 31 * this.random()));
    this.props = reportPlacements(placed, this.occupants);
    this.onProps?.({ items, layout });
  }

  spawn<Kind extends keyof K>(
    kind: Kind,
    at: Placement,
    options: SpawnOptions<K[Kind]> = {},
  ): Entity<Kind & string, K[Kind]> {
    const name = String(kind) as Kind & string;
    this.requireKind(kind, 'spawn');
    if (!at?.position?.every(Number.isFinite))
      throw new Error(`Cannot spawn "${name}" without a position. Did findSpot return null?`);
    if (this.entities.size >= MOST_ENTITIES)
      throw new Error(`Cannot spawn "${name}": a game has at most ${MOST_ENTITIES} entities. Give them a lifetime.`);
    const entity = new LiveEntity(
      {
        id: this.nextId++,
        kind: name,
        position: at.position,
        quaternion: at.quaternion ?? [0, 0, 0, 1],
        velocity: options.velocity ?? [0, 0, 0],
        radius: at.radius ?? DEFAULT_RADIUS_M,
        data: ownCopyOf({ ...this.definition.kinds[kind], ...options.data }),
        lifetime: options.lifetime ?? null,
        bornAt: this.time,
        hittable: this.isHittable(name),
      },
      this,
    );
    requireFinite(entity);
    this.entities.set(entity.id, entity);
    return entity as Entity as EntityOf<K, Kind>;
  }

  remove(entity: Entity): void {
    this.entities.delete(entity.id);
    this.sticking.release(entity);
    this.walking.forget(entity);
  }

  stick(entity: Entity): boolean {
    if (!this.wantsParticles)
      throw new Error('Bodies are sensed only in a game that has onBody or physics, so nothing can stick.');
    return this.sticking.stick(entity, this.time);
  }

  release(entity: Entity): void {
    this.sticking.release(entity);
  }

  all<Kind extends keyof K>(kind: Kind): Entity<Kind & string, K[Kind]>[] {
    this.requireKind(kind, 'look for');
    const found: Entity[] = [];
    for (const entity of this.entities.values()) if (entity.kind === kind) found.push(entity);
    return found as EntityOf<K, Kind>[];
  }

  get<Kind extends keyof K>(kind: Kind, id: number): EntityOf<K, Kind> | null {
    this.requireKind(kind, 'look for');
    const entity: Entity | undefined = this.entities.get(id);
    return entity?.kind === kind ? (entity as EntityOf<K, Kind>) : null;
  }

  nearest<Kind extends keyof K>(
    kind: Kind,
    to: Target,
    maxDistance = Number.POSITIVE_INFINITY,
  ): EntityOf<K, Kind> | null {
    const gap = ({ position }: Entity): number => distance(position, pointOf(to));
    const nearest = maxBy(
      this.all(kind).filter((each) => each !== to),
      (each) => -gap(each),
    );
    return nearest && gap(nearest) <= maxDistance ? nearest : null;
  }

  touching<Kind extends keyof K>(kind: Kind, entity: Entity): EntityOf<K, Kind>[] {
    return this.all(kind).filter(
      (other) => other !== entity && distance(other.position, entity.position) <= other.radius + entity.radius,
    );
  }

  playersIn(entity: Entity): readonly PlayerBody[] {
    return this.triggers.playersIn(entity);
  }

  walk(entity: Entity, options: WalkOptions = {}): boolean {
    return this.walking.walk(entity, options);
  }

  walkTo(entity: Entity, target: Target, options: WalkOptions = {}): Progress {
    return this.walking.walkTo(entity, target, options);
  }

  steer(entity: Entity, stick: Vec2, options: WalkOptions = {}): boolean {
    return this.walking.steer(entity, stick, this.space.eyeOf(this.players), options);
  }

  turn(entity: Entity, radians: number): void {
    this.walking.turn(entity, radians);
  }

  face(entity: Entity, target: Target, turnRate?: number): number {
    return this.walking.face(entity, target, turnRate);
  }

  emit(name: string, position: Vec3 | null = null, data: unknown = null): void {
    if (position && ![0, 1, 2].every((axis) => Number.isFinite(position[axis])))
      throw new RangeError(`The position of the event "${name}" must be [x, y, z].`);
    const number = this.events.lastNumber + 1;
    this.events.add({
      number,
      name: String(name),
      time: this.time,
      position: position && [position[0], position[1], position[2]],
      data: copyOf(data),
    });
  }

  step(): void {
    for (const entity of this.entities.values()) {
      if (entity.lifetime !== null && entity.age >= entity.lifetime - 1e-9) this.remove(entity);
    }
    if (this.definition.triggers) this.fireTriggers();
    this.definition.tick?.(this);
    this.walking.endTick();
    for (const controller of this.controllers) controller.endTick();
    if (this.wantsParticles) {
      this.meetBodies();
      this.moveEntities();
    }
    for (const entity of this.entities.values()) requireFinite(entity);
    this.savedWatch.look(this.saved);
    this.history.record(this.entities);
    this.ticks++;
  }

  /** Returns whether it hit an entity. */
  input(input: GameInput, secondsAgo = 0): boolean {
    if (input.type === 'shot') return this.hit(input.shot, secondsAgo);
    if (input.type === 'ball') return this.hit(input.ball, secondsAgo);
    if (input.type === 'touch') return this.touch(input.touch, secondsAgo);
    if (input.type === 'players') this.players = input.players.map((player) => withBody(player, this.space.floorY));
    else if (input.type === 'particles') this.particles.set(input.sensor, input.particles, this.time);
    else this.control(input.id, input.reading);
    return false;
  }

  /** Judges a hit against what was displayed `secondsAgo`, when the sensor saw it. Returns whether it hit anything. */
  hit(sensed: Hit<'ball'>, secondsAgo = 0): boolean {
    if (sensed.by === 'ball' && !this.wantsBalls) return false;
    const hit = this.onSurface(sensed) as Hit;
    if (sensed.by === 'ball') this.definition.onBall?.(this, hit);
    if (hit.by === 'shot') this.definition.onShot?.(this, hit);
    const shown = [...this.history.targets(this.entities, Math.round(secondsAgo * TICKS_PER_SECOND))];
    const entity = judgeHit(hit, shown, this.space.eyeOf(this.players), this.space)?.entity;
    if (entity) this.definition.onHit?.[entity.kind]?.(this, entity as Entity as Entity<string, K[string]>, hit);
    return entity !== undefined;
  }

  /** Takes one step of a touch. Returns whether its landing hit anything. */
  touch(sensed: Touch, secondsAgo = 0): boolean {
    const touch = this.onSurface(sensed);
    this.touches = [...this.touches.filter(({ id }) => id !== touch.id), ...(touch.phase === 'up' ? [] : [touch])];
    this.definition.onTouch?.(this, touch);
    return touch.phase === 'down' && this.hit(touch, secondsAgo);
  }

  /** A null reading unplugs the controller. */
  control(id: number, reading: ControllerReading | null): void {
    const controller = this.controllers.find((each) => each.id === id) ?? new LiveController(id);
    if (reading) controller.read(reading);
    const others = this.controllers.filter((each) => each !== controller);
    this.controllers = reading ? [...others, controller].sort((a, b) => a.id - b.id) : others;
  }

  /** Changes settings, as staff do. If one does not fit, none changes. */
  configure(changes: Record<string, unknown>): void {
    const before = this.settings;
    const { settings } = this.declaration;
    this.setValues = { ...this.setValues, ...checkedChanges(settings, changes) };
    this.settings = Object.freeze(valuesOf(settings, this.setValues));
    for (const name of Object.keys(settings))
      if (this.settings[name] !== before[name]) this.definition.onSetting?.(this, name as never);
    this.savedWatch.look(this.saved);
  }

  /** Runs an action, as its button does. */
  act(name: string): void {
    const action = declared(this.definition.actions ?? {}, 'action', name);
    if (typeof action === 'function') action(this);
    else action.run(this);
    this.savedWatch.look(this.saved);
  }

  entityStates(): EntityState[] {
    return copyOf([...this.entities.values()]);
  }

  dispose(): void {
    this.physics?.dispose();
    this.physics = null;
  }

  /** Props that a reload has not changed stay where they are. */
  private declareProps(props: NonNullable<GameDefinition['props']>): void {
    const nobody = { obstacles: () => [], players: () => [], random: seededRandom(0) };
    const given = typeof props === 'function' ? props(gameRoom(this.venue, nobody, this.space)) : props;
    const items = parseLayout({ items: given }, 'props');
    if (JSON.stringify(items) === JSON.stringify(this.propItems)) return;
    [this.propItems, this.props] = [items, []];
    this.shuffleProps();
  }

  private fireTriggers(): void {
    for (const live of [...this.entities.values()]) {
      const trigger = this.definition.triggers?.[live.kind];
      if (!trigger || !this.entities.has(live.id)) continue;
      const entity = live as Entity as EntityOf<K, string>;
      const size = typeof trigger.size === 'function' ? trigger.size(entity) : trigger.size;
      const { entered, left } = this.triggers.update(entity, size, this.players);
      for (const player of left) trigger.onLeave?.(this, entity, player);
      for (const player of entered) if (this.entities.has(entity.id)) trigger.onEnter?.(this, entity, player);
    }
  }

  private onSurface<T extends Hit<'ball'>>(hit: T): T {
    return { ...hit, surface: hit.surface ?? surfaceUnder(this.room.surfaces, hit.position)?.id ?? null };
  }

  private moveEntities(): void {
    const free = new Map<Entity, PhysicalBody>();
    for (const entity of this.entities.values()) {
      const body = this.definition.physics?.[entity.kind];
      if (body && !this.sticking.has(entity)) free.set(entity, body);
    }
    const collisions = this.physics?.step(free, this.particles, this.time) ?? [];
    this.sticking.step(this.time);
    for (const { entity, ...impact } of collisions) {
      const handler = this.entities.has(entity.id) ? this.definition.onImpact?.[entity.kind] : undefined;
      if (!handler) continue;
      const surface = impact.other ? null : (surfaceUnder(this.room.surfaces, impact.position)?.id ?? null);
      handler(this, entity as EntityOf<K, string>, { ...impact, surface });
    }
  }

  private meetBodies(): void {
    const { definition, time } = this;
    for (const entity of this.entities.values()) {
      const handler = definition.onBody?.[entity.kind];
      const particle =
        handler &&
        this.particles.nearest(
          entity.position,
          entity.radius + (definition.physics?.[entity.kind] ? REBOUND_MARGIN_M : 0),
          time,
        );
      if (!particle) continue;
      const isNew = time - (this.bodyMetAt.get(entity) ?? Number.NEGATIVE_INFINITY) > BODY_PARTED_SECONDS;
      this.bodyMetAt.set(entity, time);
      const { position, velocity } = particle;
      const player =
        maxBy(this.players, ({ head }) => -Math.hypot(head[0] - position[0], head[2] - position[2]))?.id ?? null;
      if (isNew) handler(this, entity as Entity as Entity<string, K[string]>, { position, velocity, player });
    }
  }

  private requireKind(kind: keyof K, verb: string): void {
    if (!Object.hasOwn(this.definition.kinds, kind))
      throw new Error(`Cannot ${verb} "${String(kind)}": it is not in the game's kinds.`);
  }

  private isHittable(kind: string): boolean {
    return Object.hasOwn(this.definition.onHit ?? {}, kind);
  }
}

function startingCopyOf<T>(data: T, path: string): T {
  const unplain = unplainPart(data, path);
  if (unplain) throw new TypeError(`${unplain}. Keep to numbers, text, booleans, arrays and objects.`);
  return ownCopyOf(data);
}

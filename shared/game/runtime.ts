import { FreeSpace } from '../mapping/free-space.js';
import { type GameRoom, gameRoom, type PlacementOutcome, type Venue } from '../mapping/game-room.js';
import type { Target } from '../mapping/spot-query.js';
import { DEFAULT_RADIUS_M, pointOf } from '../mapping/spots.js';
import { type Random, seededRandom } from '../math/random.js';
import { maxBy } from '../math/statistics.js';
import { add, centroid, distance, type Vec2, type Vec3 } from '../math/vec3.js';
import { type ControllerReading, LiveController } from './controller.js';
import type {
  Entity,
  EntityOf,
  Game,
  GameDefinition,
  Hit,
  Kinds,
  PhysicalBody,
  Placement,
  Player,
  Progress,
  SpawnOptions,
  Touch,
  WalkOptions,
} from './definition.js';
import { RecentEvents } from './events.js';
import { ParticleCloud } from './particles.js';
import { Physics } from './physics.js';
import type { EntityState } from './state.js';
import { Sticking } from './sticking.js';
import { surfaceUnder } from './surface-under.js';
import { Triggers } from './triggers.js';
import { Walking } from './walking.js';

export const TICKS_PER_SECOND = 60;
/** A palm or a foot is wide, so its centre may land beside what it covers. */
const HIT_MARGIN_M: Record<Hit['by'], number> = { touch: 0.05, stomp: 0.1, shot: 0.02 };
const HISTORY_TICKS = 60;
const MOST_ENTITIES = 20_000;
const STANDING_EYE_M = 1.6;
/** A body must have left an entity for this long before it can meet it again. */
const BODY_PARTED_SECONDS = 0.2;

/** Under physics a ball rebounds within the tick, so its meeting with a body is reported from this far. */
const REBOUND_MARGIN_M = 0.05;

export interface GameSetting extends Venue {
  seed: number;
}

interface LiveEntity extends Entity {
  bornAt: number;
  bodyMetAt: number;
}

interface Hittable {
  id: number;
  position: Vec3;
  radius: number;
}

const copy = <T>(plainData: T): T => JSON.parse(JSON.stringify(plainData));

/** Runs a game's logic one tick at a time. The same seed and inputs give the same game. */
export class GameRuntime<State extends object = object, K extends Kinds = Kinds> implements Game<State, K> {
  readonly dt = 1 / TICKS_PER_SECOND;
  readonly room: GameRoom;
  readonly random: Random;
  state: State;
  players: readonly Player[] = [];
  touches: readonly Touch[] = [];
  controllers: readonly LiveController[] = [];
  ticks = 0;
  readonly particles = new ParticleCloud();
  readonly events = new RecentEvents();
  private readonly sticking = new Sticking(this.particles);
  private readonly physics: Physics | null;
  private readonly walking: Walking;
  private readonly triggers: Triggers;
  private readonly surfaces: Venue['room']['surfaces'];
  private readonly entities = new Map<number, LiveEntity>();
  /** What could be hit on each recent tick, newest first. */
  private readonly history: Hittable[][] = [];
  private nextId = 1;

  constructor(
    private readonly definition: GameDefinition<State, K>,
    { seed, ...venue }: GameSetting,
    onPlacement?: (outcome: PlacementOutcome) => void,
  ) {
    this.random = seededRandom(seed);
    this.state = copy(definition.state);
    const space = new FreeSpace(venue.room, venue.rig);
    const obstacles = (): Entity[] => [...this.entities.values()];
    this.room = gameRoom(venue, { obstacles, players: () => this.players, random: this.random, onPlacement }, space);
    this.walking = new Walking(space, this);
    this.triggers = new Triggers(space.floorY);
    this.surfaces = venue.room.surfaces;
    this.physics = definition.physics ? new Physics(space.terrain, this.dt) : null;
    definition.start?.(this);
  }

  get time(): number {
    return this.ticks / TICKS_PER_SECOND;
  }

  get wantsParticles(): boolean {
    return Boolean(this.definition.physics ?? this.definition.onBody);
  }

  every(seconds: number): boolean {
    const interval = seconds * TICKS_PER_SECOND;
    return Math.floor(this.ticks / interval + 1e-9) > Math.floor((this.ticks - 1) / interval + 1e-9);
  }

  spawn<Kind extends keyof K>(
    kind: Kind,
    at: Placement,
    options: SpawnOptions<K[Kind]> = {},
  ): Entity<Kind & string, K[Kind]> {
    const name = String(kind) as Kind & string;
    if (!Object.hasOwn(this.definition.kinds, name))
      throw new Error(`Cannot spawn "${name}": it is not in the game's kinds.`);
    if (!at?.position?.every(Number.isFinite))
      throw new Error(`Cannot spawn "${name}" without a position. Did findSpot return null?`);
    if (this.entities.size >= MOST_ENTITIES)
      throw new Error(`Cannot spawn "${name}": a game has at most ${MOST_ENTITIES} entities. Give them a lifetime.`);
    const game = this;
    const entity: Entity<Kind & string, K[Kind]> & LiveEntity = {
      id: this.nextId++,
      kind: name,
      position: [...at.position],
      quaternion: at.quaternion ? [...at.quaternion] : [0, 0, 0, 1],
      velocity: options.velocity ? [...options.velocity] : [0, 0, 0],
      radius: at.radius ?? DEFAULT_RADIUS_M,
      data: copy({ ...this.definition.kinds[kind], ...options.data }),
      lifetime: options.lifetime ?? null,
      bornAt: this.time,
      bodyMetAt: Number.NEGATIVE_INFINITY,
      get age(): number {
        return game.time - this.bornAt;
      },
    };
    this.entities.set(entity.id, entity);
    return entity;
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
    return [...this.entities.values()].filter((entity) => entity.kind === kind) as Entity[] as Entity<
      Kind & string,
      K[Kind]
    >[];
  }

  get<Kind extends keyof K>(kind: Kind, id: number): EntityOf<K, Kind> | null {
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

  playersIn(entity: Entity): readonly Player[] {
    return this.triggers.playersIn(entity);
  }

  walk(entity: Entity, options: WalkOptions = {}): boolean {
    return this.walking.walk(entity, options);
  }

  walkTo(entity: Entity, target: Target, options: WalkOptions = {}): Progress {
    return this.walking.walkTo(entity, target, options);
  }

  steer(entity: Entity, stick: Vec2, options: WalkOptions = {}): boolean {
    const heads = this.players.map(({ head }) => head);
    const eye = heads.length > 0 ? centroid(heads) : add(this.room.centre ?? [0, 0, 0], [0, STANDING_EYE_M, 0]);
    return this.walking.steer(entity, stick, eye, options);
  }

  turn(entity: Entity, radians: number): void {
    this.walking.turn(entity, radians);
  }

  face(entity: Entity, target: Target, turnRate?: number): number {
    return this.walking.face(entity, target, turnRate);
  }

  emit(name: string, position: Vec3 | null = null, data: unknown = null): void {
    const number = this.events.lastNumber + 1;
    this.events.add({ number, name, time: this.time, position: position && [...position], data: copy(data) });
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
    const targets = [...this.entities.values()].filter(({ kind }) => this.isHittable(kind));
    this.history.unshift(targets.map(({ id, position, radius }) => ({ id, position: [...position], radius })));
    this.history.length = Math.min(this.history.length, HISTORY_TICKS);
    this.ticks++;
  }

  /** Judges a hit against what was displayed `secondsAgo`, when the sensor saw it. Returns whether it hit anything. */
  hit(sensed: Hit, secondsAgo = 0): boolean {
    const hit = this.onSurface(sensed);
    if (hit.by === 'shot') this.definition.onShot?.(this, hit);
    const ticksAgo = Math.min(this.history.length - 1, Math.max(0, Math.round(secondsAgo * TICKS_PER_SECOND)));
    const gap = (target: Hittable): number => distance(target.position, hit.position) - target.radius;
    const struck = (this.history[ticksAgo] ?? []).filter(
      (target) => this.entities.has(target.id) && gap(target) <= HIT_MARGIN_M[hit.by],
    );
    const nearest = maxBy(struck, (target) => -gap(target));
    const entity = nearest && this.entities.get(nearest.id);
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

  entityStates(): EntityState[] {
    return [...this.entities.values()].map(
      ({ id, kind, position, quaternion, velocity, radius, data, bornAt, lifetime }) => {
        return {
          id,
          kind,
          position,
          quaternion,
          velocity,
          radius,
          data,
          bornAt,
          lifetime,
          hittable: this.isHittable(kind),
        };
      },
    );
  }

  dispose(): void {
    this.physics?.dispose();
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

  private onSurface<T extends Hit>(hit: T): T {
    return { ...hit, surface: hit.surface ?? surfaceUnder(this.surfaces, hit.position) };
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
      const surface = impact.other ? null : surfaceUnder(this.surfaces, impact.position);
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
      const isNew = time - entity.bodyMetAt > BODY_PARTED_SECONDS;
      entity.bodyMetAt = time;
      const { position, velocity } = particle;
      const player =
        maxBy(this.players, ({ head }) => -Math.hypot(head[0] - position[0], head[2] - position[2]))?.id ?? null;
      if (isNew) handler(this, entity as Entity as Entity<string, K[string]>, { position, velocity, player });
    }
  }

  private isHittable(kind: string): boolean {
    return Object.hasOwn(this.definition.onHit ?? {}, kind);
  }
}

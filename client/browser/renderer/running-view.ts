import { Group, type Vector3 } from 'three';
import type { Entity, Player } from '../../../shared/game/definition.js';
import type { EntityState } from '../../../shared/game/entity-state.js';
import type { GameEvent } from '../../../shared/game/events.js';
import { withBody } from '../../../shared/game/player-body.js';
import type { GameReplica } from '../../../shared/game/state.js';
import { seededRandom } from '../../../shared/math/random.js';
import { Cue } from '../sound/cue.js';
import { SILHOUETTES } from '../view/silhouettes.js';
import type { ViewHost } from '../view/view-host.js';
import type { ViewRoom } from '../view/view-room.js';
import type { Effect, Frame, SceneTools, Tools, ViewDefinition } from '../view-definition.js';
import { defaultLook } from './default-look.js';

const EFFECT_SECONDS = 2;
const MAX_EFFECTS = 256;
const MAX_FRAME_SECONDS = 0.1;

type Writable<T> = { -readonly [Key in keyof T]: T[Key] };

/** What one of a view's functions has built. */
interface Part<Subject> {
  /** For reports, such as `kinds.mole`. */
  where: string;
  root: Group;
  subject: Subject;
  bornAt: number;
  update: ((subject: Subject, frame: Frame) => void) | null;
  loops: Cue[];
}

type Builder<Subject> = (root: Group, tools: Tools) => ((subject: Subject, frame: Frame) => void) | unknown;

/** Runs a view's scene, kinds and events. A part that throws is reported and stands still, and the rest go on. */
export class RunningView extends Group {
  readonly frame: Writable<Frame>;
  /** The sounds that were asked for up to the end of the last frame, and since the one before. */
  cues: Cue[] = [];
  private asked: Cue[] = [];
  private readonly entities = new Map<number, Part<Writable<Entity>>>();
  private readonly effects = new Set<Part<Writable<Effect>>>();
  private tracked: readonly Player[] = [];
  private scene: Part<Frame> | null = null;

  constructor(
    private readonly view: ViewDefinition,
    private readonly host: ViewHost,
    private readonly setting: Pick<SceneTools, 'lights'> & { room: ViewRoom; eye: Vector3 },
  ) {
    super();
    const all = (kind: string): Entity[] =>
      [...this.entities.values()].flatMap(({ subject }) => (subject.kind === kind ? subject : []));
    this.frame = {
      state: {},
      time: 0,
      dt: 0,
      players: [],
      silhouettes: SILHOUETTES,
      eye: setting.eye,
      all,
    } as Writable<Frame>;
  }

  show(game: GameReplica, players: readonly Player[], time: number): void {
    const { frame, view } = this;
    frame.dt = this.scene ? Math.min(MAX_FRAME_SECONDS, Math.max(0, time - frame.time)) : 0;
    frame.state = game.state;
    frame.time = time;
    const { bounds } = this.setting.room;
    if (players !== this.tracked) frame.players = players.map((player) => withBody(player, bounds.min[1]));
    this.tracked = players;
    SILHOUETTES.follow(frame.players, bounds);
    const { lights } = this.setting;
    this.scene ??= this.build('scene', frame as Frame, 0, 0, false, (root, tools) =>
      view.scene?.(root, { ...tools, lights }),
    );
    this.entities.forEach((part, id) => {
      const now = game.entities.get(id);
      // A game that starts again gives its ids out again.
      if (now?.kind === part.subject.kind && now.bornAt === part.bornAt) return;
      this.end(part);
      this.entities.delete(id);
    });
    game.entities.forEach(this.follow);
    for (const event of game.takeEvents(time)) this.begin(event);

    this.host.time = time;
    this.run(this.scene);
    this.entities.forEach(this.run);
    this.effects.forEach(this.age);
    const spent = this.cues;
    spent.length = 0;
    this.cues = this.asked;
    this.asked = spent;
  }

  stop(): void {
    for (const part of [this.scene, ...this.entities.values(), ...this.effects]) if (part) this.end(part);
    this.scene = null;
    this.entities.clear();
    this.effects.clear();
  }

  private readonly follow = (state: EntityState): void => {
    const age = Math.max(0, this.frame.time - state.bornAt);
    let part = this.entities.get(state.id);
    if (!part) {
      const entity = { ...state, age };
      const look = (Object.hasOwn(this.view.kinds ?? {}, state.kind) && this.view.kinds?.[state.kind]) || defaultLook;
      part = this.build(
        `kinds.${state.kind}`,
        entity as Writable<Entity>,
        state.bornAt,
        state.id,
        true,
        (root, tools) => look(place(root, state), { ...tools, entity }),
      );
      this.entities.set(state.id, part);
    }
    Object.assign(part.subject, state).age = age;
    place(part.root, state);
  };

  private begin({ name, time, position, data }: GameEvent): void {
    const handler = Object.hasOwn(this.view.events ?? {}, name) && this.view.events?.[name];
    if (!handler) return;
    const event: Writable<Effect> = { position, data, age: 0, lifetime: EFFECT_SECONDS, progress: 0 };
    const seed = Math.round(1000 * time) + Math.round(1e4 * (position ? position[0] + position[1] + position[2] : 0));
    const part = this.build(`events.${name}`, event, time, seed, position !== null, (root, tools) => {
      const quaternion = (position && this.setting.room.surfaceAt(position)?.quaternion) ?? [0, 0, 0, 1];
      return handler(place(root, { position: position ?? [0, 0, 0], quaternion }), { ...tools, event });
    });
    this.effects.add(part);
    if (this.effects.size > MAX_EFFECTS) [...this.effects][0].subject.lifetime = 0;
  }

  private readonly age = (part: Part<Writable<Effect>>): void => {
    const { subject } = part;
    const age = this.frame.time - part.bornAt;
    subject.age = Math.max(0, age);
    subject.progress = subject.age / subject.lifetime;
    // Time runs back when the game starts again.
    if (subject.progress < 1 && age > -1) this.run(part);
    else {
      this.end(part);
      this.effects.delete(part);
    }
  };

  private build<Subject>(
    where: string,
    subject: Subject,
    bornAt: number,
    seed: number,
    hasPlace: boolean,
    builder: Builder<Subject>,
  ): Part<Subject> {
    const part: Part<Subject> = { where, root: new Group(), subject, bornAt, update: null, loops: [] };
    const play: Tools['play'] = (sound, options = {}) => {
      if (typeof sound !== 'string' && !(sound instanceof Float32Array) && !(sound instanceof AudioBuffer))
        throw new TypeError('play takes the name of a file, an AudioBuffer, or the Float32Array that synth makes.');
      const cue = new Cue(sound, options, hasPlace ? part.root : null, this.host);
      if (cue.loop) part.loops = [...part.loops.filter(({ isStopped }) => !isStopped), cue];
      if (part.root.parent || !cue.loop) this.asked.push(cue);
      return cue;
    };
    this.add(part.root);
    this.host.time = bornAt;
    try {
      const tools = { room: this.setting.room, state: this.frame.state, play, random: seededRandom(seed) };
      const update = builder(part.root, tools);
      if (typeof update === 'function') part.update = update as Part<Subject>['update'];
      if (update instanceof Promise) update.catch((error) => this.host.report(where, error));
    } catch (error) {
      this.host.report(where, error);
    }
    return part;
  }

  private readonly run = <Subject>(part: Part<Subject>): void => {
    try {
      part.update?.(part.subject, this.frame);
    } catch (error) {
      part.update = null;
      this.host.report(part.where, error);
    }
  };

  private end({ root, loops }: Pick<Part<unknown>, 'root' | 'loops'>): void {
    root.removeFromParent();
    for (const cue of loops) cue.stop();
  }
}

function place(root: Group, { position, quaternion }: Pick<EntityState, 'position' | 'quaternion'>): Group {
  root.position.fromArray(position);
  root.quaternion.fromArray(quaternion);
  return root;
}

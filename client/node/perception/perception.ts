import { HEAD_JOINT, type SensedSkeleton } from '../../../shared/devices/sensor.js';
import { transform, transformPoints } from '../../../shared/math/rigid.js';
import { distance, pointAt } from '../../../shared/math/vec3.js';
import { MOST, type Percepts, type Sighting } from '../../../shared/protocol/observation.js';
import type { RigSensor } from '../../../shared/rig/rig.js';
import { Background, FURNITURE_SECONDS } from './background.js';
import { BallPaths } from './ball-paths.js';
import { findBallShapes } from './ball-shapes.js';
import { type Body, BodyFinder } from './bodies.js';
import { ContactFollower, type Frame } from './contact-follower.js';
import { PressFinder } from './contacts.js';
import { deadAreasOf } from './dead-areas.js';
import { type EmptyRoom, emptyRoomOf } from './empty-room.js';
import { type Blob, Foreground } from './foreground.js';
import { GunWatcher } from './gun.js';
import { limbOf } from './limbs.js';
import { ProxyParticles } from './proxy-particles.js';
import { SensorView } from './sensor-view.js';

export interface PerceptionFrame {
  time: number;
  depthMm: Uint16Array;
  infrared?: Uint16Array;
  skeletons?: SensedSkeleton[];
}

const LEARNING_FRAMES = 16;
/** How long something must keep perfectly still to become part of the room. One that runs off the image may have a head. */
const PATIENCE_SECONDS = { person: 1800, cut: 120 };
/** A pressed hand is too flat to be in its body's blob, so the room is left alone this far around one. */
const BODY_MARGIN_M = 0.2;
const SAME_HEAD_M = 0.35;
const SURVEY_SECONDS = 30;

/** Finds players, touches, stomps, shots and balls in one sensor's depth and infrared. */
export class Perception {
  private readonly view: SensorView;
  private readonly follower = new ContactFollower();
  private readonly patience: Uint16Array;
  private learning: Uint16Array[] = [];
  private room: { background: Background; presses: PressFinder; balls: BallPaths } | undefined;
  private readonly bodies: BodyFinder;
  private gun: GunWatcher | undefined;
  private particles: ProxyParticles | undefined;
  private unlearnt: PerceptionFrame | undefined;
  private now: Frame;
  private before: Frame;
  private surveyedAt = Number.NEGATIVE_INFINITY;

  /** Without `emptyRoom`, it learns the room from its first frames. */
  constructor(sensor: RigSensor, emptyRoom?: EmptyRoom) {
    this.view = new SensorView(sensor);
    this.bodies = new BodyFinder(this.view);
    this.now = { foreground: new Foreground(this.view), bodies: [] };
    this.before = { foreground: new Foreground(this.view), bodies: [] };
    this.patience = new Uint16Array(this.view.columns * this.view.rows);
    if (emptyRoom) this.settle(emptyRoom);
  }

  /** Null while the empty room is still being learnt. Frames may come at any rate. */
  observe(frame: PerceptionFrame, wantsParticles = false): Percepts | null {
    const percepts = this.react(frame);
    const particles = this.catchUp(wantsParticles);
    return percepts && particles ? { ...percepts, particles } : percepts;
  }

  /** The half of `observe` that a player waits for. `catchUp` must follow before the next frame. */
  react(frame: PerceptionFrame): Percepts | null {
    const { time, depthMm, infrared, skeletons = [] } = frame;
    if (!this.room) {
      if (this.learning.push(depthMm) === LEARNING_FRAMES) this.settle(emptyRoomOf(this.learning));
      return null;
    }
    const { view } = this;
    const { background, presses, balls } = this.room;
    [this.now, this.before] = [this.before, this.now];
    const { now, before } = this;
    const { foreground } = now;
    foreground.find(depthMm, time, background);
    const shapes = findBallShapes(view, foreground, depthMm, balls.expectedAt(time));
    const blobs = foreground.blobs.filter((blob) => shapes.every((shape) => shape.blob !== blob));
    now.bodies = this.bodies.find(foreground, blobs, depthMm).slice(0, MOST.people);
    const pressed = presses
      .find(depthMm, foreground, blobs)
      .map((press) => ({ press, limb: limbOf(view, foreground, now.bodies, press) }));
    const contacts = this.follower.update(pressed, now, before);
    if (infrared) this.gun ??= new GunWatcher(view, background);
    const shots = (infrared && this.gun?.shots(infrared, depthMm, time)) ?? [];
    const thrown = balls.update(shapes, depthMm, time);
    this.unlearnt = frame;

    const sightings = now.bodies.map(({ sighting }) => sighting);
    const percepts: Percepts = {
      people: this.withJoints(sightings, skeletons).slice(0, MOST.people),
      contacts: contacts.slice(0, MOST.contacts),
      balls: thrown.balls.slice(0, MOST.balls),
      flights: thrown.flights.slice(0, MOST.balls),
      shots: shots.slice(0, MOST.shots),
      disturbedShare: background.disturbedShare,
    };
    if (time > this.surveyedAt + SURVEY_SECONDS) {
      this.surveyedAt = time;
      percepts.deadAreas = deadAreasOf(view, background);
    }
    return percepts;
  }

  /** Learns from the last frame, and gives its proxy particles if they are wanted. */
  catchUp(wantsParticles: boolean): Float32Array | undefined {
    if (!this.room || !this.unlearnt) return undefined;
    const { time, depthMm, infrared } = this.unlearnt;
    this.unlearnt = undefined;
    if (infrared) this.gun?.adapt(infrared, depthMm);
    this.spareBodies(this.now.bodies);
    this.room.background.follow(depthMm, time, this.patience);
    this.particles = wantsParticles ? (this.particles ?? new ProxyParticles(this.view)) : undefined;
    return this.particles?.update(this.before.foreground, this.now.foreground);
  }

  private settle(emptyRoom: EmptyRoom): void {
    const background = new Background(this.view, emptyRoom);
    this.room = {
      background,
      presses: new PressFinder(this.view, background),
      balls: new BallPaths(this.view, background.depthMm),
    };
    this.learning = [];
  }

  /** A head that the sensor itself tracks replaces the one found in depth. */
  private withJoints(sightings: Sighting[], skeletons: SensedSkeleton[]): Sighting[] {
    const { worldFromSensor } = this.view.sensor;
    const all = [...sightings];
    for (const { positions, confidences } of skeletons) {
      if (confidences[HEAD_JOINT] !== 1 || !positions.every(Number.isFinite)) continue;
      const head = transform(worldFromSensor, pointAt(positions, HEAD_JOINT));
      const joints = { positions: transformPoints(worldFromSensor, positions), confidences };
      const same = sightings.findIndex((each) => distance(each.head, head) < SAME_HEAD_M);
      all[same < 0 ? all.length : same] = {
        ...(sightings[same] ?? { hand: null }),
        head,
        isWhole: true,
        isDoubtful: false,
        joints,
      };
    }
    return all;
  }

  /** Marks the boxes around bodies, in which the background must wait before it changes. */
  private spareBodies(bodies: Body[]): void {
    const { blobs, depthMm } = this.now.foreground;
    const { columns, rows } = this.view;
    const secondsFor = (blob: Blob): number => {
      const owner = bodies.find((body) => body.blobs[0] === blob && body.sighting.isWhole);
      if (owner) return owner.isLying ? PATIENCE_SECONDS.cut : PATIENCE_SECONDS.person;
      return blob.isCut ? PATIENCE_SECONDS.cut : FURNITURE_SECONDS;
    };
    this.patience.fill(0);
    for (const blob of blobs.toSorted((a, b) => secondsFor(a) - secondsFor(b))) {
      const margin = Math.ceil(BODY_MARGIN_M / this.view.cellSize(depthMm[blob.cells[0]]));
      let [left, right, top, bottom] = [columns, 0, rows, 0];
      for (const cell of blob.cells) {
        left = Math.min(left, cell % columns);
        right = Math.max(right, cell % columns);
        top = Math.min(top, Math.floor(cell / columns));
        bottom = Math.max(bottom, Math.floor(cell / columns));
      }
      const [from, to] = [Math.max(0, left - margin), Math.min(columns, right + margin + 1)];
      for (let row = Math.max(0, top - margin); row < Math.min(rows, bottom + margin + 1); row++)
        this.patience.fill(secondsFor(blob), row * columns + from, row * columns + to);
    }
  }
}

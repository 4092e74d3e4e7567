import { HEAD_JOINT, type SensedSkeleton } from '../../../shared/devices/sensor.js';
import { transform, transformPoints } from '../../../shared/math/rigid.js';
import { distance, pointAt } from '../../../shared/math/vec3.js';
import { MOST, type Percepts, type Sighting } from '../../../shared/protocol/observation.js';
import type { RigSensor } from '../../../shared/rig/rig.js';
import { Background, FURNITURE_SECONDS } from './background.js';
import { ContactFollower } from './contact-follower.js';
import { PressFinder } from './contacts.js';
import { deadAreasOf } from './dead-areas.js';
import { type EmptyRoom, emptyRoomOf } from './empty-room.js';
import { type Blob, Foreground } from './foreground.js';
import { GunWatcher } from './gun.js';
import { findPeople, MIN_BODY_AREA_M2 } from './heads.js';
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

/** Finds players, touches, stomps and shots in one sensor's depth and infrared. */
export class Perception {
  private readonly view: SensorView;
  private readonly follower = new ContactFollower();
  private readonly patience: Uint16Array;
  private learning: Uint16Array[] = [];
  private room: { background: Background; presses: PressFinder } | undefined;
  private gun: GunWatcher | undefined;
  private particles: ProxyParticles | undefined;
  private now: Foreground;
  private before: Foreground;
  private surveyedAt = Number.NEGATIVE_INFINITY;

  /** Without `emptyRoom`, it learns the room from its first frames. */
  constructor(sensor: RigSensor, emptyRoom?: EmptyRoom) {
    this.view = new SensorView(sensor);
    this.now = new Foreground(this.view);
    this.before = new Foreground(this.view);
    this.patience = new Uint16Array(this.view.columns * this.view.rows);
    if (emptyRoom) this.settle(emptyRoom);
  }

  /** Null while the empty room is still being learnt. Frames may come at any rate. */
  observe({ time, depthMm, infrared, skeletons = [] }: PerceptionFrame, wantsParticles = false): Percepts | null {
    if (!this.room) {
      if (this.learning.push(depthMm) === LEARNING_FRAMES) this.settle(emptyRoomOf(this.learning));
      return null;
    }
    const { view } = this;
    const { background, presses } = this.room;
    [this.now, this.before] = [this.before, this.now];
    this.now.find(depthMm, time, background);
    const people = findPeople(view, this.now);
    const contacts = this.follower.update(presses.find(depthMm, this.now), time, this.before);
    if (infrared) this.gun ??= new GunWatcher(view, background, infrared);
    const shots = (infrared && this.gun?.shots(infrared, depthMm, time)) ?? [];
    this.spareBodies(new Set(people.flatMap(({ sighting, blob }) => (sighting.isWhole ? [blob] : []))));
    background.follow(depthMm, time, this.patience);

    const sightings = people.map(({ sighting }) => sighting);
    const percepts: Percepts = {
      people: this.withJoints(sightings, skeletons).slice(0, MOST.people),
      contacts: contacts.slice(0, MOST.contacts),
      shots: shots.slice(0, MOST.shots),
      disturbedShare: background.disturbedShare,
    };
    this.particles = wantsParticles ? (this.particles ?? new ProxyParticles(view)) : undefined;
    if (this.particles) percepts.particles = this.particles.update(this.before, this.now);
    if (time > this.surveyedAt + SURVEY_SECONDS) {
      this.surveyedAt = time;
      percepts.deadAreas = deadAreasOf(view, background);
    }
    return percepts;
  }

  private settle(emptyRoom: EmptyRoom): void {
    const background = new Background(this.view, emptyRoom);
    this.room = { background, presses: new PressFinder(this.view, background) };
    this.learning = [];
  }

  /** A head that the sensor itself tracks replaces the one found in depth. */
  private withJoints(sightings: Sighting[], skeletons: SensedSkeleton[]): Sighting[] {
    const { worldFromSensor } = this.view.sensor;
    const jointed = skeletons
      .filter(({ positions, confidences }) => confidences[HEAD_JOINT] === 1 && positions.every(Number.isFinite))
      .map(({ positions, confidences }): Sighting => {
        const head = transform(worldFromSensor, pointAt(positions, HEAD_JOINT));
        const hand = sightings.find((each) => distance(each.head, head) < SAME_HEAD_M)?.hand ?? null;
        return {
          head,
          hand,
          isWhole: true,
          joints: { positions: transformPoints(worldFromSensor, positions), confidences },
        };
      });
    return [
      ...jointed,
      ...sightings.filter(({ head }) => jointed.every((each) => distance(each.head, head) >= SAME_HEAD_M)),
    ];
  }

  /** Marks the boxes around bodies, in which the background must wait before it changes. */
  private spareBodies(withHeads: Set<Blob>): void {
    const { columns, rows } = this.view;
    const secondsFor = (blob: Blob): number => {
      if (withHeads.has(blob)) return PATIENCE_SECONDS.person;
      return blob.isCut && blob.areaM2 >= MIN_BODY_AREA_M2 ? PATIENCE_SECONDS.cut : FURNITURE_SECONDS;
    };
    this.patience.fill(0);
    for (const blob of this.now.blobs.toSorted((a, b) => secondsFor(a) - secondsFor(b))) {
      const margin = Math.ceil(BODY_MARGIN_M / this.view.cellSize(this.now.depthMm[blob.cells[0]]));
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

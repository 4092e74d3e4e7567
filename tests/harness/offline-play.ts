import { Perception } from '../../client/node/perception/perception.js';
import { buildRoom } from '../../server/reconstruction/build-room.js';
import { type TrackedEvents, Tracker } from '../../server/tracking/tracker.js';
import type { Stream } from '../../shared/devices/sensor.js';
import type { Percepts } from '../../shared/protocol/observation.js';
import type { Rig } from '../../shared/rig/rig.js';
import type { Surface } from '../../shared/room/room.js';
import { SensorHead } from '../../simulator/devices/sensor-head.js';
import type { Installation } from '../../simulator/optics/true-devices.js';
import type { PersonState } from '../../simulator/people/person.js';
import { World } from '../../simulator/world/world.js';
import { trueRig } from './against-truth.js';
import { scanAll } from './true-surfaces.js';

/** Simulated sensors, perception and the tracker in one thread, on a clock that the caller advances. */
export class OfflinePlay {
  readonly world: World;
  readonly rig: Rig;
  readonly tracker = new Tracker();
  readonly perceptions: Perception[];
  heads: SensorHead[];
  /** Each sensor's, from the last frame. */
  percepts: Percepts[] = [];
  streams: Stream[] = ['depth', 'infrared'];
  wantsParticles = false;
  /** Those of the master's room, once `scan` has built it. */
  private surfaces: Surface[] = [];
  time = 0;

  constructor(installation: Installation) {
    this.world = new World(installation);
    this.rig = trueRig(installation);
    this.heads = installation.units.map((_, unit) => new SensorHead(installation, unit));
    this.perceptions = this.rig.sensors.map((sensor) => new Perception(sensor));
    while (this.percepts.length === 0) this.step(1 / 30);
  }

  async scan(): Promise<this> {
    this.surfaces = (await buildRoom(this.rig, await scanAll(this.world.installation))).surfaces;
    return this;
  }

  /** Moves furniture without telling the sensors. */
  rearrange(installation: Installation): void {
    this.heads = installation.units.map((_, unit) => new SensorHead(installation, unit));
  }

  /** Advances the clock, and has every sensor take one frame of the people as they are then. */
  step(seconds: number, peopleAt: (time: number) => PersonState[] = () => []): TrackedEvents {
    this.time += seconds;
    const { time, world } = this;
    world.apply({ type: 'people', time: time - 1e-6, people: peopleAt(time) });
    const events: TrackedEvents = { touches: [], shots: [], balls: [] };
    this.heads.forEach((head, unit) => {
      const frame = head.frame(world, time + world.installation.units[unit].sensor.latency, this.streams);
      const percepts = this.perceptions[unit].observe(
        { ...frame, depthMm: frame.depthMm as Uint16Array, time },
        this.wantsParticles,
      );
      if (!percepts) return;
      this.percepts[unit] = percepts;
      const { touches, shots, balls } = this.tracker.add(
        { sensor: this.rig.sensors[unit].name, time, ...percepts },
        this.surfaces,
      );
      events.touches.push(...touches);
      events.shots.push(...shots);
      events.balls.push(...balls);
    });
    return events;
  }
}

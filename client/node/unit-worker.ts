// A unit's heavy work, off the thread that keeps its sockets and its clock honest.
import { parentPort } from 'node:worker_threads';
import { expose } from 'comlink';
import type { CapturedProjector, CapturedSensor } from '../../calibration/capture.js';
import { buildView } from '../../calibration/graycode/build-view.js';
import { fitProjector } from '../../calibration/projector/fit-projector.js';
import { registerPair } from '../../calibration/registration/register-pair.js';
import type { Region } from '../../shared/devices/image.js';
import type { Percepts } from '../../shared/protocol/observation.js';
import { type ThreadPort, threadEndpoint } from '../../shared/protocol/thread-endpoint.js';
import type { View } from '../../shared/rig/observations.js';
import type { RigSensor } from '../../shared/rig/rig.js';
import { Perception, type PerceptionFrame } from './perception/perception.js';

const scanned = new Map<string, CapturedSensor>();
const perceptions = new Map<string, Perception>();

const work = {
  fitProjector,
  registerPair,
  keepScan(sensor: CapturedSensor): void {
    scanned.set(sensor.name, sensor);
  },
  async buildView(name: string, projector: CapturedProjector, region: Region, files: Uint8Array[]): Promise<View> {
    const sensor = scanned.get(name);
    if (!sensor) throw new Error(`Sensor ${name} has not scanned the room.`);
    // Loaded only now, since a unit that is calibrated never needs it here.
    const { expandStripes } = await import('./capture/stripe-photographs.js');
    const frames: Uint8Array[] = [];
    for (const file of files) frames.push(await expandStripes(file));
    return buildView(sensor, projector, region, frames);
  },
  startPerception(sensor: RigSensor): void {
    scanned.delete(sensor.name);
    perceptions.set(sensor.name, new Perception(sensor));
  },
  react(name: string, frame: PerceptionFrame): Percepts | null {
    return perceptions.get(name)?.react(frame) ?? null;
  },
  catchUp(name: string, wantsParticles: boolean): Float32Array | undefined {
    return perceptions.get(name)?.catchUp(wantsParticles);
  },
};

export type UnitWork = typeof work;

expose(work, threadEndpoint(parentPort as ThreadPort));

import type { Remote } from 'comlink';
import { disturbedPairs } from '../../calibration/graycode/consistency.js';
import { patternCount } from '../../calibration/graycode/patterns.js';
import { measureResponse } from '../../calibration/photometry/measure-response.js';
import { logTail } from '../../shared/log-tail.js';
import type { CallHandlers } from '../../shared/protocol/calls.js';
import type { UnitDevices } from './devices/unit-devices.js';
import type { SensorHost } from './sensor-host.js';
import type { UnitWork } from './unit-worker.js';

export interface UnitParts {
  name: string;
  sensors: ReadonlyMap<string, SensorHost>;
  devices: UnitDevices;
  work: Remote<UnitWork>;
  masterNow(): number;
  /** Master time minus local time. */
  clockOffset(): number;
}

function named<T>(devices: ReadonlyMap<string, T>, name: string): T {
  const device = devices.get(name);
  if (!device) throw new Error(`This unit has no device named ${name}.`);
  return device;
}

/** A unit's part in a calibration or a scan. */
export function callHandlers({ name: unit, sensors, devices, work, masterNow, clockOffset }: UnitParts): CallHandlers {
  const { projectors } = devices;
  return {
    listProjectors: async () => devices.known.projectors,
    glance: ({ sensor, stride }) => named(sensors, sensor).glance(stride),
    preview: ({ sensor, stream, maySwitch }) => named(sensors, sensor).viewfinder.picture(stream, maySwitch),
    log: async () => logTail.text(),
    async show({ projector, pattern }) {
      await named(projectors, projector).show(pattern);
      return masterNow();
    },
    scan: ({ sensor }) => named(sensors, sensor).scan(),
    async remember({ sensor, isLit }) {
      await named(sensors, sensor).stripes.remember(isLit);
      return null;
    },
    async watch({ sensor, until }) {
      const change = await named(sensors, sensor).stripes.watch(until - clockOffset());
      return (
        change && { ...change, time: change.time + clockOffset(), unchangedAt: change.unchangedAt + clockOffset() }
      );
    },
    async grab({ sensor, notBefore, ...wanted }) {
      const offset = clockOffset();
      return offset + (await named(sensors, sensor).stripes.grab(wanted, notBefore - offset));
    },
    async verify({ sensor, projector, isStrict }) {
      const { frames } = named(sensors, sensor).stripes.sightingOf(projector);
      return disturbedPairs(
        frames.map(({ data }) => data),
        isStrict,
      );
    },
    async decode({ sensor, projector }) {
      const camera = named(sensors, sensor).stripes;
      const { region, files, rest } = await camera.finish(projector.name, patternCount(projector));
      const view = await work.buildView(sensor, { ...projector, unit }, region, files);
      const response = rest.length > 0 ? measureResponse(camera.model, projector, view, region, rest) : null;
      return { view, response, extension: '.jpg' };
    },
    photograph: ({ sensor, notBefore }) => named(sensors, sensor).photograph(notBefore - clockOffset()),
    takeFrames: async ({ sensor, projector }) => named(sensors, sensor).stripes.takeFrames(projector),
    fetchFrame: async ({ sensor, projector, index }) => named(sensors, sensor).stripes.keptFrame(projector, index),
    fitProjector: ({ view, projector }) => work.fitProjector(view, projector),
    registerPair: ({ first, second, matches }) => work.registerPair(first, second, matches),
    async resume() {
      for (const host of sensors.values()) host.endCapture();
      await Promise.all([...projectors.values()].map((projector) => projector.show(null)));
      return null;
    },
  };
}

import type { CapturedDevices, CapturedSensor } from '../../calibration/capture.js';
import { buildView } from '../../calibration/graycode/build-view.js';
import { type Change, findChange, withSurroundings } from '../../calibration/graycode/change.js';
import { grayCodePattern, PROBE_PAIR, patternCount } from '../../calibration/graycode/patterns.js';
import { partsOfOthers, planRounds } from '../../calibration/graycode/rounds.js';
import { scanRoom } from '../../client/node/capture/scan.js';
import { compressStripes } from '../../client/node/capture/stripe-photographs.js';
import { CaptureWriter } from '../../server/site/capture-folder.js';
import { colorOnDepthGrid } from '../../shared/devices/color-mapping.js';
import { cropWithout, type Image, type Region } from '../../shared/devices/image.js';
import type { Pattern } from '../../shared/devices/projector.js';
import type { Scan } from '../../shared/devices/scan.js';
import type { SensorFrame } from '../../shared/devices/sensor.js';
import type { View } from '../../shared/rig/observations.js';
import { factoryData } from '../../simulator/devices/factory-data.js';
import { FRAME_PERIOD, SensorHead } from '../../simulator/devices/sensor-head.js';
import type { Installation } from '../../simulator/optics/true-devices.js';
import { World } from '../../simulator/world/world.js';
import { RecentResults } from './recent-results.js';

const depthScans = new RecentResults<Promise<Scan>>();

/** One unit's scan of the empty room, without sockets or waiting. Colour costs a few seconds with a Kinect v2. */
export async function scanOffline(
  installation: Installation,
  unit: number,
  withColor = false,
  head = new SensorHead(installation, unit),
): Promise<CapturedSensor> {
  const { name, sensor } = installation.units[unit];
  const info = factoryData(sensor);
  const world = new World(installation);
  let frames = 0;
  const read = async (): Promise<SensorFrame> => head.frame(world, FRAME_PERIOD * frames++, ['depth']);
  const scan = structuredClone(await depthScans.of([sensor, installation.room.solids], () => scanRoom({ info, read })));
  const color = withColor && head.frame(world, 0, ['color']).color;
  if (color) scan.color = colorOnDepthGrid(info.model, scan.depth, color);
  return { name, unit: name, model: info.model, scan };
}

export interface OfflineCapture {
  devices: CapturedDevices;
  views: View[];
}

export type FramesListener = (sensor: string, projector: string, region: Region, frames: Image[]) => Promise<void>;

const SECONDS_PER_PATTERN = 0.2;

/** A camera that photographs whatever the projectors are given to show, by their units. All others are black. */
function cameraOf(installation: Installation, head: SensorHead): (patterns: [number, Pattern][]) => Image {
  const world = new World(installation);
  let time = 0;
  return (patterns) => {
    const shown = new Map(patterns);
    for (const unit of installation.units.keys())
      world.apply({ type: 'pattern', time, unit, pattern: shown.get(unit) ?? [] });
    time += SECONDS_PER_PATTERN + Math.max(...installation.units.map(({ projector }) => projector.delay));
    return head.frame(world, time, ['luma']).luma as Image;
  };
}

/**
 * What a live capture would give, as fast as it can be computed, and so without compressing the photographs. `scanned` is
 * the room as it was before the stripes.
 */
export async function captureOffline(
  installation: Installation,
  onFrames?: FramesListener,
  scanned = installation,
): Promise<OfflineCapture> {
  const projectors = installation.units.map(({ name, projector: { optics } }) => ({
    name,
    unit: name,
    width: optics.width,
    height: optics.height,
  }));
  const sensors: CapturedSensor[] = [];
  const cameras: ReturnType<typeof cameraOf>[] = [];
  const changes = projectors.map(() => new Map<string, Change>());
  for (const unit of installation.units.keys()) {
    const head = new SensorHead(installation, unit);
    sensors.push(await scanOffline(scanned, unit, true, scanned === installation ? head : undefined));
    cameras.push(cameraOf(installation, head));
    for (const [lamp, projector] of projectors.entries()) {
      const [stripes, inverse] = [0, 1].map((k) => grayCodePattern(projector, 2 * PROBE_PAIR + k));
      const [dark, lit, swapped] = [[], stripes, inverse].map((pattern) => cameras[unit]([[lamp, pattern]]));
      const change = findChange(lit, swapped) ?? (lamp === unit ? findChange(dark, lit) : null);
      if (change && lamp === unit) change.region = withSurroundings(change.region, lit);
      if (change) changes[lamp].set(sensors[unit].name, change);
    }
  }
  const lights = changes.map((seen) => new Map([...seen].map(([name, { footprint }]) => [name, footprint])));
  const rounds = planRounds([...projectors.keys()], (lamp) => lights[lamp]);
  const views: View[] = [];
  for (const [unit, sensor] of sensors.entries()) {
    for (const round of rounds.filter((lamps) => lamps.some((lamp) => lights[lamp].has(sensor.name)))) {
      const counts = round.map((lamp) => patternCount(projectors[lamp]));
      const photograph = (index: number): Image =>
        cameras[unit](
          round.map((lamp, k) => [lamp, grayCodePattern(projectors[lamp], Math.min(index, counts[k] - 1))]),
        );
      const photographs = Array.from({ length: Math.max(...counts) }, (_, index) => photograph(index));
      for (const [k, lamp] of round.entries()) {
        const region = changes[lamp].get(sensor.name)?.region;
        if (!region) continue;
        const without = partsOfOthers(
          sensor.name,
          lights[lamp],
          round.map((each) => lights[each]),
        );
        const frames = photographs.slice(0, counts[k]).map((image) => cropWithout(image, region, without));
        views.push(
          buildView(
            sensor,
            projectors[lamp],
            region,
            frames.map(({ data }) => data),
          ),
        );
        await onFrames?.(sensor.name, projectors[lamp].name, region, frames);
      }
    }
  }
  return { devices: { sensors, projectors }, views };
}

/** Writes the folder that a live capture would leave. */
export async function saveCapture(installation: Installation, folder: string, scanned = installation): Promise<void> {
  const writer = new CaptureWriter(folder);
  const { devices } = await captureOffline(
    installation,
    async (sensor, projector, region, frames) => {
      const files = await Promise.all(frames.map(compressStripes));
      await writer.addImages({ sensor, projector, region, mirrored: false }, '.jpg', files);
    },
    scanned,
  );
  await writer.finish(devices, []);
}

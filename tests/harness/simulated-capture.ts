import sharp from 'sharp';
import type { CapturedDevices, CapturedSensor } from '../../calibration/capture.js';
import { buildView } from '../../calibration/graycode/build-view.js';
import { findChange, withSurroundings } from '../../calibration/graycode/change.js';
import { grayCodePattern, PROBE_PAIR, patternCount } from '../../calibration/graycode/patterns.js';
import { scanRoom } from '../../client/node/capture/scan.js';
import { CaptureWriter } from '../../server/site/capture-folder.js';
import { crop, type Image, type Region } from '../../shared/devices/image.js';
import type { Pattern } from '../../shared/devices/projector.js';
import type { Stream } from '../../shared/devices/sensor.js';
import type { View } from '../../shared/rig/observations.js';
import { factoryData } from '../../simulator/devices/factory-data.js';
import { FRAME_PERIOD, SensorHead } from '../../simulator/devices/sensor-head.js';
import type { Installation } from '../../simulator/optics/true-devices.js';
import { World } from '../../simulator/world/world.js';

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
  const streams: Stream[] = withColor ? ['depth', 'color'] : ['depth'];
  let frames = 0;
  const scan = await scanRoom({ info, read: async () => head.frame(world, FRAME_PERIOD * frames++, streams) });
  return { name, unit: name, model: info.model, scan };
}

export interface OfflineCapture {
  devices: CapturedDevices;
  views: View[];
}

export type FramesListener = (sensor: string, projector: string, region: Region, frames: Image[]) => Promise<void>;

const SECONDS_PER_PATTERN = 0.2;

/** What a live capture would give, as fast as it can be computed. `scanned` is the room as it was before the stripes. */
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
  const views: View[] = [];
  for (const unit of installation.units.keys()) {
    const head = new SensorHead(installation, unit);
    const sensor = await scanOffline(scanned, unit, true, scanned === installation ? head : undefined);
    sensors.push(sensor);
    const world = new World(installation);
    let time = 0;
    for (const [lamp, projector] of projectors.entries()) {
      const photograph = (pattern: Pattern): Image => {
        world.apply({ type: 'pattern', time, unit: lamp, pattern });
        time += SECONDS_PER_PATTERN + installation.units[lamp].projector.delay;
        return head.frame(world, time, ['luma']).luma as Image;
      };
      const [dark, stripes, inverse] = [
        [],
        grayCodePattern(projector, 2 * PROBE_PAIR),
        grayCodePattern(projector, 2 * PROBE_PAIR + 1),
      ].map(photograph);
      const change = findChange(stripes, inverse) ?? (lamp === unit ? findChange(dark, stripes) : null);
      if (change) {
        const region = lamp === unit ? withSurroundings(change.region, stripes) : change.region;
        const frames = Array.from({ length: patternCount(projector) }, (_, index) =>
          crop(photograph(grayCodePattern(projector, index)), region),
        );
        views.push(
          buildView(
            sensor,
            projector,
            region,
            frames.map(({ data }) => data),
          ),
        );
        await onFrames?.(sensor.name, projector.name, region, frames);
      }
      world.apply({ type: 'pattern', time, unit: lamp, pattern: [] });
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
      const pngs = frames.map(({ data, ...raw }) =>
        sharp(data, { raw }).toColourspace('b-w').png({ compressionLevel: 1 }).toBuffer(),
      );
      await writer.addPngs({ sensor, projector, region, mirrored: false }, await Promise.all(pngs));
    },
    scanned,
  );
  await writer.finish(devices, []);
}

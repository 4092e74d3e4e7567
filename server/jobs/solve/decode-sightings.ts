import type { CapturedProjector, CapturedSensor } from '../../../calibration/capture.js';
import { buildView, steadyPoints } from '../../../calibration/graycode/build-view.js';
import type { View } from '../../../shared/rig/observations.js';
import type { StripeFiles } from '../../formats/capture.js';
import { startReading } from '../../formats/images.js';

export interface SavedSighting extends Omit<StripeFiles, 'sensor' | 'projector'> {
  sensor: CapturedSensor;
  projector: CapturedProjector;
}

/** With `readsAhead`, the next sighting is read while this one is decoded. No others are in memory. */
export async function decodeSightings(
  sightings: SavedSighting[],
  readsAhead: boolean,
  onEach?: (sighting: SavedSighting) => void,
): Promise<View[]> {
  const read = ({ paths, region }: SavedSighting): ReturnType<typeof startReading> =>
    startReading(paths, { ...region, channels: 1 });
  const views: View[] = [];
  let ahead: Awaited<ReturnType<typeof read>> | null = null;
  for (const [i, sighting] of sightings.entries()) {
    const { sensor, projector, region, mirrored } = sighting;
    onEach?.(sighting);
    const { images } = ahead ?? (await read(sighting));
    // Work that needs no image fills the wait.
    steadyPoints(sensor);
    const frames = (await images).map(({ data }) => data);
    ahead = readsAhead && i + 1 < sightings.length ? await read(sightings[i + 1]) : null;
    views.push(buildView(sensor, projector, region, frames, mirrored));
  }
  return views;
}

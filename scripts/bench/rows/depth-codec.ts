import { deflateSync, inflateSync } from 'node:zlib';
import { decodeRvl, encodeRvl } from '../../../client/node/recording/depth-codec.js';
import { openDepthFolder } from '../../../client/node/recording/depth-folder.js';
import { install } from '../../../simulator/installation.js';
import { DepthCamera } from '../../../simulator/optics/depth-camera.js';
import { compared, type Figure, time } from '../../../tests/harness/measure.js';
import { hasRecordedData, recorded } from '../../../tests/harness/recorded-data.js';

/** The recordings' lossless depth code, beside zlib at its fastest. */
export async function run(): Promise<Figure[]> {
  const { units, room } = install({ units: 1 });
  const frames = new Map([['simulated Kinect v2', new DepthCamera(units[0].sensor, room.solids).depthMm()]]);
  const real =
    hasRecordedData && (await (await openDepthFolder(recorded('people-depth'), { fps: 3 })).frame(40)).depthMm;
  if (real) frames.set('recorded Kinect v1', real);
  const figures: Figure[] = [];
  for (const [source, depthMm] of frames) {
    const [code, zipped] = [encodeRvl(depthMm), deflateSync(depthMm, { level: 1 })];
    const race = async (name: string, ours: () => unknown, theirs: () => unknown, goal: string): Promise<Figure> =>
      compared(`${source}: ${name}`, await time(ours, 31), 'zlib level 1', await time(theirs, 31), goal);
    const ratio = ({ length }: Uint8Array): number => depthMm.byteLength / length;
    figures.push(
      await race(
        'encoding',
        () => encodeRvl(depthMm),
        () => deflateSync(depthMm, { level: 1 }),
        'goal 3x',
      ),
      await race(
        'decoding',
        () => decodeRvl(code, depthMm.length),
        () => inflateSync(zipped),
        'no goal',
      ),
      {
        name: `${source}: size`,
        value: ratio(code),
        unit: 'to 1',
        note: `it is RVL; zlib ${ratio(zipped).toFixed(1)} to 1`,
      },
    );
  }
  return figures;
}

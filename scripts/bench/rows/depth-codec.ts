import { deflateSync, inflateSync } from 'node:zlib';
import { decodeRvl, encodeRvl } from '../../../client/node/recording/depth-codec.js';
import { openDepthFolder } from '../../../client/node/recording/depth-folder.js';
import { install } from '../../../simulator/installation.js';
import { DepthCamera } from '../../../simulator/optics/depth-camera.js';
import { type Figure, time } from '../support/measure.js';
import { hasRecordedData, recorded } from '../support/recorded-data.js';

/** The recordings' lossless depth code, beside zlib at its fastest. */
export async function run(): Promise<Figure[]> {
  const { units, room } = install({ units: 1 });
  const frames = new Map([['simulated Kinect v2', new DepthCamera(units[0].sensor, room.solids).depthMm()]]);
  const real =
    hasRecordedData && (await (await openDepthFolder(recorded('people-depth'), { fps: 3 })).frame(40)).depthMm;
  if (real) frames.set('recorded Kinect v1', real);
  const figures: Figure[] = [];
  for (const [source, depthMm] of frames) {
    const codecs = {
      RVL: { encode: () => encodeRvl(depthMm), decode: (bytes: Uint8Array) => decodeRvl(bytes, depthMm.length) },
      'zlib level 1': {
        encode: () => deflateSync(depthMm, { level: 1 }),
        decode: (bytes: Uint8Array) => inflateSync(bytes),
      },
    };
    for (const [codec, { encode, decode }] of Object.entries(codecs)) {
      const bytes = encode();
      const [encoding, decoding] = [await time(encode, 31), await time(() => decode(bytes), 31)];
      const note = `${(depthMm.byteLength / bytes.length).toFixed(1)} to 1; decodes in ${decoding.medianMs.toFixed(1)} ms`;
      figures.push({ name: `${source}: ${codec} encodes in`, value: encoding.medianMs, unit: 'ms', note });
    }
  }
  return figures;
}

import { readFileSync } from 'node:fs';
import { recorded } from '../harness/recorded-data.js';

/** The library scales each camera's stored lens to a square or 4:3 image, and then crops that to the mode's size. */
const MODES = [
  { size: [1024, 1024], crop: [192, 180] },
  { size: [1920, 1440], crop: [0, 180] },
];

/** A real sensor's factory calibration, as the library gives it for narrow depth and colour at 1080p. */
export function realFactory() {
  const { Cameras, InertialSensors } = JSON.parse(
    readFileSync(recorded('azure-kinect/calibration.json')),
  ).CalibrationInformation;
  const [depth, color] = MODES.map(({ size: [width, height], crop: [left, top] }, i) => {
    const [cx, cy, fx, fy, ...distortion] = Cameras[i].Intrinsics.ModelParameters;
    return [cx * width - left - 0.5, cy * height - top - 0.5, fx * width, fy * height, ...distortion, 0];
  });
  const [toColor, toAccelerometer] = [Cameras[1], InertialSensors[1]].map(({ Rt }) => [
    ...Rt.Rotation,
    ...Rt.Translation.map((metres) => 1000 * metres),
  ]);
  return { depth, color, toColor, toAccelerometer };
}

const CONTAINERS = new Set(['18538067', '1f43b675', 'a0']);
const BLOCKS = new Set(['a1', 'a3']);

/** The first block of each track of its Matroska recording: a JPEG, two images of big-endian words, and an IMU sample. */
export function realCapture() {
  const file = readFileSync(recorded('azure-kinect/recording.mkv'));
  let at = 0;
  const field = () => {
    const start = at;
    at += Math.clz32(file[at]) - 23;
    return file.subarray(start, at);
  };
  const tracks = [];
  while (at < file.length) {
    const [id, marked] = [field().toString('hex'), field()];
    if (CONTAINERS.has(id)) continue;
    const size = marked.reduce((total, byte, i) => 256 * total + (i ? byte : byte & (0xff >> marked.length)), 0);
    if (BLOCKS.has(id)) tracks[file[at] & 0x7f] ??= Buffer.from(file.subarray(at + 4, at + size));
    at += size;
  }
  const [, jpeg, depth, infrared, imu] = tracks;
  const words = (bytes) => new Uint16Array(new Uint8Array(bytes.swap16()).buffer);
  return {
    jpeg,
    depthMm: words(depth),
    infrared: words(infrared),
    acceleration: [8, 12, 16].map((byte) => imu.readFloatLE(byte)),
  };
}

import type { EventEmitter } from 'node:events';
import { createRequire } from 'node:module';
import type { Clock } from '../../../shared/devices/clock.js';
import { type Image, mirrorRows } from '../../../shared/devices/image.js';
import {
  checkStreams,
  type Sensor,
  type SensorFrame,
  type SensorInfo,
  type Stream,
} from '../../../shared/devices/sensor.js';
import { InputError } from '../../../shared/errors.js';
import type { Lens } from '../../../shared/geometry/lens.js';
import { IDENTITY } from '../../../shared/math/rigid.js';
import { NewestFrame } from './newest-frame.js';

/** The part of the kinect2 package that is used. */
export interface Kinect2 extends EventEmitter {
  open(): boolean;
  openMultiSourceReader(options: { frameTypes: number }): boolean;
  closeMultiSourceReader(): Promise<unknown>;
}

type MultiSourceFrame = Partial<Record<'rawDepth' | 'depthColor' | 'infrared', { buffer: Uint8Array }>>;

const FRAME_TYPES: Partial<Record<Stream, number>> = { depth: 0x400, color: 0x800, infrared: 0x2 };
/** The package gives no intrinsics, so these are typical of the model. */
const DEPTH_LENS: Lens = { width: 512, height: 424, fx: 366, fy: 366, cx: 255.5, cy: 211.5, k1: 0.055, k2: -0.16 };
/** The package's 8-bit infrared saturates at 24% of the sensor's range. */
const INFRARED_PER_LEVEL = (0.24 * 65535) / 255;

const INFO: SensorInfo = {
  product: 'Kinect v2',
  // The SDK resamples colour onto the depth image, so it needs no lens of its own.
  model: { depthLens: DEPTH_LENS, color: { lens: DEPTH_LENS, colorFromDepth: IDENTITY } },
  streams: ['depth', 'color', 'infrared'],
  exclusive: [],
  latency: 0.07,
};

function loadKinect2(): Kinect2 {
  try {
    return new (createRequire(import.meta.url)('kinect2'))();
  } catch {
    throw new InputError(
      'The kinect-v2 driver needs Windows, the Kinect for Windows SDK 2.0 and the optional kinect2 package.',
    );
  }
}

export function openKinectV2(clock: Clock, kinect: Kinect2 = loadKinect2()): Sensor {
  if (!kinect.open()) throw new InputError('The Kinect v2 did not open. Check its USB 3 cable and its power supply.');
  const frames = new NewestFrame(INFO.product);
  let isReading = false;
  kinect.on('multiSourceFrame', (frame: MultiSourceFrame) => {
    const time = clock.now();
    frames.offer(() => convert(frame, time));
  });
  const stop = async (): Promise<void> => {
    if (isReading) await kinect.closeMultiSourceReader();
    isReading = false;
    frames.discard();
  };
  return {
    info: INFO,
    async start(streams) {
      checkStreams(INFO, streams);
      await stop();
      // Colour on the depth grid is made from depth, so depth is always on.
      const frameTypes = ['depth' as const, ...streams].reduce(
        (types, stream) => types | (FRAME_TYPES[stream] ?? 0),
        0,
      );
      isReading = kinect.openMultiSourceReader({ frameTypes });
      if (!isReading) throw new Error('The Kinect v2 would not start its streams.');
    },
    read: () => (isReading ? frames.read() : Promise.reject(new Error('The sensor is not started.'))),
    close: stop,
  };
}

/** Every image of the SDK is mirrored. */
function convert({ rawDepth, depthColor, infrared }: MultiSourceFrame, time: number): SensorFrame {
  const { width } = DEPTH_LENS;
  return {
    time,
    depthMm: rawDepth && mirrorRows(new Uint16Array(new Uint8Array(rawDepth.buffer).buffer), width),
    infrared:
      infrared &&
      mirrorRows(
        Uint16Array.from(infrared.buffer, (level) => level * INFRARED_PER_LEVEL),
        width,
      ),
    color: depthColor && unmirroredRgb(depthColor.buffer),
  };
}

function unmirroredRgb(rgba: Uint8Array): Image {
  const { width, height } = DEPTH_LENS;
  const data = new Uint8Array(3 * width * height);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const mirrored = pixel + width - 1 - 2 * (pixel % width);
    for (let channel = 0; channel < 3; channel++) data[3 * pixel + channel] = rgba[4 * mirrored + channel];
  }
  return { width, height, channels: 3, data };
}

import { type Image, toLuma } from '../../../../shared/devices/image.js';
import {
  checkStreams,
  type DriverOptions,
  type Sensor,
  type SensorFrame,
  type SensorInfo,
  type Stream,
  wantsPictures,
} from '../../../../shared/devices/sensor.js';
import type { Lens } from '../../../../shared/geometry/lens.js';
import { rotate } from '../../../../shared/math/rotation.js';
import { scale, type Vec3 } from '../../../../shared/math/vec3.js';
import { gravityFrom } from '../accelerometer.js';
import { ExposureHold } from '../exposure-hold.js';
import { pump } from '../native-library.js';
import { NewestFrame } from '../newest-frame.js';
import { type CameraName, K4aDevice, type RawCapture } from './device.js';
import { modelOf, targetFromSource } from './lenses.js';

const CAMERA_OF_STREAM = { depth: 'depth', color: 'color', luma: 'color', infrared: 'infrared' } as const;
const STANDARD_GRAVITY = 9.81;
/** In a recorded frame, infrared rises to about 14500 and then jumps to 65535, which marks saturation. */
const INFRARED_GAIN = 4;

function rgbOf(bgra: Uint8Array, { width, height }: Lens): Image {
  const data = new Uint8Array(3 * width * height);
  for (let from = 0, to = 0; from < bgra.length; from += 4) {
    data[to++] = bgra[from + 2];
    data[to++] = bgra[from + 1];
    data[to++] = bgra[from];
  }
  return { width, height, channels: 3, data };
}

function convert(
  { depth, color, infrared }: RawCapture,
  streams: Stream[],
  colorLens: Lens,
): Omit<SensorFrame, 'time'> {
  const frame: Omit<SensorFrame, 'time'> = {};
  if (depth) frame.depthMm = new Uint16Array(depth);
  if (infrared) {
    const levels = new Uint16Array(infrared);
    for (let i = 0; i < levels.length; i++) levels[i] = Math.min(0xffff, INFRARED_GAIN * levels[i]);
    frame.infrared = levels;
  }
  if (color) {
    const picture = rgbOf(new Uint8Array(color), colorLens);
    if (streams.includes('color')) frame.color = picture;
    if (streams.includes('luma')) frame.luma = toLuma(picture);
  }
  return frame;
}

/** An Orbbec Femto Bolt or Mega, or an Azure Kinect. The argument is its serial number, where a computer has several. */
export default function openK4a({ clock, argument: serial }: DriverOptions): Sensor {
  const device = new K4aDevice(serial);
  const model = modelOf(device.calibration);
  const { rotation: depthFromAccelerometer } = targetFromSource(device.calibration, 'depth', 'accelerometer');
  const streams = Object.keys(CAMERA_OF_STREAM) as Stream[];
  const info: SensorInfo = { product: device.product, model, streams, exclusive: [], latency: 0.08 };
  const frames = new NewestFrame();
  const exposure = new ExposureHold(frames, (seconds) => device.setExposure(seconds));
  let gravity: Vec3 | undefined;
  let stopPump = (): void => {};

  const collect = (wanted: Stream[], cameras: CameraName[]): void => {
    const images = device.next(cameras);
    if (!images) return;
    const time = clock.now();
    const acceleration = device.readAcceleration();
    if (acceleration) gravity = gravityFrom(rotate(depthFromAccelerometer, scale(acceleration, 1 / STANDARD_GRAVITY)));
    const { lens } = model.color;
    const isCutShort = images.color && images.color.byteLength !== 4 * lens.width * lens.height;
    if (isCutShort || cameras.some((camera) => !images[camera])) return;
    frames.offer(() => ({ time, gravity, ...convert(images, wanted, lens) }));
  };

  return {
    info,
    async start(wanted) {
      checkStreams(info, wanted);
      stopPump();
      const withColor = wantsPictures(wanted);
      const isRunning = device.running === (withColor ? 'depth and color' : 'depth');
      if (!isRunning) device.start(withColor);
      exposure.startStreams(withColor, !isRunning);
      const cameras = [...new Set(wanted.map((stream) => CAMERA_OF_STREAM[stream]))];
      stopPump = pump(
        () => collect(wanted, cameras),
        (error) => frames.stop(error),
      );
    },
    read: () => frames.read(),
    holdExposure: async (seconds) => exposure.hold(seconds),
    async close() {
      stopPump();
      frames.stop();
      exposure.release();
      device.close();
    },
  };
}

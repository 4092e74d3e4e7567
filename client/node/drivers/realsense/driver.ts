import { type Image, toLuma } from '../../../../shared/devices/image.js';
import {
  checkStreams,
  type DriverOptions,
  type Sensor,
  type SensorFrame,
  type SensorInfo,
  type SensorModel,
  type Stream,
  wantsPictures,
} from '../../../../shared/devices/sensor.js';
import { ExposureHold } from '../exposure-hold.js';
import { pump } from '../native-library.js';
import { NewestFrame } from '../newest-frame.js';
import { type CameraName, Pipeline, type RawImage } from './pipeline.js';

const CAMERA_OF_STREAM = { depth: 'depth', color: 'color', luma: 'color', infrared: 'infrared' } as const;
/** Stereo matching gives wild far readings where it finds nothing. */
const MAX_DEPTH_MM = 12_000;
const INFRARED_PER_LEVEL = 0xffff / 0xff;

function convert(
  { depth, color, infrared }: Partial<Record<CameraName, RawImage>>,
  time: number,
  streams: Stream[],
  model: SensorModel,
): SensorFrame {
  const frame: SensorFrame = { time };
  if (depth) {
    const depthMm = new Uint16Array(depth.bytes);
    for (let i = 0; i < depthMm.length; i++) {
      const mm = Math.round(1000 * depth.units * depthMm[i]);
      depthMm[i] = mm < MAX_DEPTH_MM && depthMm[i] < 0xffff ? mm : 0;
    }
    frame.depthMm = depthMm;
  }
  if (infrared) {
    frame.infrared = new Uint16Array(new Uint8Array(infrared.bytes));
    for (let i = 0; i < frame.infrared.length; i++) frame.infrared[i] *= INFRARED_PER_LEVEL;
  }
  if (color && model.color) {
    const { width, height } = model.color.lens;
    const picture: Image = { width, height, channels: 3, data: new Uint8Array(color.bytes) };
    if (streams.includes('color')) frame.color = picture;
    if (streams.includes('luma')) frame.luma = toLuma(picture);
  }
  return frame;
}

/** The argument is a serial number, where a computer has several cameras, or a recording to play over and over. */
export default function openRealSense({ clock, argument }: DriverOptions): Sensor {
  const pipeline = new Pipeline(argument);
  const { product, model, modes } = pipeline;
  const streams = (Object.keys(CAMERA_OF_STREAM) as Stream[]).filter((stream) => modes[CAMERA_OF_STREAM[stream]]);
  const info: SensorInfo = { product, model, streams, exclusive: [], latency: 0.06 };
  const frames = new NewestFrame();
  const exposure = new ExposureHold(frames, (seconds) => pipeline.setExposure(seconds));
  let stopPump = (): void => {};

  return {
    info,
    async start(wanted) {
      checkStreams(info, wanted);
      stopPump();
      const cameras = [...new Set(wanted.map((stream) => CAMERA_OF_STREAM[stream]))];
      // A restart takes seconds and unsettles both cameras' exposure, so only switching colour on or off is worth one.
      const withColor = wantsPictures(wanted);
      const { running } = pipeline;
      const isRunning = running.includes('color') === withColor && cameras.every((camera) => running.includes(camera));
      if (!isRunning) {
        exposure.release();
        const spare: CameraName[] = modes.infrared && !withColor ? ['infrared'] : [];
        pipeline.start([...new Set<CameraName>(['depth', ...cameras, ...spare])]);
      }
      exposure.startStreams(withColor, !isRunning);
      // A set repeats the last image of a camera that has no new one. Stripes are timed by colour, and play by depth.
      const leader = cameras.includes('color') ? 'color' : cameras.includes('depth') ? 'depth' : 'infrared';
      let lastNumber: RawImage['number'] | undefined;
      const collect = (): void => {
        const images = pipeline.next(cameras);
        if (!images || cameras.some((camera) => !images[camera]) || images[leader]?.number === lastNumber) return;
        lastNumber = images[leader]?.number;
        const time = clock.now();
        frames.offer(() => convert(images, time, wanted, model));
      };
      stopPump = pump(collect, (error) => frames.stop(error));
    },
    read: () => frames.read(),
    holdExposure: async (seconds) => exposure.hold(seconds),
    async close() {
      stopPump();
      frames.stop();
      exposure.release();
      pipeline.stop();
    },
  };
}

import { registeredToDepth } from '../../../../shared/devices/color-mapping.js';
import { type Image, toLuma } from '../../../../shared/devices/image.js';
import {
  checkStreams,
  type DriverOptions,
  type Sensor,
  type SensorFrame,
  type SensorInfo,
  type Stream,
} from '../../../../shared/devices/sensor.js';
import { IDENTITY } from '../../../../shared/math/rigid.js';
import { length, normalize, type Vec3 } from '../../../../shared/math/vec3.js';
import { pump } from '../native-library.js';
import { NewestFrame } from '../newest-frame.js';
import { FreenectDevice, type VideoKind } from './freenect.js';
import {
  ColorRegistration,
  depthLensOf,
  HEIGHT,
  infraredOnDepthGrid,
  millimetreTable,
  TYPICAL_ZERO_PLANE,
  toMillimetres,
  WIDTH,
  type ZeroPlane,
} from './registration.js';

const COMMON = { product: 'Kinect v1', latency: 0.07 };
/** Asking takes a round trip over USB, during which no frames are collected. */
const SECONDS_BETWEEN_TILTS = 0.5;
const MAX_G_ERROR = 0.2;

function calibratedInfo(zeroPlane: ZeroPlane): SensorInfo {
  return {
    ...COMMON,
    model: registeredToDepth(depthLensOf(zeroPlane)),
    streams: ['depth', 'color', 'luma', 'infrared'],
    exclusive: [
      ['color', 'infrared'],
      ['luma', 'infrared'],
    ],
  };
}

/** A fakenect recording has no calibration, and aborts when it is asked for infrared. */
function recordingInfo(): SensorInfo {
  const depthLens = depthLensOf(TYPICAL_ZERO_PLANE);
  const lens = { ...depthLens, fx: 525, fy: 525 };
  return {
    ...COMMON,
    model: { depthLens, color: { lens, colorFromDepth: { ...IDENTITY, translation: [-0.025, 0, 0] } } },
    streams: ['depth', 'color', 'luma'],
    exclusive: [],
    advice: 'This libfreenect gives no calibration, as under fakenect, so typical lenses are assumed.',
  };
}

/** At rest an accelerometer reads up, and its axes are ours after half a turn about z. */
function gravityOf([x, y, z]: Vec3): Vec3 | undefined {
  return Math.abs(length([x, y, z]) - 1) < MAX_G_ERROR ? normalize([x, y, -z]) : undefined;
}

/** The argument is the camera's serial number, where a computer has several. */
export default function openKinectV1({ clock, argument: serial }: DriverOptions): Sensor {
  const device = new FreenectDevice(serial);
  const calibration = device.readCalibration();
  const info = calibration ? calibratedInfo(calibration.zeroPlane) : recordingInfo();
  const millimetres = millimetreTable(calibration?.zeroPlane ?? TYPICAL_ZERO_PLANE);
  const registration = calibration && new ColorRegistration(calibration.tables);
  const frames = new NewestFrame();
  let streams: Stream[] = [];
  let videoKind: VideoKind | null = null;
  let newest: { disparities?: Uint16Array; video?: ArrayBuffer } = {};
  let tilt: { time: number; gravity?: Vec3 } = { time: Number.NEGATIVE_INFINITY };

  const convert = (time: number, disparities: Uint16Array, video?: ArrayBuffer): SensorFrame => {
    const depthMm = toMillimetres(disparities, millimetres);
    const frame: SensorFrame = { time, gravity: tilt.gravity };
    if (streams.includes('depth')) frame.depthMm = depthMm;
    if (video && videoKind === 'infrared') frame.infrared = infraredOnDepthGrid(new Uint16Array(video));
    if (video && videoKind === 'color') {
      const data = new Uint8Array(video);
      const picture: Image = registration?.apply(data, depthMm) ?? { width: WIDTH, height: HEIGHT, channels: 3, data };
      if (streams.includes('color')) frame.color = picture;
      if (streams.includes('luma')) frame.luma = toLuma(picture);
    }
    return frame;
  };
  // The two cameras do not tick together. A frame's time is its colour's when it has any, since stripes are timed by it.
  const arrive = (part: typeof newest): void => {
    newest = { ...newest, ...part };
    const { disparities, video } = newest;
    if (!disparities || (videoKind && !video) || (videoKind === 'color') !== 'video' in part) return;
    const time = clock.now();
    frames.offer(() => convert(time, disparities, video));
  };
  device.listen(
    (disparities) => arrive({ disparities }),
    (video) => arrive({ video }),
  );
  let stopPump = (): void => {};
  const collect = (): void => {
    device.processEvents();
    if (newest.disparities && clock.now() > tilt.time + SECONDS_BETWEEN_TILTS)
      tilt = { time: clock.now(), gravity: gravityOf(device.readAccelerometer()) };
  };

  return {
    info,
    async start(wanted) {
      checkStreams(info, wanted);
      stopPump();
      const pictures = wanted.includes('color') || wanted.includes('luma') ? 'color' : null;
      videoKind = wanted.includes('infrared') ? 'infrared' : pictures;
      device.switchVideo(videoKind);
      [streams, newest] = [wanted, {}];
      frames.start();
      stopPump = pump(collect, (error) => frames.stop(error));
    },
    read: () => frames.read(),
    async close() {
      stopPump();
      frames.stop();
      device.close();
    },
  };
}

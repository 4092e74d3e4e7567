import { MessageChannel, Worker } from 'node:worker_threads';
import { transfer, wrap } from 'comlink';
import { registeredToDepth } from '../../../../shared/devices/color-mapping.js';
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
import { IDENTITY } from '../../../../shared/math/rigid.js';
import type { Vec3 } from '../../../../shared/math/vec3.js';
import { threadEndpoint } from '../../../../shared/protocol/thread-endpoint.js';
import { gravityFrom } from '../accelerometer.js';
import { ExposureHold } from '../exposure-hold.js';
import { NewestFrame } from '../newest-frame.js';
import { machineSeconds } from '../process-messages.js';
import type { VideoKind } from './freenect.js';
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
import type { UsbEvent, UsbWork } from './usb-thread.js';

const COMMON = { product: 'Kinect v1', latency: 0.07 };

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

/** The argument is the camera's serial number, where a computer has several. */
export default async function openKinectV1({ clock, argument: serial }: DriverOptions): Promise<Sensor> {
  const usb = wrap<UsbWork>(threadEndpoint(new Worker(new URL('usb-thread.js', import.meta.url))));
  const { port1: events, port2 } = new MessageChannel();
  const calibration = await usb.open(serial, transfer(port2, [port2 as never]));
  const info = calibration ? calibratedInfo(calibration.zeroPlane) : recordingInfo();
  const millimetres = millimetreTable(calibration?.zeroPlane ?? TYPICAL_ZERO_PLANE);
  const registration = calibration && new ColorRegistration(calibration.tables);
  const frames = new NewestFrame();
  let streams: Stream[] = [];
  let videoKind: VideoKind | null = null;
  let newest: { disparities?: Uint16Array; video?: ArrayBuffer } = {};
  let gravity: Vec3 | undefined;
  let failure: Error | undefined;
  const exposure = new ExposureHold(frames, (seconds) => {
    if (calibration) usb.setAutoExposure(seconds === null).catch((error: Error) => frames.stop(error));
    return false;
  });

  const convert = (time: number, disparities: Uint16Array, video?: ArrayBuffer): SensorFrame => {
    const depthMm = toMillimetres(disparities, millimetres);
    const frame: SensorFrame = { time, gravity };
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
  const arrive = ({ kind, pixels, time }: UsbEvent & { type: 'image' }): void => {
    if (kind === 'depth') newest.disparities = new Uint16Array(pixels);
    else if (kind === videoKind) newest.video = pixels;
    const { disparities, video } = newest;
    if (!disparities || (videoKind && !video) || kind !== (videoKind === 'color' ? 'color' : 'depth')) return;
    const arrivedAt = clock.now() - (machineSeconds() - time);
    frames.offer(() => convert(arrivedAt, disparities, video));
  };
  events.on('message', (event: UsbEvent) => {
    if (event.type === 'image') arrive(event);
    // The accelerometer's axes are ours after half a turn about z.
    else if (event.type === 'acceleration') gravity = gravityFrom([-event.inG[0], -event.inG[1], event.inG[2]]);
    else {
      failure = new Error(event.message);
      frames.stop(failure);
    }
  });

  return {
    info,
    async start(wanted) {
      checkStreams(info, wanted);
      const kind = wanted.includes('infrared') ? 'infrared' : wantsPictures(wanted) ? 'color' : null;
      await usb.switchVideo(kind);
      if (failure) throw failure;
      exposure.startStreams(kind === 'color', videoKind !== 'color');
      [streams, videoKind, newest] = [wanted, kind, {}];
    },
    read: () => frames.read(),
    holdExposure: async (seconds) => exposure.hold(seconds),
    async close() {
      frames.stop();
      exposure.release();
      await usb.close();
    },
  };
}

import { existsSync } from 'node:fs';
import type { SensorModel } from '../../../../shared/devices/sensor.js';
import { InputError, messageOf } from '../../../../shared/errors.js';
import { copyFrom, type Pointer } from '../native-library.js';
import { modelOf } from './lenses.js';
import {
  CAMERA_INFO,
  describeStream,
  type Extrinsics,
  FORMAT,
  type Intrinsics,
  loadRealSense,
  OPTION,
  STREAM,
} from './library.js';

export type CameraName = keyof typeof STREAM;

export interface RawImage {
  number: number | bigint;
  bytes: ArrayBuffer;
  /** Metres per step of depth. */
  units: number;
}

/** 0 takes any size or rate, and -1 any index. */
type Mode = [index: number, width: number, height: number, format: number, fps: number];

const ANY_INDEX = -1;
/** On the stereo models depth is seen from the left imager, which has this index. */
const LEFT_IMAGER = 1;
const WAIT_MS = 4;
/** The D405 has no such camera: its colour comes from the imagers that measure depth, whose exposure is left alone. */
const COLOR_CAMERA = { name: 'RGB Camera', exposureSteps: 10_000 };
/** The best first. A recording, or a camera on USB 2, gives whatever it has. */
const SIZES = {
  depth: [
    [848, 480, 30],
    [640, 480, 30],
    [0, 0, 0],
  ],
  color: [
    [1280, 720, 30],
    [640, 480, 30],
    [0, 0, 0],
  ],
};

/** One camera or recording through librealsense's pipeline. A process opens one. */
export class Pipeline {
  readonly product: string;
  readonly model: SensorModel;
  readonly modes: Partial<Record<CameraName, Mode>> = {};
  running: CameraName[] = [];
  private readonly api = loadRealSense();
  private readonly pipeline: Pointer;
  private readonly isFile: boolean;
  /** Of the pipeline while it runs. */
  private profile: Pointer | null = null;

  /** `source` is a serial number, a `.bag` or `.db3` file, or empty for the first camera. */
  constructor(private source: string) {
    const { api } = this;
    this.isFile = /[./\\]/.test(source);
    if (this.isFile && !existsSync(source)) throw new InputError(`There is no recording at ${source}.`);
    const context = api.createContext(api.version());
    if (!this.isFile && api.countDevices(api.queryDevices(context)) === 0)
      throw new Error('No RealSense camera is plugged in. Use a USB 3 port, and check this user’s access to USB.');
    this.pipeline = api.createPipeline(context);
    this.choose(
      'depth',
      SIZES.depth.map(([width, height, fps]) => [ANY_INDEX, width, height, FORMAT.z16, fps]),
    );
    if (!this.modes.depth) throw this.noDepth();
    this.choose(
      'color',
      SIZES.color.map(([width, height, fps]) => [ANY_INDEX, width, height, FORMAT.rgb8, fps]),
    );
    ({ product: this.product, model: this.model } = this.describe());
    const [, width, height, , fps] = this.modes.depth;
    this.choose(
      'infrared',
      [LEFT_IMAGER, 0].map((index) => [index, width, height, FORMAT.y8, fps]),
    );
  }

  start(cameras: CameraName[]): void {
    this.stop();
    this.profile = this.withConfig(cameras, (config) => this.api.start(this.pipeline, config));
    this.running = cameras;
  }

  stop(): void {
    const { profile } = this;
    [this.profile, this.running] = [null, []];
    if (!profile) return;
    this.api.deleteProfile(profile);
    this.api.stop(this.pipeline);
  }

  /** Of the colour camera; null lets it choose. False where it cannot be set, as in a recording. */
  setExposure(seconds: number | null): boolean {
    const { api, profile } = this;
    if (!profile) return false;
    const device = api.deviceOf(profile);
    const list = api.sensorsOf(device);
    const sensors: Pointer[] = Array.from({ length: api.countSensors(list) }, (_, i) => api.sensorAt(list, i));
    try {
      const camera = sensors.find((each) => api.sensorInfo(each, CAMERA_INFO.name) === COLOR_CAMERA.name);
      if (!camera) return false;
      api.setOption(camera, OPTION.autoExposure, Number(seconds === null));
      if (seconds !== null) api.setOption(camera, OPTION.exposure, Math.round(COLOR_CAMERA.exposureSteps * seconds));
      return true;
    } catch {
      return false;
    } finally {
      for (const sensor of sensors) api.deleteSensor(sensor);
      api.deleteSensors(list);
      api.deleteDevice(device);
    }
  }

  /** Waits a moment for the next set of images, and copies those of these cameras. */
  next(cameras: CameraName[]): Partial<Record<CameraName, RawImage>> | null {
    const { api } = this;
    const set: (Pointer | null)[] = [null];
    if (!api.waitForFrames(this.pipeline, set, WAIT_MS)) return null;
    const images: Partial<Record<CameraName, RawImage>> = {};
    for (let i = api.countFrames(set[0]) - 1; i >= 0; i--) {
      const frame = api.frameAt(set[0], i);
      const { kind } = describeStream(api, api.streamOf(frame));
      const camera = cameras.find((name) => STREAM[name] === kind);
      if (camera) {
        const bytes = copyFrom(api.frameData(frame), api.frameBytes(frame));
        images[camera] = {
          number: api.frameNumber(frame),
          bytes,
          units: camera === 'depth' ? api.depthUnits(frame) : 0,
        };
      }
      api.releaseFrame(frame);
    }
    api.releaseFrame(set[0]);
    return images;
  }

  /** Takes the first mode that runs together with depth. */
  private choose(camera: CameraName, candidates: Mode[]): void {
    const cameras = [...new Set<CameraName>(['depth', camera])];
    for (const mode of candidates) {
      this.modes[camera] = mode;
      if (this.withConfig(cameras, (config) => this.api.canResolve(config, this.pipeline))) return;
    }
    delete this.modes[camera];
  }

  /** Also pins the camera and the modes that were left open, so that every later start gets these lenses. */
  private describe(): Pick<Pipeline, 'product' | 'model'> {
    const { api, modes } = this;
    const cameras: CameraName[] = modes.color ? ['depth', 'color'] : ['depth'];
    const profile = this.withConfig(cameras, (config) => api.resolve(config, this.pipeline));
    const [device, list] = [api.deviceOf(profile), api.streamsOf(profile)];
    const streams: Pointer[] = Array.from({ length: api.countStreams(list) }, (_, i) => api.streamAt(list, i));
    const [depth, color] = cameras.map((camera) => {
      const stream = streams.find((each) => describeStream(api, each).kind === STREAM[camera]) as Pointer;
      const { index, fps } = describeStream(api, stream);
      const intrinsics = {} as Intrinsics;
      api.intrinsics(stream, intrinsics);
      modes[camera] = [index, intrinsics.width, intrinsics.height, (modes[camera] as Mode)[3], fps];
      return { stream, intrinsics };
    });
    const colorFromDepth = {} as Extrinsics;
    if (color) api.extrinsics(depth.stream, color.stream, colorFromDepth);
    const product = api.hasInfo(device, CAMERA_INFO.name) ? api.deviceInfo(device, CAMERA_INFO.name) : 'RealSense';
    if (!this.isFile) this.source = api.deviceInfo(device, CAMERA_INFO.serial);
    api.deleteStreams(list);
    api.deleteDevice(device);
    api.deleteProfile(profile);
    return { product, model: modelOf(api, depth.intrinsics, color ? { ...color, colorFromDepth } : null) };
  }

  private noDepth(): Error {
    if (!this.isFile)
      return new Error(
        `No RealSense camera${this.source && ` with serial ${this.source}`} gives depth. Is it plugged in, and free?`,
      );
    try {
      this.withConfig([], (config) => this.api.resolve(config, this.pipeline));
      return new InputError(`${this.source} has no depth stream.`);
    } catch (error) {
      const hint = /\.db3$/i.test(this.source)
        ? ' A .db3 file needs a librealsense as new as the one that recorded it.'
        : '';
      return new InputError(`Cannot play ${this.source}.${hint} ${messageOf(error)}`);
    }
  }

  private withConfig<T>(cameras: CameraName[], use: (config: Pointer) => T): T {
    const { api, source } = this;
    const config = api.createConfig();
    try {
      if (this.isFile) api.enableFile(config, source, 1);
      else if (source) api.enableDevice(config, source);
      for (const camera of cameras) api.enableStream(config, STREAM[camera], ...(this.modes[camera] as Mode));
      return use(config);
    } finally {
      api.deleteConfig(config);
    }
  }
}

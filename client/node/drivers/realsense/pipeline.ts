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

/** One camera or `.bag` recording through librealsense's pipeline. A process opens one. */
export class Pipeline {
  readonly product: string;
  readonly model: SensorModel;
  readonly modes: Partial<Record<CameraName, Mode>> = {};
  private readonly api = loadRealSense();
  private readonly pipeline: Pointer;
  private readonly isFile: boolean;
  private isRunning = false;

  /** `source` is a serial number, a `.bag` file, or empty for the first camera. */
  constructor(private source: string) {
    const { api } = this;
    this.isFile = /\.bag$/i.test(source);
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
    this.withConfig(cameras, (config) => this.api.deleteProfile(this.api.start(this.pipeline, config)));
    this.isRunning = true;
  }

  stop(): void {
    if (this.isRunning) this.api.stop(this.pipeline);
    this.isRunning = false;
  }

  /** Waits a moment for the next set of images, and copies them. */
  next(): Partial<Record<CameraName, RawImage>> | null {
    const { api } = this;
    const set: (Pointer | null)[] = [null];
    if (!api.waitForFrames(this.pipeline, set, WAIT_MS)) return null;
    const images: Partial<Record<CameraName, RawImage>> = {};
    for (let i = api.countFrames(set[0]) - 1; i >= 0; i--) {
      const frame = api.frameAt(set[0], i);
      const { kind } = describeStream(api, api.streamOf(frame));
      const camera = (Object.keys(STREAM) as CameraName[]).find((name) => STREAM[name] === kind);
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
      return new InputError(`Cannot play ${this.source}. ${messageOf(error)}`);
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

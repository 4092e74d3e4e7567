import { add, scale, type Vec3 } from '../../../../shared/math/vec3.js';
import { copyFrom, type Pointer } from '../native-library.js';
import {
  BGRA32,
  type Calibration,
  COLOR_RESOLUTION,
  CONTROL_MODE,
  EXPOSURE_TIME,
  type K4a,
  loadK4a,
  NARROW_UNBINNED,
  SUCCEEDED,
  THIRTY_FPS,
  TIMED_OUT,
} from './library.js';

export type CameraName = 'depth' | 'color' | 'infrared';
export type RawCapture = Partial<Record<CameraName, ArrayBuffer>>;

const WAIT_MS = 4;
const SERIAL_BYTES = 64;
/** The Azure Kinect's accelerometer gives 55 samples a frame, and its library queues half a second of them. */
const MOST_IMU_SAMPLES = 1000;

interface Claimed {
  device: Pointer;
  serial: string;
  calibration: Calibration;
}

/** Orbbec's wrapper opens a sensor that another process holds, and fails only once something is read from it. */
function claim(api: K4a, index: number, wantedSerial: string): Claimed | null {
  const opened: Pointer[] = [0n];
  if (api.open(index, opened) !== SUCCEEDED) return null;
  const [device] = opened;
  const text = Buffer.alloc(SERIAL_BYTES);
  api.serial(device, text, [SERIAL_BYTES]);
  const [serial] = text.toString('latin1').split('\0');
  const calibration = {} as Calibration;
  const isWanted = !wantedSerial || serial === wantedSerial;
  if (isWanted && api.calibration(device, NARROW_UNBINNED, COLOR_RESOLUTION.fullHd, calibration) === SUCCEEDED)
    return { device, serial, calibration };
  api.close(device);
  return null;
}

function claimFirst(api: K4a, serial: string): Claimed {
  const count = api.countDevices();
  if (count === 0) {
    throw new Error(
      'No Femto or Azure Kinect is plugged in. It needs USB 3, its power supply and its own maker’s library, since Microsoft’s finds no Femto and Orbbec’s no Kinect.',
    );
  }
  for (let index = 0; index < count; index++) {
    const claimed = claim(api, index, serial);
    if (claimed) return claimed;
  }
  throw new Error(
    `No Femto or Azure Kinect${serial && ` with serial ${serial}`} opened, of ${count} plugged in. Close other programs that use it, and check this user’s access to USB.`,
  );
}

/** One sensor through the k4a library. A process opens one. */
export class K4aDevice {
  readonly product: string;
  readonly calibration: Calibration;
  /** What runs now. Depth and infrared come from one camera, and always do. */
  running: 'nothing' | 'depth' | 'depth and color' = 'nothing';
  private readonly api = loadK4a();
  private readonly device: Pointer;
  private hasImu = false;

  /** `serial` is empty for the first sensor that is free. */
  constructor(serial: string) {
    const claimed = claimFirst(this.api, serial);
    ({ device: this.device, calibration: this.calibration } = claimed);
    // The library does not name the make, but only Microsoft's serial numbers are all digits.
    this.product = /^\d+$/.test(claimed.serial) ? 'Azure Kinect' : 'Orbbec Femto';
  }

  start(withColor: boolean): void {
    const { api, device } = this;
    this.stop();
    const started = api.startCameras(device, {
      colorFormat: BGRA32,
      colorResolution: withColor ? COLOR_RESOLUTION.fullHd : COLOR_RESOLUTION.off,
      depthMode: NARROW_UNBINNED,
      fps: THIRTY_FPS,
      // Microsoft's library refuses this while a camera is off.
      onlyWholeCaptures: withColor,
      depthDelayMicroseconds: 0,
      wiredSyncMode: 0,
      subordinateDelayMicroseconds: 0,
      isIndicatorOff: false,
    });
    if (started !== SUCCEEDED) {
      throw new Error(
        `The ${this.product} would not start its cameras. It needs USB 3, the depth engine beside the k4a library, and a desktop with OpenGL 4.4 or Direct3D 11.`,
      );
    }
    this.running = withColor ? 'depth and color' : 'depth';
    this.hasImu = api.startImu(device) === SUCCEEDED;
  }

  /** Null lets the camera choose. The sensor remembers this until its power is cut. */
  setExposure(seconds: number | null): boolean {
    const mode = seconds === null ? CONTROL_MODE.auto : CONTROL_MODE.manual;
    return this.api.setColorControl(this.device, EXPOSURE_TIME, mode, Math.round(1e6 * (seconds ?? 0))) === SUCCEEDED;
  }

  /** Waits a moment for a capture, and copies these images of it. The library queues captures, and only the newest is taken. */
  next(cameras: CameraName[]): RawCapture | null {
    const { api } = this;
    let capture = this.take(WAIT_MS);
    if (!capture) return null;
    for (let newer = this.take(0); newer; newer = this.take(0)) {
      api.releaseCapture(capture);
      capture = newer;
    }
    const images: RawCapture = {};
    for (const camera of cameras) {
      const image: Pointer | null = api[camera](capture);
      if (!image) continue;
      images[camera] = copyFrom(api.imageData(image), Number(api.imageBytes(image)));
      api.releaseImage(image);
    }
    api.releaseCapture(capture);
    return images;
  }

  /** The mean since the last call, in metres per second squared on the accelerometer's own axes. Null without any sample. */
  readAcceleration(): Vec3 | null {
    const sample = { acceleration: [0, 0, 0] as Vec3 };
    let total: Vec3 = [0, 0, 0];
    let count = 0;
    for (; this.hasImu && count < MOST_IMU_SAMPLES && this.api.imuSample(this.device, sample, 0) === SUCCEEDED; count++)
      total = add(total, sample.acceleration);
    return count > 0 ? scale(total, 1 / count) : null;
  }

  close(): void {
    this.stop();
    this.api.close(this.device);
  }

  private stop(): void {
    if (this.hasImu) this.api.stopImu(this.device);
    if (this.running !== 'nothing') this.api.stopCameras(this.device);
    this.hasImu = false;
    this.running = 'nothing';
  }

  private take(waitMs: number): Pointer | null {
    const capture: Pointer[] = [0n];
    const result = this.api.capture(this.device, capture, waitMs);
    if (result === TIMED_OUT) return null;
    if (result !== SUCCEEDED) throw new Error(`The ${this.product} was disconnected. Check its cable and power.`);
    return capture[0];
  }
}

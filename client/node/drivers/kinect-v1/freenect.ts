import type { Vec3 } from '../../../../shared/math/vec3.js';
import {
  bindAll,
  copyFrom,
  FREENECT,
  loadKoffi,
  loadLibrary,
  type NativeFunction,
  type Pointer,
} from '../native-library.js';
import { type ColorTables, HEIGHT, MAX_DEPTH_MM, PIXELS, WIDTH, type ZeroPlane } from './registration.js';

const SUBDEVICES = { motor: 1, camera: 2 };
const RESOLUTION_MEDIUM = 1;
const DEPTH_11BIT = 0;
const VIDEO = { color: { format: 0, bytes: 3 * PIXELS }, infrared: { format: 3, bytes: 2 * WIDTH * 488 } };
const COUNTS_PER_G = 819;
const AUTO_EXPOSURE = 1 << 14;
/** libusb's result when a signal cut a wait short. The library's own wrapper carries on after it too. */
const INTERRUPTED = -10;
const EVENT_WAIT = { seconds: 0, microseconds: 4000 };

export type VideoKind = keyof typeof VIDEO;

const PROTOTYPES = {
  init: 'int freenect_init(_Out_ void **context, void *usb)',
  shutdown: 'int freenect_shutdown(void *context)',
  selectSubdevices: 'void freenect_select_subdevices(void *context, int subdevices)',
  countDevices: 'int freenect_num_devices(void *context)',
  openFirst: 'int freenect_open_device(void *context, _Out_ void **device, int index)',
  openBySerial: 'int freenect_open_device_by_camera_serial(void *context, _Out_ void **device, const char *serial)',
  closeDevice: 'int freenect_close_device(void *device)',
  processEvents: 'int freenect_process_events_timeout(void *context, Timeval *timeout)',
  findDepthMode: 'FrameMode freenect_find_depth_mode(int resolution, int format)',
  findVideoMode: 'FrameMode freenect_find_video_mode(int resolution, int format)',
  setDepthMode: 'int freenect_set_depth_mode(void *device, FrameMode mode)',
  setVideoMode: 'int freenect_set_video_mode(void *device, FrameMode mode)',
  setDepthCallback: 'void freenect_set_depth_callback(void *device, FrameCallback *callback)',
  setVideoCallback: 'void freenect_set_video_callback(void *device, FrameCallback *callback)',
  startDepth: 'int freenect_start_depth(void *device)',
  startVideo: 'int freenect_start_video(void *device)',
  stopDepth: 'int freenect_stop_depth(void *device)',
  stopVideo: 'int freenect_stop_video(void *device)',
  updateTilt: 'int freenect_update_tilt_state(void *device)',
  getTilt: 'void *freenect_get_tilt_state(void *device)',
};

/** fakenect lacks these. */
const SET_FLAG = 'int freenect_set_flag(void *device, int flag, int value)';
const REGISTRATION_PROTOTYPES = {
  copy: 'Registration freenect_copy_registration(void *device)',
  destroy: 'int freenect_destroy_registration(Registration *registration)',
};

function declareTypes(): void {
  const koffi = loadKoffi();
  koffi.proto('void FrameCallback(void *device, void *pixels, uint32_t timestamp)');
  koffi.struct('Timeval', { seconds: 'long', microseconds: 'long' });
  // A mode is only passed from one function to another, so its 24 bytes need no names.
  koffi.struct('FrameMode', { words: koffi.array('int32_t', 6) });
  koffi.struct('Registration', {
    polynomial: koffi.array('int32_t', 29),
    padding: koffi.struct('Padding', { startLines: 'uint16_t', endLines: 'uint16_t', croppingLines: 'uint16_t' }),
    zeroPlane: koffi.struct('ZeroPlane', {
      baseline: 'float',
      toColor: 'float',
      distance: 'float',
      pixelSize: 'float',
    }),
    shift: 'double',
    millimetres: 'void *',
    parallax: 'void *',
    places: 'void *',
  });
}

/** One Kinect through libfreenect's callback API. A process opens one. */
export class FreenectDevice {
  private readonly library = loadLibrary(FREENECT);
  private readonly api: Record<keyof typeof PROTOTYPES, NativeFunction>;
  private readonly context: Pointer;
  private readonly device: Pointer;
  private video: VideoKind | null = null;

  constructor(serial: string) {
    declareTypes();
    this.api = bindAll(PROTOTYPES, (prototype) => this.library.func(prototype));
    const context: Pointer[] = [0n];
    if (this.api.init(context, null) < 0) throw new Error('libfreenect cannot reach this computer’s USB.');
    [this.context] = context;
    this.device = this.open(serial);
  }

  /** The factory's calibration, or null under fakenect. */
  readCalibration(): { zeroPlane: ZeroPlane; tables: ColorTables } | null {
    let api: Record<keyof typeof REGISTRATION_PROTOTYPES, NativeFunction>;
    try {
      api = bindAll(REGISTRATION_PROTOTYPES, (prototype) => this.library.func(prototype));
    } catch {
      return null;
    }
    const registration = api.copy(this.device);
    const tables = {
      places: new Int32Array(copyFrom(registration.places, 8 * PIXELS)),
      parallax: new Int32Array(copyFrom(registration.parallax, 4 * MAX_DEPTH_MM)),
      // By the height and not the width, as in the library's own registration.
      padding: HEIGHT * registration.padding.startLines,
    };
    api.destroy(registration);
    return { zeroPlane: { ...registration.zeroPlane, shift: registration.shift }, tables };
  }

  /** `onImage` is called during `processEvents`, with copies. Depth runs from now until the device is closed. */
  listen(onImage: (kind: 'depth' | VideoKind, pixels: ArrayBuffer) => void): void {
    const { api, device } = this;
    const callback = (handle: (pixels: Pointer) => void): Pointer =>
      loadKoffi().register((_: Pointer, pixels: Pointer) => handle(pixels), 'FrameCallback *');
    api.setDepthCallback(
      device,
      callback((pixels) => onImage('depth', copyFrom(pixels, 2 * PIXELS))),
    );
    api.setVideoCallback(
      device,
      callback((pixels) => this.video && onImage(this.video, copyFrom(pixels, VIDEO[this.video].bytes))),
    );
    if (api.setDepthMode(device, api.findDepthMode(RESOLUTION_MEDIUM, DEPTH_11BIT)) < 0 || api.startDepth(device) < 0)
      throw new Error('The Kinect v1 would not start its depth. Give it a USB controller of its own.');
  }

  switchVideo(kind: VideoKind | null): void {
    const { api, device, video } = this;
    if (kind === video) return;
    this.video = null;
    if (video) api.stopVideo(device);
    if (!kind) return;
    const mode = api.findVideoMode(RESOLUTION_MEDIUM, VIDEO[kind].format);
    if (api.setVideoMode(device, mode) < 0 || api.startVideo(device) < 0)
      throw new Error(`The Kinect v1 would not start its ${kind}. Give it a USB controller of its own.`);
    this.video = kind;
  }

  /** Switched off, the colour camera keeps the exposure that it has. */
  setAutoExposure(isOn: boolean): void {
    this.library.func(SET_FLAG)(this.device, AUTO_EXPOSURE, Number(isOn));
  }

  processEvents(): void {
    const result = this.api.processEvents(this.context, EVENT_WAIT);
    if (result < 0 && result !== INTERRUPTED)
      throw new Error('The Kinect v1 was disconnected. Check its cable and power.');
  }

  /** In units of g, on the axes x left, y up and z forward. Zero where the motor, which holds it, is not open. */
  readAccelerometer(): Vec3 {
    if (this.api.updateTilt(this.device) < 0) return [0, 0, 0];
    const [x, y, z] = new Int16Array(copyFrom(this.api.getTilt(this.device), 6));
    return [x / COUNTS_PER_G, y / COUNTS_PER_G, z / COUNTS_PER_G];
  }

  close(): void {
    this.switchVideo(null);
    this.api.stopDepth(this.device);
    this.api.closeDevice(this.device);
    this.api.shutdown(this.context);
  }

  /** Later models give their motor only after a firmware upload, so the camera alone will do. */
  private open(serial: string): Pointer {
    const { api, context } = this;
    if (api.countDevices(context) < 1)
      throw new Error('No Kinect v1 is plugged in. It needs its power supply as well as USB.');
    const device: Pointer[] = [0n];
    for (const subdevices of [SUBDEVICES.camera | SUBDEVICES.motor, SUBDEVICES.camera]) {
      api.selectSubdevices(context, subdevices);
      if ((serial ? api.openBySerial(context, device, serial) : api.openFirst(context, device, 0)) >= 0)
        return device[0];
    }
    throw new Error(
      `The Kinect v1${serial && ` with serial ${serial}`} did not open. Close other programs that use it, and check this user’s access to USB.`,
    );
  }
}

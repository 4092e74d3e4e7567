import { bindAll, K4A, loadKoffi, loadLibrary, type NativeFunction } from '../native-library.js';

/** The members of the library's enumerations that are used. */
export const SUCCEEDED = 0;
export const TIMED_OUT = 2;
export const BGRA32 = 3;
export const COLOR_RESOLUTION = { off: 0, fullHd: 2 };
export const NARROW_UNBINNED = 2;
export const THIRTY_FPS = 2;
export const EXPOSURE_TIME = 0;
export const CONTROL_MODE = { auto: 0, manual: 1 };
export const PART = { depth: 0, color: 1, gyroscope: 2, accelerometer: 3 };
export const BROWN_CONRADY = 4;

export interface Extrinsics {
  /** Row by row. */
  rotation: Float32Array;
  translationMm: Float32Array;
}

export interface CameraCalibration {
  model: number;
  /** cx, cy, fx, fy, k1 to k6, a centre of distortion that is always zero, p2, p1 and a radius. */
  parameters: Float32Array;
  width: number;
  height: number;
}

export interface Calibration {
  depth: CameraCalibration;
  color: CameraCalibration;
  /** A table of four by four, whose row is the source's `PART` and whose column is the target's. */
  extrinsics: Extrinsics[];
}

const PROTOTYPES = {
  countDevices: 'uint32_t k4a_device_get_installed_count()',
  open: 'int k4a_device_open(uint32_t index, _Out_ void **device)',
  close: 'void k4a_device_close(void *device)',
  serial: 'int k4a_device_get_serialnum(void *device, _Out_ uint8_t *text, _Inout_ size_t *size)',
  calibration:
    'int k4a_device_get_calibration(void *device, int depthMode, int colorResolution, _Out_ K4aCalibration *calibration)',
  startCameras: 'int k4a_device_start_cameras(void *device, const K4aConfiguration *configuration)',
  stopCameras: 'void k4a_device_stop_cameras(void *device)',
  startImu: 'int k4a_device_start_imu(void *device)',
  stopImu: 'void k4a_device_stop_imu(void *device)',
  imuSample: 'int k4a_device_get_imu_sample(void *device, _Out_ K4aImuSample *sample, int32_t ms)',
  setColorControl: 'int k4a_device_set_color_control(void *device, int command, int mode, int32_t value)',
  capture: 'int k4a_device_get_capture(void *device, _Out_ void **capture, int32_t ms)',
  releaseCapture: 'void k4a_capture_release(void *capture)',
  depth: 'void *k4a_capture_get_depth_image(void *capture)',
  color: 'void *k4a_capture_get_color_image(void *capture)',
  infrared: 'void *k4a_capture_get_ir_image(void *capture)',
  imageData: 'void *k4a_image_get_buffer(void *image)',
  imageBytes: 'size_t k4a_image_get_size(void *image)',
  releaseImage: 'void k4a_image_release(void *image)',
};

/** The C functions that Microsoft's library and Orbbec's wrapper share, as of version 1.4. */
export type K4a = Record<keyof typeof PROTOTYPES, NativeFunction>;

export function loadK4a(): K4a {
  const library = loadLibrary(K4A);
  const koffi = loadKoffi();
  const floats = (count: number): unknown => koffi.array('float', count);
  const extrinsics = koffi.struct('K4aExtrinsics', { rotation: floats(9), translationMm: floats(3) });
  const camera = koffi.struct('K4aCamera', {
    extrinsics,
    model: 'int',
    parameterCount: 'unsigned int',
    parameters: floats(15),
    width: 'int',
    height: 'int',
    metricRadius: 'float',
  });
  koffi.struct('K4aCalibration', {
    depth: camera,
    color: camera,
    extrinsics: koffi.array('K4aExtrinsics', 16),
    depthMode: 'int',
    colorResolution: 'int',
  });
  koffi.struct('K4aConfiguration', {
    colorFormat: 'int',
    colorResolution: 'int',
    depthMode: 'int',
    fps: 'int',
    onlyWholeCaptures: 'bool',
    depthDelayMicroseconds: 'int32_t',
    wiredSyncMode: 'int',
    subordinateDelayMicroseconds: 'uint32_t',
    isIndicatorOff: 'bool',
  });
  koffi.struct('K4aImuSample', {
    temperature: 'float',
    acceleration: floats(3),
    accelerationTime: 'uint64_t',
    spin: floats(3),
    spinTime: 'uint64_t',
  });
  return bindAll(PROTOTYPES, (prototype) => library.func(prototype));
}

import { bindAll, loadKoffi, loadLibrary, type NativeFunction, type Pointer, REALSENSE } from '../native-library.js';

export const STREAM = { depth: 1, color: 2, infrared: 3 };
export const FORMAT = { z16: 1, rgb8: 5, y8: 9 };
export const CAMERA_INFO = { name: 0, serial: 1 };

export const OPTION = { exposure: 3, autoExposure: 10 };

export interface Intrinsics {
  width: number;
  height: number;
  ppx: number;
  ppy: number;
  fx: number;
  fy: number;
  model: number;
  coefficients: Float32Array;
}

export interface Extrinsics {
  /** Column by column. */
  rotation: Float32Array;
  translation: Float32Array;
}

/** `ERROR` stands for the last parameter of most functions, by which they fail. */
const PROTOTYPES = {
  version: 'int rs2_get_api_version(ERROR)',
  createContext: 'void *rs2_create_context(int version, ERROR)',
  createPipeline: 'void *rs2_create_pipeline(void *context, ERROR)',
  createConfig: 'void *rs2_create_config(ERROR)',
  deleteConfig: 'void rs2_delete_config(void *config)',
  queryDevices: 'void *rs2_query_devices(void *context, ERROR)',
  countDevices: 'int rs2_get_device_count(void *devices, ERROR)',
  enableDevice: 'void rs2_config_enable_device(void *config, const char *serial, ERROR)',
  enableFile: 'void rs2_config_enable_device_from_file_repeat_option(void *config, const char *file, int loop, ERROR)',
  enableStream:
    'void rs2_config_enable_stream(void *config, int stream, int index, int width, int height, int format, int fps, ERROR)',
  canResolve: 'int rs2_config_can_resolve(void *config, void *pipeline, ERROR)',
  resolve: 'void *rs2_config_resolve(void *config, void *pipeline, ERROR)',
  start: 'void *rs2_pipeline_start_with_config(void *pipeline, void *config, ERROR)',
  stop: 'void rs2_pipeline_stop(void *pipeline, ERROR)',
  deleteProfile: 'void rs2_delete_pipeline_profile(void *profile)',
  deviceOf: 'void *rs2_pipeline_profile_get_device(void *profile, ERROR)',
  deleteDevice: 'void rs2_delete_device(void *device)',
  hasInfo: 'int rs2_supports_device_info(void *device, int info, ERROR)',
  deviceInfo: 'const char *rs2_get_device_info(void *device, int info, ERROR)',
  sensorsOf: 'void *rs2_query_sensors(void *device, ERROR)',
  deleteSensors: 'void rs2_delete_sensor_list(void *sensors)',
  countSensors: 'int rs2_get_sensors_count(void *sensors, ERROR)',
  sensorAt: 'void *rs2_create_sensor(void *sensors, int index, ERROR)',
  deleteSensor: 'void rs2_delete_sensor(void *sensor)',
  sensorInfo: 'const char *rs2_get_sensor_info(void *sensor, int info, ERROR)',
  setOption: 'void rs2_set_option(void *sensor, int option, float value, ERROR)',
  streamsOf: 'void *rs2_pipeline_profile_get_streams(void *profile, ERROR)',
  deleteStreams: 'void rs2_delete_stream_profiles_list(void *streams)',
  countStreams: 'int rs2_get_stream_profiles_count(void *streams, ERROR)',
  streamAt: 'void *rs2_get_stream_profile(void *streams, int index, ERROR)',
  describeStream:
    'void rs2_get_stream_profile_data(void *stream, _Out_ int *kind, _Out_ int *format, _Out_ int *index, _Out_ int *id, _Out_ int *fps, ERROR)',
  intrinsics: 'void rs2_get_video_stream_intrinsics(void *stream, _Out_ Intrinsics *intrinsics, ERROR)',
  extrinsics: 'void rs2_get_extrinsics(void *from, void *to, _Out_ Extrinsics *extrinsics, ERROR)',
  project: 'void rs2_project_point_to_pixel(_Out_ float *pixel, Intrinsics *intrinsics, float *point)',
  waitForFrames: 'int rs2_pipeline_try_wait_for_frames(void *pipeline, _Out_ void **frames, unsigned int ms, ERROR)',
  countFrames: 'int rs2_embedded_frames_count(void *frames, ERROR)',
  frameAt: 'void *rs2_extract_frame(void *frames, int index, ERROR)',
  releaseFrame: 'void rs2_release_frame(void *frame)',
  streamOf: 'void *rs2_get_frame_stream_profile(void *frame, ERROR)',
  frameNumber: 'uint64_t rs2_get_frame_number(void *frame, ERROR)',
  frameBytes: 'int rs2_get_frame_data_size(void *frame, ERROR)',
  frameData: 'void *rs2_get_frame_data(void *frame, ERROR)',
  depthUnits: 'float rs2_depth_frame_get_units(void *frame, ERROR)',
};

/** librealsense's C functions, which throw instead of taking an error parameter. */
export type RealSense = Record<keyof typeof PROTOTYPES, NativeFunction>;

export function loadRealSense(): RealSense {
  const library = loadLibrary(REALSENSE);
  const koffi = loadKoffi();
  koffi.struct('Intrinsics', {
    width: 'int',
    height: 'int',
    ppx: 'float',
    ppy: 'float',
    fx: 'float',
    fy: 'float',
    model: 'int',
    coefficients: koffi.array('float', 5),
  });
  koffi.struct('Extrinsics', { rotation: koffi.array('float', 9), translation: koffi.array('float', 3) });
  const errorMessage = library.func('const char *rs2_get_error_message(void *error)');
  const freeError = library.func('void rs2_free_error(void *error)');
  return bindAll(PROTOTYPES, (prototype) => {
    const call = library.func(prototype.replace('ERROR', '_Inout_ void **error'));
    if (!prototype.includes('ERROR')) return call;
    return (...values) => {
      const error: (Pointer | null)[] = [null];
      const result = call(...values, error);
      if (!error[0]) return result;
      const message = errorMessage(error[0]);
      freeError(error[0]);
      throw new Error(`librealsense says: ${message}`);
    };
  });
}

export function describeStream(api: RealSense, stream: Pointer): { kind: number; index: number; fps: number } {
  const [kind, format, index, id, fps] = [[0], [0], [0], [0], [0]];
  api.describeStream(stream, kind, format, index, id, fps);
  return { kind: kind[0], index: index[0], fps: fps[0] };
}

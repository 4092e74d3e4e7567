/* Stands in for libfreenect where fakenect cannot: calibration, registration and infrared. It is compiled against the
   real headers, so the driver's idea of each struct is put to the test. It plays the files in FREENECT_SCENE. */
#define _GNU_SOURCE
#include <libfreenect.h>
#include <libfreenect_registration.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static freenect_depth_cb on_depth;
static freenect_video_cb on_video;
static freenect_raw_tilt_state tilt;
static int subdevices, depth_runs, video_runs, video_format, turn;
static freenect_device *const DEVICE = (freenect_device *)&tilt;

static const char *in_scene(const char *name) {
  static char path[4096];
  snprintf(path, sizeof path, "%s/%s", getenv("FREENECT_SCENE"), name);
  return path;
}

static int has(const char *name) { return access(in_scene(name), F_OK) == 0; }

static void *load(const char *name, size_t bytes) {
  void *data = malloc(bytes);
  FILE *file = fopen(in_scene(name), "rb");
  if (!file || fread(data, bytes, 1, file) != 1) abort();
  fclose(file);
  return data;
}

static freenect_frame_mode mode_of(freenect_resolution resolution, int format) {
  freenect_frame_mode mode = {.resolution = resolution, .dummy = format, .is_valid = resolution == FREENECT_RESOLUTION_MEDIUM};
  return mode;
}

int freenect_init(freenect_context **context, freenect_usb_context *usb) {
  *context = (freenect_context *)&turn;
  return 0;
}

/* As with the later models, the motor does not open without its firmware. */
int freenect_open_device(freenect_context *context, freenect_device **device, int index) {
  if (has("no-motor") && (subdevices & FREENECT_DEVICE_MOTOR)) return -1;
  *device = DEVICE;
  return 0;
}

int freenect_open_device_by_camera_serial(freenect_context *context, freenect_device **device, const char *serial) {
  return strcmp(serial, "A00364") ? -1 : freenect_open_device(context, device, 0);
}

int freenect_set_video_mode(freenect_device *device, freenect_frame_mode mode) {
  if (video_runs || !mode.is_valid) return -1;
  video_format = mode.video_format;
  return video_format == FREENECT_VIDEO_RGB || video_format == FREENECT_VIDEO_IR_10BIT ? 0 : -1;
}

int freenect_set_depth_mode(freenect_device *device, const freenect_frame_mode mode) {
  return !depth_runs && mode.is_valid && mode.depth_format == FREENECT_DEPTH_11BIT ? 0 : -1;
}

/* The two cameras take turns, and a buffer is good only during its callback. Now and then a signal interrupts the wait.
   USB must not wait for the main thread, which converts frames. */
int freenect_process_events_timeout(freenect_context *context, struct timeval *timeout) {
  if (has("unplugged") || timeout->tv_sec != 0 || timeout->tv_usec <= 0 || gettid() == getpid()) return -1;
  usleep(timeout->tv_usec / 2);
  void *pixels = NULL;
  turn = (turn + 1) % 8;
  if (turn == 2) return -10;
  if (turn == 0 && depth_runs) on_depth(DEVICE, pixels = load("disparity", 2 * 640 * 480), 0);
  if (turn == 4 && video_runs)
    on_video(DEVICE, pixels = video_format == FREENECT_VIDEO_RGB ? load("rgb", 3 * 640 * 480) : load("infrared", 2 * 640 * 488), 0);
  free(pixels);
  return 0;
}

freenect_registration freenect_copy_registration(freenect_device *device) {
  float *factory = load("zero-plane", 4 * sizeof(float));
  freenect_registration registration = {
      .zero_plane_info = {.dcmos_emitter_dist = factory[0], .dcmos_rcmos_dist = 2.4, .reference_distance = factory[1], .reference_pixel_size = factory[2]},
      .const_shift = factory[3],
      .depth_to_rgb_shift = load("parallax", 4 * FREENECT_DEPTH_MM_MAX_VALUE),
      .registration_table = load("places", 8 * 640 * 480),
  };
  free(factory);
  return registration;
}

int freenect_destroy_registration(freenect_registration *registration) {
  free(registration->depth_to_rgb_shift);
  free(registration->registration_table);
  return 0;
}

int freenect_set_flag(freenect_device *device, freenect_flag flag, freenect_flag_value value) {
  if (flag != FREENECT_AUTO_EXPOSURE) abort();
  return value == FREENECT_ON ? unlink(in_scene("exposure-held")) : fclose(fopen(in_scene("exposure-held"), "w"));
}

int freenect_update_tilt_state(freenect_device *device) {
  if (subdevices & FREENECT_DEVICE_MOTOR) tilt.accelerometer_y = FREENECT_COUNTS_PER_G;
  return 0;
}

freenect_raw_tilt_state *freenect_get_tilt_state(freenect_device *device) { return &tilt; }
freenect_frame_mode freenect_find_depth_mode(freenect_resolution at, freenect_depth_format format) { return mode_of(at, format); }
freenect_frame_mode freenect_find_video_mode(freenect_resolution at, freenect_video_format format) { return mode_of(at, format); }
void freenect_select_subdevices(freenect_context *context, freenect_device_flags wanted) { subdevices = wanted; }
void freenect_set_depth_callback(freenect_device *device, freenect_depth_cb callback) { on_depth = callback; }
void freenect_set_video_callback(freenect_device *device, freenect_video_cb callback) { on_video = callback; }
int freenect_num_devices(freenect_context *context) { return !has("unplugged"); }
int freenect_start_depth(freenect_device *device) { return depth_runs++ ? -1 : 0; }
int freenect_start_video(freenect_device *device) { return video_runs++ ? -1 : 0; }
int freenect_stop_depth(freenect_device *device) { return depth_runs = 0; }
int freenect_stop_video(freenect_device *device) { return video_runs = 0; }
int freenect_close_device(freenect_device *device) { return 0; }
int freenect_shutdown(freenect_context *context) { return 0; }

/* Stands in for the k4a library of the Azure Kinect and the Orbbec Femto, which no package registry has. The types follow the
   published declarations of version 1.4, and it refuses what either maker's library refuses. It plays the files in
   K4A_SCENE, and notes there what it was asked to do. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { SUCCEEDED, FAILED, TIMEOUT };
enum { BGRA32 = 3, COLOR_OFF = 0, COLOR_1080P = 2, NFOV_UNBINNED = 2, FPS_30 = 2, BROWN_CONRADY = 4 };
enum { EXPOSURE_TIME_ABSOLUTE = 0, MODE_AUTO = 0, MODE_MANUAL = 1 };
enum { DEPTH, COLOR, GYRO, ACCEL, PARTS };

typedef struct { float rotation[9], translation[3]; } extrinsics_t;
typedef struct { int type; unsigned int parameter_count; float parameters[15]; } intrinsics_t;
typedef struct { extrinsics_t extrinsics; intrinsics_t intrinsics; int width, height; float metric_radius; } camera_t;
typedef struct { camera_t depth, color; extrinsics_t extrinsics[PARTS][PARTS]; int depth_mode, color_resolution; } calibration_t;
typedef struct { float temperature, acc[3]; uint64_t acc_usec; float gyro[3]; uint64_t gyro_usec; } imu_sample_t;
typedef struct {
  int color_format, color_resolution, depth_mode, camera_fps;
  bool synchronized_images_only;
  int32_t depth_delay_off_color_usec;
  int wired_sync_mode;
  uint32_t subordinate_delay_off_master_usec;
  bool disable_streaming_indicator;
} configuration_t;

typedef struct { uint8_t *data; size_t size; } image_t;
typedef struct { image_t depth, color, infrared; } capture_t;

/* The first is held by another process. As in Orbbec's wrapper, that shows only once something is read from it. */
static const char *const SERIALS[] = {"CL8K14100AB", "CL8K14100CD", "001514394512"};
/* A frame is due this often, which is quicker than a real sensor's so that tests do not wait. */
static const double PERIOD = 0.01;
static const int QUEUE = 15;

static configuration_t running;
static capture_t scene;
static double next_due;
static int imu_runs, imu_queued, handles;

static const char *in_scene(const char *name) {
  static char path[4096];
  snprintf(path, sizeof path, "%s/%s", getenv("K4A_SCENE"), name);
  return path;
}

static int has(const char *name) { return access(in_scene(name), F_OK) == 0; }

static image_t load(const char *name) {
  FILE *file = fopen(in_scene(name), "rb");
  if (!file || fseek(file, 0, SEEK_END)) abort();
  image_t image = {NULL, ftell(file)};
  rewind(file);
  if (fread(image.data = malloc(image.size), image.size, 1, file) != 1) abort();
  fclose(file);
  return image;
}

static void note(const char *what, int value) {
  FILE *file = fopen(in_scene("calls"), "a");
  fprintf(file, "%s %d\n", what, value);
  fclose(file);
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec / 1e9;
}

uint32_t k4a_device_get_installed_count(void) { return has("unplugged") ? 0 : 3; }

int k4a_device_open(uint32_t index, const char *const **device) {
  *device = SERIALS + index;
  return index < k4a_device_get_installed_count() ? SUCCEEDED : FAILED;
}

int k4a_device_get_serialnum(const char *const *device, char *serial, size_t *size) {
  if (*size <= strlen(*device)) return 2;
  *size = strlen(strcpy(serial, *device)) + 1;
  return SUCCEEDED;
}

/* The file has each camera's 15 parameters, and then the extrinsics from depth to colour and to the accelerometer. */
int k4a_device_get_calibration(const char *const *device, int depth_mode, int color_resolution, calibration_t *calibration) {
  if (device == SERIALS || depth_mode != NFOV_UNBINNED || color_resolution != COLOR_1080P) return FAILED;
  struct { float depth[15], color[15]; extrinsics_t to_color, to_accel; } *factory = (void *)load("factory").data;
  *calibration = (calibration_t){
      .depth = {.intrinsics = {has("prototype") ? 3 : BROWN_CONRADY, 14}, .width = 640, .height = 576},
      .color = {.extrinsics = factory->to_color, .intrinsics = {BROWN_CONRADY, 14}, .width = 1920, .height = 1080},
  };
  memcpy(calibration->depth.intrinsics.parameters, factory->depth, sizeof factory->depth);
  memcpy(calibration->color.intrinsics.parameters, factory->color, sizeof factory->color);
  calibration->extrinsics[DEPTH][COLOR] = factory->to_color;
  calibration->extrinsics[DEPTH][ACCEL] = factory->to_accel;
  for (int i = 0; i < 9; i++) calibration->extrinsics[ACCEL][DEPTH].rotation[i] = factory->to_accel.rotation[i % 3 * 3 + i / 3];
  return SUCCEEDED;
}

int k4a_device_start_cameras(void *device, const configuration_t *wanted) {
  const bool has_color = wanted->color_resolution != COLOR_OFF;
  if (running.depth_mode || imu_runs || has("no-depth-engine")) return FAILED;
  if (wanted->depth_mode != NFOV_UNBINNED || wanted->camera_fps != FPS_30) return FAILED;
  if (has_color ? wanted->color_resolution != COLOR_1080P || wanted->color_format != BGRA32 : wanted->synchronized_images_only) return FAILED;
  if (wanted->depth_delay_off_color_usec || wanted->wired_sync_mode || wanted->subordinate_delay_off_master_usec) return FAILED;
  running = *wanted;
  if (!scene.depth.data) scene = (capture_t){load("depth"), load("bgra"), load("infrared")};
  next_due = now();
  note("start with colour", has_color);
  return SUCCEEDED;
}

/* Captures that nobody took wait in a queue, oldest first. The last depth pixel of each says how many are behind it. */
int k4a_device_get_capture(void *device, capture_t **capture, int32_t timeout_ms) {
  if (!running.depth_mode || has("unplugged")) return FAILED;
  if (next_due > now()) usleep(1000 * timeout_ms);
  if (next_due > now()) return TIMEOUT;
  if (next_due < now() - QUEUE * PERIOD) next_due = now() - QUEUE * PERIOD;
  if (++handles > 2) abort();
  ((uint16_t *)scene.depth.data)[640 * 576 - 1] = (now() - next_due) / PERIOD;
  next_due += PERIOD;
  imu_queued = 16 * imu_runs;
  *capture = &scene;
  return SUCCEEDED;
}

int k4a_device_get_imu_sample(void *device, imu_sample_t *sample, int32_t timeout_ms) {
  static float *acceleration;
  if (!imu_runs) return FAILED;
  if (!imu_queued) return TIMEOUT;
  if (!acceleration) acceleration = (float *)load("acceleration").data;
  const float jitter = imu_queued-- % 2 ? 0.5 : -0.5;
  *sample = (imu_sample_t){30, {acceleration[0] + jitter, acceleration[1], acceleration[2]}, 1, {9, 9, 9}, 1};
  return SUCCEEDED;
}

/* The Femto takes 0.1 to 30 ms. */
int k4a_device_set_color_control(void *device, int command, int mode, int32_t value) {
  if (command != EXPOSURE_TIME_ABSOLUTE || (mode == MODE_MANUAL && (value < 100 || value > 30000))) return FAILED;
  note("exposure", mode == MODE_AUTO ? -1 : value);
  return SUCCEEDED;
}

int k4a_device_start_imu(void *device) {
  if (!running.depth_mode || imu_runs || has("no-imu")) return FAILED;
  imu_runs = 1;
  return SUCCEEDED;
}

static image_t *refer(image_t *image) {
  handles++;
  return image;
}

image_t *k4a_capture_get_depth_image(capture_t *capture) { return refer(&capture->depth); }
image_t *k4a_capture_get_ir_image(capture_t *capture) { return refer(&capture->infrared); }
image_t *k4a_capture_get_color_image(capture_t *capture) { return running.color_resolution ? refer(&capture->color) : NULL; }
uint8_t *k4a_image_get_buffer(image_t *image) { return image->data; }
size_t k4a_image_get_size(image_t *image) { return image->size; }
void k4a_image_release(image_t *image) { handles--; }
void k4a_capture_release(capture_t *capture) { handles--; }
void k4a_device_stop_imu(void *device) { imu_runs = 0; }
void k4a_device_stop_cameras(void *device) { running = (configuration_t){0}; }
void k4a_device_close(void *device) {}

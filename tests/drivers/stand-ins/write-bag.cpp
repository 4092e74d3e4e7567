/* Records a .bag with librealsense itself, from a software device that is shaped like a D455.
   Usage: write-bag DEPTH INFRARED RGB OUT, where the first three are files of raw pixels. */
#include <librealsense2/h/rs_internal.h>
#include <librealsense2/rs.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { WIDTH = 424, HEIGHT = 240, FRAMES = 20, STREAMS = 3 };
static const float DEPTH_UNITS = 0.00025f;
static rs2_error *error;

static void keep(void *pixels) {}

int main(int count, char **files) {
  const rs2_intrinsics depth_lens = {WIDTH, HEIGHT, 213.5f, 118.25f, 215, 214, RS2_DISTORTION_BROWN_CONRADY, {0}};
  const rs2_intrinsics color_lens = {
      WIDTH, HEIGHT, 209, 122, 211, 210.5f, RS2_DISTORTION_INVERSE_BROWN_CONRADY, {-0.056f, 0.067f, 0.0005f, 0.0007f, -0.021f}};
  const rs2_extrinsics color_from_depth = {{0.99995f, 0.01f, 0, -0.01f, 0.99995f, 0, 0, 0, 1}, {-0.059f, 0.001f, 0.002f}};
  const rs2_extrinsics same = {{1, 0, 0, 0, 1, 0, 0, 0, 1}, {0}};
  const rs2_video_stream streams[STREAMS] = {
      {RS2_STREAM_DEPTH, 0, 0, WIDTH, HEIGHT, 30, 2, RS2_FORMAT_Z16, depth_lens},
      {RS2_STREAM_INFRARED, 1, 1, WIDTH, HEIGHT, 30, 1, RS2_FORMAT_Y8, depth_lens},
      {RS2_STREAM_COLOR, 0, 2, WIDTH, HEIGHT, 30, 3, RS2_FORMAT_RGB8, color_lens},
  };

  rs2_device *device = rs2_create_software_device(&error);
  rs2_sensor *stereo = rs2_software_device_add_sensor(device, "Stereo Module", &error);
  rs2_sensor *rgb = rs2_software_device_add_sensor(device, "RGB Camera", &error);
  rs2_sensor *sensors[STREAMS] = {stereo, stereo, rgb};
  rs2_software_sensor_add_read_only_option(stereo, RS2_OPTION_DEPTH_UNITS, DEPTH_UNITS, &error);
  const rs2_stream_profile *profiles[STREAMS];
  void *pixels[STREAMS];
  for (int i = 0; i < STREAMS; i++) {
    profiles[i] = rs2_software_sensor_add_video_stream_ex(sensors[i], streams[i], 1, &error);
    FILE *file = fopen(files[i + 1], "rb");
    pixels[i] = malloc(WIDTH * HEIGHT * streams[i].bpp);
    if (!file || fread(pixels[i], WIDTH * HEIGHT * streams[i].bpp, 1, file) != 1) return 1;
  }
  rs2_register_extrinsics(profiles[0], profiles[1], same, &error);
  rs2_register_extrinsics(profiles[0], profiles[2], color_from_depth, &error);

  rs2_device *recorder = rs2_create_record_device(device, files[4], &error);
  rs2_frame_queue *queue = rs2_create_frame_queue(1, &error);
  rs2_open_multiple(stereo, profiles, 2, &error);
  rs2_open(rgb, profiles[2], &error);
  rs2_start_queue(stereo, queue, &error);
  rs2_start_queue(rgb, queue, &error);
  for (int number = 1; number <= FRAMES && !error; number++) {
    for (int i = 0; i < STREAMS; i++) {
      const int bytes = streams[i].bpp;
      const rs2_software_video_frame frame = {
          pixels[i], keep, WIDTH * bytes, bytes, number * 33.3, RS2_TIMESTAMP_DOMAIN_HARDWARE_CLOCK, number, profiles[i], DEPTH_UNITS};
      rs2_software_sensor_on_video_frame(sensors[i], frame, &error);
    }
    usleep(33300);
  }
  for (int i = 1; i < STREAMS; i++) {
    rs2_stop(sensors[i], &error);
    rs2_close(sensors[i], &error);
  }
  rs2_delete_device(recorder);
  if (error) fprintf(stderr, "%s\n", rs2_get_error_message(error));
  return error != NULL;
}

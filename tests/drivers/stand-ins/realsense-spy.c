/* Lies in front of librealsense, and notes in REALSENSE_CALLS when a pipeline starts and what options are set. A recording
   would refuse the options, so they go no further. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <librealsense2/rs.h>
#include <stdio.h>
#include <stdlib.h>

static void note(const char *what, float value) {
  FILE *file = fopen(getenv("REALSENSE_CALLS"), "a");
  fprintf(file, "%s %g\n", what, value);
  fclose(file);
}

rs2_pipeline_profile *rs2_pipeline_start_with_config(rs2_pipeline *pipeline, rs2_config *config, rs2_error **error) {
  static int starts;
  note("start", ++starts);
  return ((__typeof__(rs2_pipeline_start_with_config) *)dlsym(RTLD_NEXT, __func__))(pipeline, config, error);
}

void rs2_set_option(const rs2_options *options, rs2_option option, float value, rs2_error **error) {
  note(rs2_option_to_string(option), value);
}

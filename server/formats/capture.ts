import type { CapturedDevices } from '../../calibration/capture.js';
import type { Region } from '../../shared/devices/image.js';
import type { View } from '../../shared/rig/observations.js';
import type { Problem } from '../../shared/rig/report.js';

/** The images of one projector's stripes in one sensor, in the order of the patterns. */
export interface StripeFiles {
  sensor: string;
  projector: string;
  /** The part of the colour camera's image that the files hold. */
  region: Region;
  /** Whether the files show left and right swapped. */
  mirrored: boolean;
  paths: string[];
}

/** All that a calibration needs, with its images still on disk. */
export interface Capture extends CapturedDevices {
  sightings: StripeFiles[];
  /** Stripes whose photographs were not kept, and the file that holds them. */
  decoded?: { path: string; views: View[] };
  /** What went wrong while capturing. */
  problems: Problem[];
  /** The projectors that have more stripe images than their size calls for. */
  withLeftovers?: string[];
}

import type { ProjectorInfo } from '../shared/devices/projector.js';
import type { Scan } from '../shared/devices/scan.js';
import type { SensorModel } from '../shared/devices/sensor.js';

import type { ProjectorResponse } from '../shared/rig/rig.js';

export interface CapturedSensor {
  name: string;
  unit: string;
  model: SensorModel;
  scan: Scan;
}

export interface CapturedProjector extends ProjectorInfo {
  name: string;
  unit: string;
  response?: ProjectorResponse;
  /** The `light` of its reflection. */
  reflected?: Uint16Array;
}

/** The devices of one calibration run. The first sensor is the one that joined first. */
export interface CapturedDevices {
  sensors: CapturedSensor[];
  projectors: CapturedProjector[];
}

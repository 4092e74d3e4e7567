export type { Clock } from '../shared/devices/clock.js';
export type { Image } from '../shared/devices/image.js';
export type { SensedSkeleton, Sensor, SensorFrame, SensorInfo, SensorModel, Stream } from '../shared/devices/sensor.js';
export type { Lens } from '../shared/geometry/lens.js';

export { type ContractBreach, checkSensorContract } from '../client/node/drivers/contract.js';
export { NewestFrame } from '../client/node/drivers/newest-frame.js';
export { type Clock, systemClock } from '../shared/devices/clock.js';
export type { Image } from '../shared/devices/image.js';
export {
  checkStreams,
  type DriverOptions,
  type SensedSkeleton,
  type Sensor,
  type SensorDriver,
  type SensorFrame,
  type SensorInfo,
  type SensorModel,
  type Stream,
} from '../shared/devices/sensor.js';
export type { Lens } from '../shared/geometry/lens.js';

import type { SensorFrame, SensorInfo, Stream } from '../../../shared/devices/sensor.js';

export type DriverRequest =
  | { call: 'open'; module: string; argument: string }
  | { call: 'start'; streams: Stream[] }
  | { call: 'read' }
  | { call: 'holdExposure'; seconds: number | null };

export interface DriverReply {
  id: number;
  /** Only when it is new. */
  info?: SensorInfo;
  /** Its time is `machineSeconds`. */
  frame?: SensorFrame;
  isHeld?: boolean;
  error?: { name: string; message: string };
}

/** The same in every process of a computer, and never stepped when the time of day is set. */
export const machineSeconds = (): number => Number(process.hrtime.bigint()) / 1e9;

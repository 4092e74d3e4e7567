// libfreenect loses packets unless USB is drained about every 32 ms, so this thread does nothing else.
import { type MessagePort, parentPort } from 'node:worker_threads';
import { expose } from 'comlink';
import type { Vec3 } from '../../../../shared/math/vec3.js';
import { threadEndpoint } from '../../../../shared/protocol/thread-endpoint.js';
import { pump } from '../native-library.js';
import { machineSeconds } from '../process-messages.js';
import { FreenectDevice, type VideoKind } from './freenect.js';

/** What the thread tells as it happens. Times are `machineSeconds`. */
export type UsbEvent =
  | { type: 'image'; kind: 'depth' | VideoKind; pixels: ArrayBuffer; time: number }
  | { type: 'acceleration'; inG: Vec3 }
  | { type: 'failure'; message: string };

/** Asking takes a round trip over USB. */
const SECONDS_BETWEEN_TILTS = 0.5;

let device: FreenectDevice;
let stopPump = (): void => {};

const work = {
  /** Returns the factory's calibration. Depth runs from now on. */
  open(serial: string, events: MessagePort): ReturnType<FreenectDevice['readCalibration']> {
    const tell = (event: UsbEvent, moved: ArrayBuffer[] = []): void => events.postMessage(event, moved);
    device = new FreenectDevice(serial);
    const calibration = device.readCalibration();
    let nextTilt = Number.POSITIVE_INFINITY;
    device.listen((kind, pixels) => {
      const time = machineSeconds();
      // fakenect has no tilt to give before its first frame.
      if (nextTilt === Number.POSITIVE_INFINITY) nextTilt = time;
      tell({ type: 'image', kind, pixels, time }, [pixels]);
    });
    const drain = (): void => {
      device.processEvents();
      if (machineSeconds() < nextTilt) return;
      nextTilt = machineSeconds() + SECONDS_BETWEEN_TILTS;
      tell({ type: 'acceleration', inG: device.readAccelerometer() });
    };
    stopPump = pump(drain, ({ message }) => tell({ type: 'failure', message }));
    return calibration;
  },
  switchVideo: (kind: VideoKind | null): void => device.switchVideo(kind),
  setAutoExposure: (isOn: boolean): void => device.setAutoExposure(isOn),
  close(): void {
    stopPump();
    device.close();
  },
};

export type UsbWork = typeof work;

if (parentPort) expose(work, threadEndpoint(parentPort));

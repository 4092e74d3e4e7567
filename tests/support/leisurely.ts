import { systemClock as clock } from '../../shared/devices/clock.js';

const REST_SECONDS = 0.12;

/** Slows a sensor down while it watches for players, for tests that have none. Calibration gets every frame. */
export function leisurely(sensor) {
  let isWatching = false;
  return {
    info: sensor.info,
    close: () => sensor.close(),
    start(streams) {
      isWatching = streams.includes('infrared');
      return sensor.start(streams);
    },
    async read() {
      if (isWatching) await clock.sleep(REST_SECONDS);
      return sensor.read();
    },
  };
}

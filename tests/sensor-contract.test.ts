import { EventEmitter } from 'node:events';
import { describe, expect, test } from 'vitest';
import { openKinectV2 } from '../client/node/drivers/kinect-v2.js';
import { systemClock as clock } from '../shared/devices/clock.js';
import { SimulatedSensor } from '../simulator/devices/simulated-sensor.js';
import { install } from '../simulator/installation.js';
import { World } from '../simulator/world/world.js';

/** Stands in for the kinect2 package. Its first depth pixel, which is the mirrored image's, is the only one at 1234 mm. */
class Kinect2StandIn extends EventEmitter {
  open = () => true;
  closeMultiSourceReader = async () => clearInterval(this.timer);

  openMultiSourceReader({ frameTypes }) {
    const image = (type, name, bytesPerPixel, first) =>
      frameTypes & type ? { [name]: { buffer: Buffer.concat([Buffer.from(first)], 512 * 424 * bytesPerPixel) } } : {};
    this.timer = setInterval(() => {
      this.emit('multiSourceFrame', {
        ...image(0x400, 'rawDepth', 2, [210, 4]),
        ...image(0x800, 'depthColor', 4, [9, 8, 7, 255]),
        ...image(0x2, 'infrared', 1, [255]),
      });
    }, 33);
    return true;
  }
}

const simulated = (sensor) => () =>
  new SimulatedSensor(new World(install({ units: 1, sensor, room: 'bare-box' })), 0, clock);

describe.each([
  ['the simulated Kinect v1', simulated('kinect-v1')],
  ['the simulated Kinect v2', simulated('kinect-v2')],
  ['the Kinect v2 driver', () => openKinectV2(clock, new Kinect2StandIn())],
])('%s', (_, open) => {
  test('gives the streams that were asked for, at the sizes of its lenses', async () => {
    const sensor = open();
    const { depthLens, color } = sensor.info.model;
    await sensor.start(['depth', 'color']);
    const first = await sensor.read();
    expect(first.depthMm).toHaveLength(depthLens.width * depthLens.height);
    expect(first.color.data).toHaveLength(3 * color.lens.width * color.lens.height);
    expect(first.infrared).toBeUndefined();
    await sensor.start(['depth', 'infrared']);
    const second = await sensor.read();
    expect(second.infrared).toHaveLength(first.depthMm.length);
    expect(second.color).toBeUndefined();
    await sensor.close();
  });

  test('gives the newest frame, never the same one twice, and none once closed', async () => {
    const sensor = open();
    await sensor.start(['depth']);
    const first = await sensor.read();
    await clock.sleep(0.3);
    const [second, third] = [await sensor.read(), await sensor.read()];
    expect(second.time).toBeGreaterThan(first.time + 0.1);
    expect(third.time).toBeGreaterThan(second.time);
    await sensor.close();
    await expect(sensor.read()).rejects.toThrow(/not started/);
  });
});

test('Kinect v1 gives colour or infrared, never both', async () => {
  await expect(simulated('kinect-v1')().start(['color', 'infrared'])).rejects.toThrow(/at the same time/);
});

test('the Kinect v2 driver undoes the SDK’s mirroring', async () => {
  const sensor = openKinectV2(clock, new Kinect2StandIn());
  await sensor.start(['depth', 'color', 'infrared']);
  const { depthMm, color, infrared } = await sensor.read();
  await sensor.close();
  expect([depthMm[511], infrared[511], ...color.data.subarray(3 * 511, 3 * 512)]).toEqual([1234, 15_728, 9, 8, 7]);
});

import { checkSensorContract, systemClock as clock } from 'roomlight/drivers';
import { expect, test } from 'vitest';
import { SimulatedSensor } from '../simulator/devices/simulated-sensor.js';
import { install } from '../simulator/installation.js';
import { World } from '../simulator/world/world.js';

test.each(['kinect-v1', 'kinect-v2'])('the simulated %s keeps the contract', async (sensor) => {
  const world = new World(install({ units: 1, sensor, room: 'bare-box' }));
  expect(await checkSensorContract(new SimulatedSensor(world, 0, clock))).toEqual([]);
});

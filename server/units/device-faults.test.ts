import { expect, test } from 'vitest';
import { requireWorkingDevices, unheededAdvice, watchDevices } from './device-faults.js';

const fault = (kind, device, state) => ({ kind, device, state, detail: 'Because.' });
const units = [
  {
    name: 'left',
    hello: { sensors: [{ name: 'left.1' }, { name: 'left.2' }], projectors: [] },
    faults: [fault('sensor', 'left.2', 'advice'), fault('projector', 'left', 'down')],
  },
];

test('a device that is down stops a calibration, unless it is left out', () => {
  expect(() => requireWorkingDevices(units, ['left.1'])).toThrow(
    /Projector left is not working.*--without projector:left/,
  );
  expect(requireWorkingDevices(units, ['left'])).toEqual(['left']);
  // It has never been open, so the capture must not be asked to leave it out. A misspelt name is still the capture's to refuse.
  expect(requireWorkingDevices(units, ['projector:left', 'lfet'])).toEqual(['lfet']);
});

test('a sensor’s advice warns in a calibration that uses it', () => {
  expect(unheededAdvice(units, [{ name: 'left.2' }])).toMatchObject([{ code: 'sensor-advice', severity: 'warn' }]);
  expect(unheededAdvice(units, [{ name: 'left.1' }])).toEqual([]);
});

test('a device that fails during a capture ends it with the cause, even when it is back at once', () => {
  const link = { faults: [fault('sensor', 'left', 'recovered')] };
  const check = watchDevices({ sensor: [{ name: 'left', link }], projector: [{ name: 'left', link }] });
  link.faults.push(fault('sensor', 'left', 'corrupt'), fault('projector', 'unused', 'down'));
  expect(check).not.toThrow();
  link.faults.push(fault('projector', 'left', 'recovered'));
  expect(check).toThrow('Projector left works again, after this failure a moment ago. Because.');
  link.faults = [fault('sensor', 'left', 'down')];
  expect(check).toThrow('Sensor left is not working. Because.');
});

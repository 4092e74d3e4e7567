import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { sensorOpener } from '../../scripts/devices.js';

/** Opens a driver as a unit does, in a process of its own that has these settings. */
export async function openDriver(driver, settings = {}, stateFolder = undefined) {
  for (const [name, value] of Object.entries(settings)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
  const sensor = await sensorOpener(driver, { stateFolder })(() => {});
  onTestFinished(() => sensor.close());
  return sensor;
}

export async function readOne(sensor, streams) {
  await sensor.start(streams);
  return sensor.read();
}

export function writeFiles(folder, files) {
  for (const [name, data] of Object.entries(files)) writeFileSync(join(folder, name), data);
  return folder;
}

export const standIn = (name) => join(import.meta.dirname, 'stand-ins', name);

export const canCompile = (header, ...flags) =>
  spawnSync('cc', ['-E', '-xc', '-', ...flags], { input: `#include <${header}>`, stdio: ['pipe', 'ignore', 'ignore'] })
    .status === 0;

/** Quicker than `toEqual` on a whole image. */
export const isSame = (a, b) => a.length === b.length && a.every((value, i) => value === b[i]);

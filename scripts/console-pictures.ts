import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pino } from 'pino';
import type { Browser, Page } from 'playwright-core';
import { startUnit } from '../client/node/unit.js';
import { serveMaster } from '../server/master.js';
import { Site } from '../server/site/site.js';
import { systemClock as clock } from '../shared/devices/clock.js';
import { SimulatedProjector } from '../simulator/devices/simulated-projector.js';
import { SimulatedSensor } from '../simulator/devices/simulated-sensor.js';
import { install } from '../simulator/installation.js';
import type { Installation } from '../simulator/optics/true-devices.js';
import { roomNamed } from '../simulator/scene/rooms.js';
import { Simulation } from '../simulator/world/simulation.js';

const PATIENCE_MS = 600_000;
/** For live pictures and the 3D view to be drawn. */
const SETTLE_MS = 2500;
const UNITS = { units: 3, sensor: 'kinect-v1', errors: 'field' } as const;
const LABELS = ['Far wall', 'Sofa side', 'TV side'];

function badlyAimed(): Installation {
  const room = roomNamed('living-room');
  room.mounts[1].yaw = Math.PI;
  return install({ ...UNITS, room });
}

/** Sets a simulated room up through the console, and takes a picture of each step. */
export async function consolePictures(browser: Browser, folder: string): Promise<void> {
  const site = new Site(await mkdtemp(join(tmpdir(), 'roomlight-pictures-')));
  const log = pino({ level: 'silent' });
  const publicUrls = [new URL('http://master.local:7420')];
  const served = await serveMaster({
    site,
    experience: 'whack-a-mole',
    seed: 1,
    host: '127.0.0.1',
    port: 0,
    publicUrls,
    clock,
    log,
  });
  const running: { close(): Promise<void> }[] = [served];
  const simulation = new Simulation(badlyAimed(), clock);
  const joinUnits = async (): Promise<void> => {
    for (const [i, { name }] of simulation.world.installation.units.entries()) {
      const sensors = [new SimulatedSensor(simulation.world, i, clock)];
      const projectors = [async () => new SimulatedProjector(simulation, i)];
      running.push(await startUnit({ masterUrl: served.url, name, sensors, projectors, clock, log }));
    }
  };
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 860 } });
    running.push(page);
    page.setDefaultTimeout(PATIENCE_MS);
    await page.goto(served.url.href);
    await setUp(page, simulation, joinUnits, async (name) => {
      await page.mouse.move(0, 0);
      await page.waitForTimeout(SETTLE_MS);
      await page.screenshot({ path: join(folder, `console-${name}.jpg`), quality: 80 });
    });
  } finally {
    simulation.leave();
    await Promise.all(running.map((part) => part.close()));
    await rm(site.folder, { recursive: true });
  }
}

async function setUp(
  page: Page,
  simulation: Simulation,
  joinUnits: () => Promise<void>,
  take: (name: string) => Promise<void>,
): Promise<void> {
  const press = (name: string): Promise<void> => page.getByRole('button', { name, exact: true }).click();
  const follow = (name: string): Promise<void> => page.getByRole('link', { name }).first().click();
  const see = (text: string): Promise<void> => page.getByText(text).first().waitFor();

  await see('--pair');
  await take('empty');
  await joinUnits();
  for (const [i, label] of LABELS.entries()) {
    await press(`Rename unit-${i + 1}`);
    await page.getByRole('textbox').fill(label);
    await press('Rename');
    await page.getByRole('dialog').waitFor({ state: 'hidden' });
  }

  await follow('Next: aim');
  await press('Check the aim');
  await see('Aim again');
  await take('aim');
  simulation.rearrange(install(UNITS));
  await press('Check again');
  await follow('Next: calibrate');
  await press('Start calibrating');
  await see('Worst projector');
  await take('calibrate');

  await follow('Next: check');
  await take('check');
  await press('Looks right');
  simulation.enter({ strolls: true });
  await press('Fragile');
  await page.locator('.stage canvas').click({ position: { x: 620, y: 400 } });
  await press('Save tag');
  await see('Player 1');
  await take('tag');
  simulation.leave();
  await press('Done tagging');
  await take('play');
  await follow('Show');
  for (const [place, file] of [
    ['floor', 'ripples'],
    ['wall', 'silk'],
  ]) {
    await page.getByRole('combobox', { name: /^On/ }).selectOption(place);
    await page.getByRole('combobox', { name: /^Or use/ }).selectOption(`roomlight/${file}.fs`);
    await page.getByRole('heading', { name: file }).waitFor();
  }
  await press('Oval mask');
  await take('show');
  await follow('Connect');
  await page.locator('canvas.live').nth(2).waitFor();
  await take('connect');
}

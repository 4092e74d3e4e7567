// Calibrates a simulated room live, then traces Chromium's frames through its true projectors.

import { systemClock as clock } from '../../../shared/devices/clock.js';
import { DEFAULT_EVENNESS } from '../../../shared/light/white-level.js';
import { transform } from '../../../shared/math/rigid.js';
import { distance, type Vec3 } from '../../../shared/math/vec3.js';
import { install } from '../../../simulator/installation.js';
import type { Installation } from '../../../simulator/optics/true-devices.js';
import { realFromWorld } from '../../../tests/harness/against-truth.js';
import { startLiveRoom } from '../../../tests/harness/live-room.js';
import type { Figure } from '../../../tests/harness/measure.js';
import { inScratchFolder } from '../../../tests/harness/scratch.js';
import { Studio } from '../../../tests/harness/studio.js';
import {
  colorError,
  markerError,
  overlapEvenness,
  type Scene,
  unmeasured,
  whiteOnWalls,
} from '../../../tests/harness/true-light.js';
import { until } from '../../../tests/harness/until.js';

/** 55 cm in front of the far wall. */
const MARKER: Vec3 = [0.1, 1.3, -1.3];
const EYES: Vec3[] = [
  [0, 1.65, 0.8],
  [1.2, 1.7, 0.6],
  [-0.6, 1.15, 1],
  [0.5, 1.6, -0.2],
  [-0.5, 1.85, 0],
];
const STANDING_PLACES: Vec3[] = [
  [0, 0, 0.2],
  [0.9, 0, 0.3],
  [0.5, 0, -0.3],
  [-0.4, 0, 0],
  [0.4, 0, 0.5],
];
const SETTLING_SECONDS = 1.5;

interface Sighted {
  eye: Vec3;
  trackedHead: Vec3;
}

/** The calibrated site, and where the master saw the head of a player who stood in several places. */
async function calibrateAndTrack(
  installation: Installation,
  folder: string,
): Promise<{ scene: Scene; heads: Sighted[] }> {
  const { master, simulation, close } = await startLiveRoom(installation, folder);
  try {
    await master.jobs.calibrate();
    const { rig, room } = master.model;
    if (!rig || !room) throw new Error('The calibration failed.');
    await until(() => master.status.units.every(({ tracking }) => tracking));
    simulation.enter({ strolls: false });
    const heads: Sighted[] = [];
    for (const point of STANDING_PLACES) {
      const arrival = simulation.act({ do: 'walk', point }) ?? clock.now();
      await until(() => clock.now() > arrival + SETTLING_SECONDS && master.feed.players.length === 1);
      const [{ body }] = simulation.world.peopleAt(Number.POSITIVE_INFINITY);
      heads.push({ eye: body.head, trackedHead: master.feed.players[0].head });
    }
    return { scene: { installation, rig, room }, heads };
  } finally {
    await close();
  }
}

async function lightFigures(studio: Studio, scene: Scene, plainError: number): Promise<Figure[]> {
  const white = 100 * (await whiteOnWalls(studio, scene));
  const figures: Figure[] = [{ name: 'white on the walls', value: white, unit: '% of a projector’s light' }];
  for (const [shade, color] of Object.entries({ 'dark grey': '#505050', grey: '#a0a0a0', white: '#ffffff' })) {
    for (const { solid, patches, range, spread, even } of await overlapEvenness(studio, scene, color)) {
      figures.push({
        name: `${shade} across overlaps on a ${solid.role}, 5th to 95th percentile`,
        value: 100 * spread,
        unit: '%',
        note: `${(100 * even).toFixed(1)}% of ${patches} patches within ±2.5%; dimmest to brightest ${(100 * range).toFixed(1)}%`,
      });
    }
  }
  const note = `${plainError.toFixed(1)} without compensation`;
  return [
    ...figures,
    { name: 'colour error on tinted surfaces', value: await colorError(studio, scene), unit: 'ΔE', note },
  ];
}

export async function run(): Promise<Figure[]> {
  const installation = install({ units: 3, seed: 7 });
  const { scene, heads } = await inScratchFolder((folder) => calibrateAndTrack(installation, folder));
  const studio = await Studio.open();
  try {
    const figures: Figure[] = [];
    const toReal = realFromWorld(installation, scene.rig);
    const offMm =
      1000 * Math.max(...heads.map(({ eye, trackedHead }) => distance(eye, transform(toReal, trackedHead))));
    for (const [name, trials, note] of [
      ['Marker, worst of five given heads', EYES.map((eye) => ({ eye })), 'goal under 0.3'],
      ['Marker, worst of five tracked heads', heads, `the head is up to ${offMm.toFixed(0)} mm off`],
    ] as const) {
      const errors = await markerError(
        studio,
        scene,
        trials.map((trial) => ({ ...trial, marker: MARKER })),
      );
      figures.push({ name, value: Math.max(...errors), unit: 'degrees', note });
    }
    const plain = await colorError(studio, { ...scene, rig: unmeasured(scene.rig) });
    for (const evenness of [0, DEFAULT_EVENNESS, 1]) {
      studio.setOutput({ evenness });
      for (const figure of await lightFigures(studio, scene, plain))
        figures.push({ ...figure, name: `Evenness ${evenness}: ${figure.name}` });
    }
    return figures;
  } finally {
    await studio.close();
  }
}

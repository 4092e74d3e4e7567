import { readFile } from 'node:fs/promises';
import { readMotion, writeMotion } from '../../server/show/clips/clip-files.js';
import { History } from '../../server/site/history.js';
import { confirmLayout, readConfirmedLayout } from '../../server/site/layout-store.js';
import { Site } from '../../server/site/site.js';
import { parseLayout } from '../../shared/mapping/layout/items.js';
import { readKinectCsv } from '../../shared/motion/kinect-csv.js';
import { KINECT_SKELETON } from '../../shared/motion/skeleton.js';
import { boxRoom } from '../../shared/room/box-room.js';
import { virtualRig } from '../../shared/room/virtual-rig.js';

const ROOM = boxRoom([4, 2.5, 3]);
const RIG = virtualRig(ROOM);
const ITEMS = parseLayout({ items: [{ name: 'chest', on: 'floor', size: [0.5, 0.5, 0.5] }] }, 'layout');
const POSE = KINECT_SKELETON.joints.map(({ rest: [x, y, z] }) => [x, y - 1, z + 2.5, 2]).join();
const MOTION = readKinectCsv(Array.from({ length: 60 }, (_, i) => `${333_333 * i},${POSE}\n`).join(''), 'clip');
const CLIP = 'clips/wave.rlclip';

/** Saves a rig, a room, a layout and a clip that each carry this number. */
export async function writeGeneration(site: Site, generation: number): Promise<void> {
  const name = String(generation);
  await site.saveCalibration({
    rig: { ...RIG, sensors: [{ ...RIG.sensors[0], name }] },
    room: { ...ROOM, surfaces: ROOM.surfaces.map((surface) => ({ ...surface, areaM2: generation })) },
    reportPage: name,
  });
  await confirmLayout(site, { items: ITEMS, seed: generation, places: [null] });
  await writeMotion(site.path(CLIP), { ...MOTION, times: MOTION.times.map((time, i) => time + (i && generation)) });
}

export interface Generations {
  /** Of the rig, the room and the report: first the present ones, then those of each earlier calibration. */
  calibrations: number[][];
  layout: number;
  clip: number;
}

/** Throws if any file is missing or damaged. */
export async function generationsIn(site: Site): Promise<Generations> {
  const calibrations: number[][] = [];
  for (const each of [site, ...new History(site.folder).entries.map((entry) => new Site(entry))]) {
    const [rig, room] = [await each.requireRig(), await each.requireRoom()];
    const report = await readFile(each.path('report.html'), 'utf8');
    calibrations.push([rig.sensors[0].name, room.surfaces[0].areaM2, report].map(Number));
  }
  const { times } = (await readMotion(site.path(CLIP))) as typeof MOTION;
  return { calibrations, layout: (await readConfirmedLayout(site))?.seed ?? 0, clip: Math.floor(times[1]) };
}

import { existsSync, statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { Site } from '../server/site/site.js';
import { InputError } from '../shared/errors.js';
import { draftOf } from '../shared/planning/planned-rig.js';
import type { SiteContents } from '../shared/protocol/overview.js';
import { SAMPLE_ROOM_NAMES, sampleRoom } from '../shared/room/samples.js';
import { install } from '../simulator/installation.js';
import type { Installation, SensorKind } from '../simulator/optics/true-devices.js';
import { ROOM_NAMES, roomNamed } from '../simulator/scene/rooms.js';
import { planAloud } from './commands/plan.js';
import { plannedLayout } from './planned-layout.js';
import { say } from './terminal.js';

export interface DemoRoomOptions {
  units?: number;
  room?: string;
  sensor?: SensorKind;
  seed: number;
  site?: string;
}

/** What the demo simulates, and the folder that keeps its calibration, if one does. */
export async function demoRoom(options: DemoRoomOptions): Promise<{ installation: Installation; site?: string }> {
  const { room: name, site, units, sensor, seed } = options;
  const stored = site === undefined ? null : await contentsOf(site);
  // A simulated calibration must not take the place of a room that was imported to be planned.
  const isPlanSite = Boolean(stored?.room && (!stored.rig || stored.rig.planned));
  if (site && stored && isPlanSite && name === undefined) {
    say(`Simulating the room of ${site}, which stays as it is.`);
    return { installation: planned(basename(resolve(site)), stored, options) };
  }
  if (stored?.rig?.planned)
    throw new InputError(`${site} holds a plan. Leave out --room to see it play, or give another folder as --site.`);
  if (name !== undefined && !ROOM_NAMES.includes(name))
    return { installation: planned(basename(resolve(name)), await roomAt(name), options), site };
  const room = roomNamed(name ?? ROOM_NAMES[0]);
  if (units && units > room.mounts.length)
    throw new InputError(
      `The ${room.name} takes from 1 to ${room.mounts.length} units. A room of your own takes more.`,
    );
  return { installation: install({ room, units, sensor, seed }), site };
}

async function contentsOf(folder: string): Promise<SiteContents> {
  const site = new Site(folder);
  // The demo calibrates afresh, which mends a damaged site.
  return { room: await site.readRoom().catch(() => null), rig: await site.readRig().catch(() => null) };
}

async function roomAt(nameOrPath: string): Promise<SiteContents> {
  if (SAMPLE_ROOM_NAMES.includes(nameOrPath)) return { room: sampleRoom(nameOrPath), rig: null };
  if (!existsSync(nameOrPath))
    throw new InputError(
      `There is no room "${nameOrPath}". Give a room’s file, a site’s folder, or one of: ${[...new Set([...ROOM_NAMES, ...SAMPLE_ROOM_NAMES])].join(', ')}.`,
    );
  if (statSync(nameOrPath).isDirectory())
    return { room: await new Site(nameOrPath).requireRoom(), rig: await new Site(nameOrPath).readRig() };
  const { notes, ...room } = await (await import('../server/formats/import/read-room.js')).readRoomFile(nameOrPath);
  for (const note of notes) say(note);
  return { room, rig: null };
}

/** The saved plan, unless other units are asked for. */
function planned(name: string, { room, rig }: SiteContents, { units, sensor, seed }: DemoRoomOptions): Installation {
  if (!room) throw new InputError(`${name} has no room.`);
  const saved = draftOf(rig);
  const fits =
    saved &&
    (units ?? saved.poses.length) === saved.poses.length &&
    (sensor ?? saved.request.sensor) === saved.request.sensor;
  const draft = fits
    ? saved
    : planAloud(room, { ...saved?.request, seed, units, sensor: sensor ?? saved?.request.sensor });
  return install({
    room: plannedLayout(name, room, draft),
    units: draft.poses.length,
    sensor: draft.request.sensor,
    seed,
  });
}

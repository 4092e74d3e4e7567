import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Quaternion, Vector3 } from 'three';
import { builtPath, PACKAGE_ROOT } from '../../server/package-paths.js';
import { readLayoutFile } from '../../server/show/layout/layout-file.js';
import { Site } from '../../server/site/site.js';
import type { LayoutItem } from '../../shared/mapping/layout/items.js';
import type { Rig } from '../../shared/rig/rig.js';
import type { Room } from '../../shared/room/room.js';
import { SAMPLE_ROOM_NAMES, sampleRoom } from '../../shared/room/samples.js';
import { type Solid, solid } from './layout-judge.js';
import { hasRecordedData, recorded } from './recorded-data.js';

export interface TestRoom {
  name: string;
  room: Room;
  rig: Rig | null;
  /** The furniture, doors and windows that a Quest scan's own labels give, read without the importer. */
  labelled: Solid[];
}

type Xyz = { x: number; y: number; z: number };
interface QuestEntity {
  semanticLabel_META: string;
  locatable_META: { position: Xyz; orientation: Xyz & { w: number } };
  bounded2D_META?: { offset: Xyz; extent: { width: number; height: number } };
  bounded3D_META?: { offset: Xyz; extent: { width: number; height: number; depth: number } };
}

const CLEAR_OF_M: Record<string, number> = { DOOR_FRAME: 0.8, WINDOW_FRAME: 0.2 };

export const exampleLayout = (name: string): Promise<LayoutItem[]> =>
  readLayoutFile(join(PACKAGE_ROOT, `docs/layouts/${name}.json`));

/** The sample rooms, and with the recorded data also the Quest scans and a room scanned by one Kinect. */
export async function* testRooms(): AsyncGenerator<TestRoom> {
  for (const name of SAMPLE_ROOM_NAMES) yield { name, room: sampleRoom(name), rig: null, labelled: [] };
  if (!hasRecordedData) return;
  for (const file of readdirSync(recorded('room-scans')).filter((name) => name.endsWith('.json'))) {
    const path = recorded(`room-scans/${file}`);
    yield { name: `Quest ${file}`, ...(await siteFrom('import', path)), labelled: labelledSolids(path) };
  }
  yield { name: 'Kinect office', ...(await siteFrom('solve', recorded('toolkit-captures/office'))), labelled: [] };
}

export async function siteFrom(command: string, path: string): Promise<{ room: Room; rig: Rig | null }> {
  const site = new Site(mkdtempSync(join(tmpdir(), 'roomlight-bench-')));
  try {
    execFileSync(process.execPath, [builtPath('scripts/roomlight.js'), command, path, '--site', site.folder], {
      stdio: 'pipe',
    });
    return { room: await site.requireRoom(), rig: await site.readRig() };
  } finally {
    rmSync(site.folder, { recursive: true });
  }
}

function labelledSolids(path: string): Solid[] {
  const entities: QuestEntity[] = JSON.parse(readFileSync(path, 'utf8')).spatialEntities;
  return entities.flatMap(
    ({ semanticLabel_META: label, locatable_META: pose, bounded2D_META: flat, bounded3D_META: box }) => {
      const turn = new Quaternion(pose.orientation.x, pose.orientation.y, pose.orientation.z, pose.orientation.w);
      const from = (low: number[], size: number[]): Solid[] => {
        const centre = new Vector3()
          .fromArray(size)
          .divideScalar(2)
          .add(new Vector3().fromArray(low))
          .applyQuaternion(turn)
          .add(pose.position);
        return [solid(label, centre.toArray(), turn.toArray(), size)];
      };
      if (box)
        return from(
          [box.offset.x, box.offset.y, box.offset.z],
          [box.extent.width, box.extent.height, box.extent.depth],
        );
      const depth = CLEAR_OF_M[label];
      return flat && depth
        ? from([flat.offset.x, -depth, flat.offset.y], [flat.extent.width, depth, flat.extent.height])
        : [];
    },
  );
}

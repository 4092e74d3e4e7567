// A large layout takes seconds, and the master must keep answering meanwhile.
import { parentPort } from 'node:worker_threads';
import { expose } from 'comlink';
import { FreeSpace } from '../../../shared/mapping/free-space.js';
import type { LayoutItem } from '../../../shared/mapping/layout/items.js';
import { Layout, type PlacedItem, type SavedLayout } from '../../../shared/mapping/layout/layout.js';
import type { Vec3 } from '../../../shared/math/vec3.js';
import { type ThreadPort, threadEndpoint } from '../../../shared/protocol/thread-endpoint.js';
import type { Rig } from '../../../shared/rig/rig.js';
import type { Room } from '../../../shared/room/room.js';

export interface Draft {
  placed: PlacedItem[];
  saved: SavedLayout;
}

let space: FreeSpace;
let layout: Layout;

function draftOf(next: Layout): Draft {
  layout = next;
  return { placed: layout.placed, saved: layout.saved };
}

const work = {
  enter(room: Room, rig: Rig | null): void {
    space = new FreeSpace(room, rig);
  },
  generate: (items: LayoutItem[], seed: number): Draft => draftOf(Layout.generate(space, items, seed)),
  restore: (saved: SavedLayout): Draft => draftOf(Layout.restore(space, saved)),
  move(index: number, point: Vec3, yaw: number | undefined): Draft {
    layout.move(index, point, yaw);
    return draftOf(layout);
  },
};

export type LayoutWork = typeof work;

expose(work, threadEndpoint(parentPort as ThreadPort));

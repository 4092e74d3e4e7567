import type { Room } from '../room/room.js';
import type { PlanDraft } from './planned-rig.js';
import type { PlanRequest } from './request.js';
import { type OnProgress, searchPoses } from './search.js';
import { spaceOf } from './survey.js';

const ROW_M = 2;

/** How many units a room needs and where they hang. It takes some seconds. */
export function planUnits(room: Room, request: PlanRequest, onProgress: OnProgress = () => {}): PlanDraft {
  // Numbered in rows, as an installer walks the room.
  const poses = searchPoses(room, spaceOf(room, request.room), request, onProgress).sort(
    ({ position: a }, { position: b }) => Math.round(a[2] / ROW_M) - Math.round(b[2] / ROW_M) || a[0] - b[0],
  );
  return { request, poses };
}

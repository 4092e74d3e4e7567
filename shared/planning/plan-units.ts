import type { Room } from '../room/room.js';
import { assess, type Plan, surveyOf } from './assess.js';
import type { PlanRequest } from './request.js';
import { searchPoses } from './search.js';
import { spaceOf } from './survey.js';

/** How many units a room needs and where they hang. It takes some seconds. */
export function planUnits(room: Room, request: PlanRequest): Plan {
  const space = spaceOf(room, request.room);
  // Numbered in rows, as an installer walks the room.
  const poses = searchPoses(room, space, request).sort(
    ({ position: a }, { position: b }) => Math.round(a[2] / 2) - Math.round(b[2] / 2) || a[0] - b[0],
  );
  return assess(surveyOf(room, space), poses, request).plan;
}

import { type CheckReport, type RoomCheck, reportOf, roomCheckOf } from '../../../shared/game/check.js';
import type { Venue } from '../../../shared/mapping/game-room.js';
import { type GameCode, gameCodeOf } from './load-game.js';
import { SupervisedWorker } from './supervised-process.js';

export interface NamedVenue {
  name: string;
  venue: Venue;
}

export interface CheckJob {
  code: GameCode;
  venues: NamedVenue[];
  seconds: number;
  seed: number;
  /** Shared, and holds the game time, which a thread that hangs cannot report. */
  clock: Float64Array;
}

export type CheckMessage = RoomCheck;

/** Checks a compiled game in each room, on a thread of its own. A fault that ends the thread leaves the later rooms out. */
export function checkExperience(
  code: GameCode,
  { venues, seconds, seed }: Pick<CheckJob, 'venues' | 'seconds' | 'seed'>,
  onRoom: (result: RoomCheck) => void = () => {},
): Promise<CheckReport> {
  const clock = new Float64Array(new SharedArrayBuffer(8));
  const rooms: RoomCheck[] = [];
  return new Promise((resolve) => {
    const add = (result: RoomCheck, isLast: boolean): void => {
      rooms.push(result);
      onRoom(result);
      if (isLast) void worker.stop().then(() => resolve(reportOf(rooms)));
    };
    const job = { code: gameCodeOf(code), venues, seconds, seed, clock };
    const worker = new SupervisedWorker<CheckJob, CheckMessage>('server/show/game/check-worker.js', job, {
      gameMap: () => code.gameMap,
      onMessage: (result) => add(result, rooms.length === venues.length - 1),
      onFault(fault) {
        const code = fault.code === 'endless-loop' ? fault.code : 'exception';
        add(roomCheckOf(venues[rooms.length].name, [{ severity: 'fail', ...fault, code, time: clock[0] }]), true);
      },
    });
  });
}

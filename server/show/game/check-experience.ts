import { type CheckReport, type RoomCheck, reportOf, roomCheckOf } from '../../../shared/game/check.js';
import type { GameMoment } from '../../../shared/game/moments.js';
import type { Venue } from '../../../shared/mapping/game-room.js';
import { type GameCode, gameCodeOf } from './load-game.js';
import { SupervisedProcess } from './supervised-process.js';

export interface NamedVenue {
  name: string;
  venue: Venue;
}

export interface CheckJob {
  code: GameCode;
  venues: NamedVenue[];
  seconds: number;
  seed: number;
  players?: number;
}

export interface RoomPlay {
  result: RoomCheck;
  /** For its view to be run at. */
  moments: GameMoment[];
}

/** Checks a compiled game in each room, in a process of its own. A fault that ends the process leaves the later rooms out. */
export function checkExperience(
  code: GameCode,
  { venues, ...settings }: Omit<CheckJob, 'code'>,
  onRoom: (result: RoomCheck, moments: GameMoment[]) => void = () => {},
): Promise<CheckReport> {
  const rooms: RoomCheck[] = [];
  return new Promise((resolve) => {
    const add = ({ result, moments }: RoomPlay, isLast: boolean): void => {
      rooms.push(result);
      onRoom(result, moments);
      if (isLast) void child.stop().then(() => resolve(reportOf(rooms)));
    };
    const job = { code: gameCodeOf(code), venues, ...settings };
    const child = new SupervisedProcess<CheckJob, RoomPlay>('server/show/game/check-process.js', job, {
      gameMap: () => code.gameMap,
      onMessage: (play) => add(play, rooms.length === venues.length - 1),
      onFault(fault, time) {
        const code = fault.code === 'endless-loop' ? fault.code : 'exception';
        const result = roomCheckOf(venues[rooms.length].name, [{ severity: 'fail', ...fault, code, time }]);
        add({ result, moments: [] }, true);
      },
    });
  });
}

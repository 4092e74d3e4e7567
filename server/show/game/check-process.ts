import { checkInRoom } from '../../../shared/game/check.js';
import { Moments } from '../../../shared/game/moments.js';
import type { CheckJob, RoomPlay } from './check-experience.js';
import { loadGame } from './load-game.js';
import { faultOf } from './source-places.js';
import { LONGEST_START_SECONDS, LONGEST_TICK_SECONDS } from './supervision.js';
import { allowSeconds, startSupervised } from './under-supervision.js';

const { code, venues, ...settings }: CheckJob = await startSupervised<CheckJob>((): string => code.gameMap);

allowSeconds(LONGEST_START_SECONDS);
const definition = await loadGame(code);
for (const { name, venue } of venues) {
  const moments = new Moments();
  const result = checkInRoom(definition, name, venue, {
    ...settings,
    supervise(stretch, time) {
      allowSeconds(time === 0 ? LONGEST_START_SECONDS : LONGEST_TICK_SECONDS, time);
      stretch();
    },
    watch: (game, isAfterAction) => moments.look(game, isAfterAction),
    explain: (error) => ({ ...faultOf(error, code.gameMap), code: 'exception' }),
  });
  await new Promise((resolve) => process.send?.({ result, moments: moments.list } satisfies RoomPlay, resolve));
}

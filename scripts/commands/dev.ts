import { refreshTypes } from '../../server/dev/scaffold.js';
import { serveStudio } from '../../server/dev/serve-studio.js';
import { folderOf } from '../../server/show/game/experience.js';
import { describeGameFault } from '../../server/show/game/source-places.js';
import { withUnits } from '../../server/show/game/venue.js';
import { messageOf } from '../../shared/errors.js';
import { sampleVenue } from '../../shared/game/testing.js';
import type { DevStatus } from '../../shared/protocol/dev.js';
import { SAMPLE_ROOM_NAMES } from '../../shared/room/samples.js';

import { openBrowser } from '../open-browser.js';
import { chosenVenue, type RoomChoice } from '../room-choice.js';
import { closeOnExit } from '../service.js';
import { say } from '../terminal.js';

export interface DevOptions extends RoomChoice {
  players?: number;
  seed: number;
  port: number;
  open: boolean;
}

export async function dev(nameOrPath: string, options: DevOptions): Promise<void> {
  const { name, venue } = await chosenVenue(options);
  const first = withUnits(venue);
  const samples = SAMPLE_ROOM_NAMES.filter((sample) => sample !== name);
  const rooms = new Map([
    [name, () => first],
    ...samples.map((sample) => [sample, () => sampleVenue(sample)] as const),
  ]);
  await refreshTypes(folderOf(nameOrPath)).catch((error) =>
    say(`The editor's types were not updated: ${messageOf(error)}`),
  );
  let last: Pick<DevStatus, 'reloads' | 'fault'> = { reloads: 0, fault: null };
  const onStatus = ({ reloads, fault }: DevStatus): void => {
    if (fault && fault !== last.fault) say(describeGameFault(fault));
    if (!fault && reloads !== last.reloads) say('Reloaded.');
    last = { reloads, fault };
  };
  const { url, studio, close } = await serveStudio({
    nameOrPath,
    rooms,
    seed: options.seed,
    players: options.players,
    port: options.port,
    onStatus,
  });
  closeOnExit(close);
  say(`${studio.status.experience} is at ${url.origin}, and reloads when you save. Ctrl-C stops it.`);
  if (options.open) openBrowser(url);
}

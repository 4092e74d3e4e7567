import { join, resolve } from 'node:path';
import { buildExperience } from '../../server/show/game/experience.js';
import { loadGame } from '../../server/show/game/load-game.js';
import { describeGameFault, faultOf } from '../../server/show/game/source-places.js';
import { withTimeLimit } from '../../server/show/game/time-limit.js';
import { withUnits } from '../../server/show/game/venue.js';
import { writeFilesAtomically } from '../../server/site/atomic.js';
import { InputError, messageOf } from '../../shared/errors.js';
import { Bots } from '../../shared/game/bots.js';
import { playTick } from '../../shared/game/check.js';
import { copyOf } from '../../shared/game/plain-data.js';
import { GameRuntime } from '../../shared/game/runtime.js';
import { requireSendable } from '../../shared/game/sendable.js';
import { seededRandom } from '../../shared/math/random.js';
import type { Vec3 } from '../../shared/math/vec3.js';
import { Feed } from '../../shared/protocol/feed.js';
import { offstage, problemOf } from '../offstage.js';
import { chosenVenue, type RoomChoice } from '../room-choice.js';
import { type OutputOptions, printResult, say } from '../terminal.js';

export interface RenderOptions extends OutputOptions, RoomChoice {
  at: number;
  out: string;
  seed: number;
  players?: number;
  eye?: Vec3;
  lookAt?: Vec3;
  lightsOn?: boolean;
}

/** A name stays as it is, except for what a file system would read as more than text. */
const asFileName = (name: string): string =>
  name.replace(/[\\/:*?"<>|%\p{Cc}]/gu, (character) => `%${character.charCodeAt(0).toString(16).padStart(2, '0')}`);

export async function render(nameOrPath: string, options: RenderOptions): Promise<void> {
  const [venue, experience] = [withUnits((await chosenVenue(options)).venue), await buildExperience(nameOrPath)];
  const { room, rig } = venue;
  const feed = new Feed();
  feed.apply({ type: 'stage', stage: { rig, room, experience: { name: experience.name, path: experience.path } } });
  try {
    const definition = await loadGame(experience);
    const game = withTimeLimit(() => new GameRuntime(definition, { ...venue, seed: options.seed }));
    const bots = new Bots(game.space, seededRandom(~options.seed), options.players);
    const playUntil = (time: number): void => {
      while (game.time <= time) options.players ? playTick(game, bots) : game.step();
    };
    while (game.time <= options.at) withTimeLimit(() => playUntil(Math.min(options.at, game.time + 1)));
    requireSendable(game);
    // The first player's eye is the one that is drawn for.
    const eye = options.eye ? [{ id: 1, head: options.eye }] : [];
    feed.apply({ type: 'players', players: [...eye, ...game.players] });
    feed.apply({
      type: 'snapshot',
      revision: 1,
      epoch: 0,
      pausedAt: options.at,
      ...copyOf({ state: game.state, entities: game.entityStates(), events: game.events.list }),
    });
  } catch (error) {
    throw new InputError(`${experience.name} stopped: ${describeGameFault(faultOf(error, experience.gameMap))}`);
  }

  const { lookAt, lightsOn } = options;
  const { projectors, viewer, errors } = await offstage(experience, feed, (page) =>
    page
      .evaluate((asked) => window.drawStills(asked.lookAt, asked.lightsOn), { lookAt, lightsOn })
      .catch((error: unknown) => {
        throw new InputError(`The view of ${experience.name} could not be drawn: ${messageOf(error).split('\n')[0]}`);
      }),
  );
  const warnings = errors.map((error) => {
    const problem = problemOf(error, experience);
    const fault = describeGameFault(problem);
    say(problem.severity === 'fail' ? `The view failed in ${error.where}: ${fault}` : `Warning: ${fault}`);
    if (problem.severity === 'fail') process.exitCode = 1;
    return `${error.where}: ${fault}`;
  });
  const pictures = [
    ...rig.projectors.map(({ name }, i) => [`projector-${asFileName(name)}.png`, projectors[i]]),
    ['viewer.png', viewer],
  ];
  const files = Object.fromEntries(
    pictures.map(([name, dataUrl]) => [join(resolve(options.out), name), Buffer.from(dataUrl.split(',')[1], 'base64')]),
  );
  await writeFilesAtomically(files);
  printResult(
    options,
    { files: Object.keys(files), entities: [...feed.game.entities.values()], warnings },
    Object.keys(files).join('\n'),
  );
}

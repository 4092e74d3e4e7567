import { basename, resolve } from 'node:path';
import { checkExperience, type NamedVenue } from '../../server/show/game/check-experience.js';
import { buildExperience } from '../../server/show/game/experience.js';
import { describeGameFault } from '../../server/show/game/source-places.js';
import { rehearsalVenue } from '../../server/show/game/venue.js';
import { Site } from '../../server/site/site.js';
import { CHECK_SECONDS, type RoomCheck } from '../../shared/game/check.js';
import { sampleVenue } from '../../shared/game/testing.js';
import { SAMPLE_ROOM_NAMES } from '../../shared/room/samples.js';
import { type OutputOptions, printResult, say } from '../terminal.js';

export interface CheckOptions extends OutputOptions {
  site?: string;
  room?: string;
  seconds?: number;
  seed: number;
  players?: number;
}

export async function check(nameOrPath: string, options: CheckOptions): Promise<void> {
  const { site, room, seconds = CHECK_SECONDS, seed, players } = options;
  const experience = await buildExperience(nameOrPath);
  const venues: NamedVenue[] = site
    ? [{ name: basename(resolve(site)), venue: await rehearsalVenue(new Site(site)) }]
    : (room ? [room] : SAMPLE_ROOM_NAMES).map((name) => ({ name, venue: sampleVenue(name) }));
  const report = await checkExperience(experience, { venues, seconds, seed, players }, ({ room: name }) => {
    if (process.stderr.isTTY) say(`Played in ${name}.`);
  });
  const text = [...report.rooms.flatMap(describeRoom), `Verdict: ${report.verdict}`].join('\n');
  printResult(options, { experience: experience.name, seconds, seed, ...report }, text);
  if (report.verdict === 'fail') process.exitCode = 1;
}

function describeRoom({ room, verdict, problems, hits }: RoomCheck): string[] {
  return [
    `${room}: ${verdict}, with ${hits} ${hits === 1 ? 'hit' : 'hits'} by the bots`,
    ...problems.map((problem) => {
      const { severity, code, time } = problem;
      return `  ${severity === 'fail' ? 'FAILED' : 'Warning'} (${code}) at ${time.toFixed(2)} s: ${describeGameFault(problem)}`;
    }),
  ];
}

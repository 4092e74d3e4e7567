import { checkExperience } from '../../server/show/game/check-experience.js';
import { buildExperience } from '../../server/show/game/experience.js';
import { describeGameFault } from '../../server/show/game/source-places.js';
import { CHECK_SECONDS, type RoomCheck, reportOf, roomCheckOf } from '../../shared/game/check.js';
import { SAMPLE_ROOM_NAMES } from '../../shared/room/samples.js';
import { checkView, type Play } from '../check-view.js';
import { chosenVenue, type RoomChoice } from '../room-choice.js';
import { type OutputOptions, printResult, say } from '../terminal.js';

export interface CheckOptions extends OutputOptions, RoomChoice {
  seconds?: number;
  seed: number;
  players?: number;
  view: boolean;
}

export async function check(nameOrPath: string, options: CheckOptions): Promise<void> {
  const { site, room, seconds = CHECK_SECONDS, seed, players } = options;
  const experience = await buildExperience(nameOrPath);
  const choices = site || room ? [options] : SAMPLE_ROOM_NAMES.map((name) => ({ room: name }));
  const venues = await Promise.all(choices.map(chosenVenue));
  const plays: Play[] = [];
  const logic = await checkExperience(experience, { venues, seconds, seed, players }, ({ room: name }, moments) => {
    plays.push({ venue: venues[plays.length].venue, moments });
    if (process.stderr.isTTY) say(`Played in ${name}.`);
  });
  const inView = options.view ? await checkView(experience, plays) : [];
  const report = reportOf(
    logic.rooms.map((each, i) =>
      roomCheckOf(each.room, [...each.problems, ...(inView[i] ?? [])], each.hits, each.state),
    ),
  );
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

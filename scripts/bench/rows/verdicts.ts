import type { Figure } from '../../../tests/harness/measure.js';
import {
  isFalsePass,
  isOnItsSide,
  isReportedTruly,
  type Outcome,
  runTrial,
} from '../../../tests/harness/verdict-trial.js';
import { say } from '../../terminal.js';

const TRIALS = 100;

/** Whether the verdict can be trusted, over seeded random installations. */
export async function run(): Promise<Figure[]> {
  const outcomes: Outcome[] = [];
  for (let seed = 0; seed < TRIALS; seed++) {
    const outcome = await runTrial(seed);
    const errors = outcome.errors.map(({ reportedMm, trueMm }) => `${reportedMm} for ${trueMm.toFixed(2)} mm`);
    say(`${seed} ${outcome.kind}: ${[outcome.verdict, ...outcome.codes, ...errors].join(', ')}`);
    outcomes.push(outcome);
  }
  const count = (name: string, among: Outcome[], matches: (outcome: Outcome) => boolean, goal: string): Figure => {
    const seeds = among.filter(matches).map(({ seed }) => seed);
    return {
      name,
      value: `${seeds.length} of ${among.length}`,
      note: `${goal}${seeds.length > 0 ? `; seeds ${seeds.join(', ')}` : ''}`,
    };
  };
  const passed = outcomes.filter(({ verdict }) => verdict === 'pass');
  return [
    count('Passed with a true median error over 10 mm', passed, isFalsePass, 'goal: none'),
    count('Passed on its side', passed, isOnItsSide, 'goal: none'),
    count('Told that up is uncertain', outcomes, ({ codes }) => codes.includes('up-uncertain'), 'close calls'),
    count(
      'On its side, with a warning',
      outcomes.filter(({ verdict }) => verdict === 'warn'),
      isOnItsSide,
      'each must be a close call',
    ),
    count(
      'Sound, yet failed',
      outcomes.filter(({ isSound }) => isSound),
      ({ verdict }) => verdict === 'fail',
      'goal: at most 5%',
    ),
    count(
      'Reported error off by over 2x and 1 mm',
      outcomes.filter(({ verdict }) => verdict !== 'fail'),
      (outcome) => !isReportedTruly(outcome),
      'goal: none',
    ),
    count(
      'Passed with the room’s size or shape over 10 mm off',
      passed,
      ({ absoluteMm }) => (absoluteMm ?? 0) > 10,
      'sensors that err alike cannot reveal it',
    ),
  ];
}

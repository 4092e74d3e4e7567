import type { Figure } from '../../../tests/harness/measure.js';
import { calibratePlan, type PlanOutcome } from '../../../tests/harness/plan-trial.js';
import { say } from '../../terminal.js';

const TRIALS = 20;

/** Whether random plans calibrate at the first try, once the simulator has hung them with an installer's errors. */
export async function run(): Promise<Figure[]> {
  const outcomes: PlanOutcome[] = [];
  for (let seed = 0; seed < TRIALS; seed++) {
    const outcome = await calibratePlan(seed);
    const { description, verdict, codes, trueMm, tiltDegrees } = outcome;
    say(`${seed} ${description}: ${[verdict, ...codes]}; ${trueMm?.toFixed(1)} mm, tilted ${tiltDegrees?.toFixed(1)}°`);
    outcomes.push(outcome);
  }
  const count = (test: (outcome: PlanOutcome) => boolean): string => `${outcomes.filter(test).length} of ${TRIALS}`;
  const worst = (key: 'trueMm' | 'tiltDegrees'): number => Math.max(...outcomes.map((outcome) => outcome[key] ?? 0));
  return [
    { name: 'Calibrated at the first try', value: count(({ verdict }) => verdict !== 'fail'), note: 'goal: 19' },
    { name: 'Without a warning', value: count(({ verdict }) => verdict === 'pass') },
    { name: 'True median error of the worst projector', value: worst('trueMm'), unit: 'mm' },
    { name: 'Worst tilt of the world', value: worst('tiltDegrees'), unit: '°' },
  ];
}

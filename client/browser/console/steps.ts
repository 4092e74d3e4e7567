import { worstMedianMm } from '../../../shared/rig/report.js';
import { aim, model, overview, reports } from './state.js';
import { troublesOf } from './troubles.js';
import { counted, millimetres, sentenceCase } from './words.js';

export const STEP_IDS = ['connect', 'aim', 'calibrate', 'check', 'tag', 'play'] as const;
export type StepId = (typeof STEP_IDS)[number];

export interface StepState {
  state: 'todo' | 'pass' | 'warn' | 'fail';
  note: string;
}

const todo = (note: string): StepState => ({ state: 'todo', note });
const done = (note: string): StepState => ({ state: 'pass', note });

/** How far each step of the set-up is, from what the master says. */
export const STEPS: Record<StepId, () => StepState> = {
  connect() {
    const { units } = overview();
    const online = units.filter(({ connected }) => connected).length;
    const faulty = units.filter((unit) => troublesOf(unit).length > 0).length;
    if (units.length === 0) return todo('No unit yet');
    if (online === 0) return { state: 'fail', note: 'None is online' };
    if (online < units.length) return { state: 'warn', note: `${online} of ${units.length} online` };
    return faulty > 0 ? { state: 'warn', note: `${faulty} to look at` } : done(`${counted(online, 'unit')} online`);
  },
  aim() {
    if (!aim.value) return overview().hasRig ? done('Aimed') : todo('Not checked');
    const { verdict, problems } = aim.value;
    return { state: verdict, note: verdict === 'pass' ? 'Well aimed' : counted(problems.length, 'problem') };
  },
  calibrate() {
    const { hasRig, alerts } = overview();
    const { report, failed } = reports.value;
    if (failed) return { state: 'fail', note: 'Failed' };
    if (!hasRig) return todo('Not calibrated');
    if (alerts.some(({ code }) => code === 'unit-bumped')) return { state: 'warn', note: 'A unit has moved' };
    const leftOut = alerts.filter(({ code }) => code === 'not-calibrated').length;
    if (leftOut > 0) return { state: 'warn', note: `${counted(leftOut, 'unit')} left out` };
    return report ? { state: report.verdict, note: `Within ${millimetres(worstMedianMm(report))}` } : done('No report');
  },
  check: () => (overview().stepsDone.includes('check') ? done('Looks right') : todo('Not checked')),
  tag() {
    const count = model.value.room?.tags.length ?? 0;
    const note = count > 0 ? counted(count, 'tag') : 'No tags';
    return overview().stepsDone.includes('tag') ? done(note) : todo(note);
  },
  play() {
    const { game, canShow } = overview();
    if (game.state === 'stopped') return todo('Stopped');
    return canShow ? done(game.title ?? sentenceCase(game.experience)) : todo('Nothing shows it');
  },
};

export const nextStep = (): StepId => STEP_IDS.find((id) => ['todo', 'fail'].includes(STEPS[id]().state)) ?? 'play';

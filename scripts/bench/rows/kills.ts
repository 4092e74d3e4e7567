import { messageOf } from '../../../shared/errors.js';
import { canKillPages, KillTrial, MODES, type Mode, VICTIMS, type Victim } from '../../../tests/harness/kill-trials.js';
import type { Figure } from '../../../tests/harness/measure.js';
import { inScratchFolder } from '../../../tests/harness/scratch.js';
import { say } from '../../terminal.js';

const CHOSEN_VICTIMS = VICTIMS.filter((victim) => process.env.ROOMLIGHT_VICTIMS?.includes(victim) ?? true);

async function killInEach(folder: string, victim: Victim, modes: Mode[]): Promise<Figure[]> {
  const trial = new KillTrial(folder, victim, !modes.includes('idle'));
  const figures: Figure[] = [];
  try {
    await trial.start();
    for (const mode of modes) {
      say(`Killing the ${victim} while ${mode}`);
      const { fault, job, recoverySeconds } = await trial.kill(mode);
      const note = [fault && `status: ${fault}`, job && `job: ${job}`].filter(Boolean).join(' | ');
      figures.push({ name: `${victim}, ${mode}: well again after`, value: recoverySeconds, unit: 's', note });
    }
  } catch (error) {
    figures.push({ name: `${victim}, ${modes[figures.length]}`, value: 'FAILED', note: messageOf(error) });
  } finally {
    await trial.close();
  }
  return figures;
}

/** Kills a unit, a sensor's process, a kiosk's browser and the master, in each mode. Only services are restarted. */
export async function run(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const victim of CHOSEN_VICTIMS) {
    if (victim === 'page' && !(await canKillPages()))
      figures.push({ name: victim, value: 'not run', note: 'this needs Xvfb, xrandr and Chromium' });
    else
      for (const modes of [MODES.slice(0, 1), MODES.slice(1)])
        figures.push(...(await inScratchFolder((folder) => killInEach(folder, victim, modes))));
  }
  return figures;
}

import { assess, surveyOf } from '../../../shared/planning/assess.js';
import { planUnits } from '../../../shared/planning/plan-units.js';
import { planRequestSchema } from '../../../shared/planning/request.js';
import { boxRoom } from '../../../shared/room/box-room.js';
import { SAMPLE_ROOM_NAMES } from '../../../shared/room/samples.js';
import { percent } from '../../../shared/words.js';
import type { Figure } from '../../../tests/harness/measure.js';
import { againstTheDemo, type Contest } from '../../../tests/harness/plan-trial.js';

const SEEDS = [1, 2, 3, 4, 5];
const UNIT_COUNTS = [1, 2, 3, 4, 6];

/** How long a hall takes to plan, and how plans compare with the demo's own mounting. */
export async function run(): Promise<Figure[]> {
  const hall = boxRoom([10, 3.2, 7]);
  const halls = SEEDS.map((seed): Figure => {
    const start = process.cpuUsage();
    const { coverage } = assess(surveyOf(hall), planUnits(hall, planRequestSchema.parse({ units: 6, seed }))).plan;
    const { user, system } = process.cpuUsage(start);
    return {
      name: `hall, six units, seed ${seed}: playable floor`,
      value: percent(coverage.floor.playable),
      note: `${((user + system) / 1e6).toFixed(1)} s of processor; goal 90% in 30 s`,
    };
  });
  const shares = (contest: Contest): string => Object.values(contest).map(percent).join(' ');
  const contests = SAMPLE_ROOM_NAMES.flatMap((name) =>
    UNIT_COUNTS.map((units): Figure => {
      const { planned, demo } = againstTheDemo(name, units);
      return {
        name: `${name} with ${units}: playable floor, wall and both; dazzled`,
        value: shares(planned),
        note: `the demo's mounting ${shares(demo)}`,
      };
    }),
  );
  return [...halls, ...contests];
}

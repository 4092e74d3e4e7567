import { plannedLayout } from '../../scripts/planned-layout.js';
import { solveSite } from '../../server/jobs/solve/solve-site.js';
import { boundsOf } from '../../shared/geometry/polygon.js';
import { pick, seededRandom } from '../../shared/math/random.js';
import { radians } from '../../shared/math/scalar.js';
import { median, sum } from '../../shared/math/statistics.js';
import { add } from '../../shared/math/vec3.js';
import { assess, type Spot, surveyOf } from '../../shared/planning/assess.js';
import { planUnits } from '../../shared/planning/plan-units.js';
import type { PlanDraft } from '../../shared/planning/planned-rig.js';
import { planRequestSchema } from '../../shared/planning/request.js';
import type { Verdict } from '../../shared/rig/report.js';
import { SAMPLE_ROOM_NAMES, sampleRoom } from '../../shared/room/samples.js';
import { SENSOR_NAMES } from '../../shared/room/sensor-makes.js';
import { install } from '../../simulator/installation.js';
import { rectangularRoom } from '../../simulator/scene/rooms.js';
import { lightErrors, tiltDegrees } from './against-truth.js';
import { captureOffline } from './simulated-capture.js';

export interface PlanOutcome {
  description: string;
  verdict: Verdict;
  codes: string[];
  /** The median error of the worst projector, and how far the world's up is from the real one. Null if it failed. */
  trueMm: number | null;
  tiltDegrees: number | null;
}

/** Plans a sample room with random hardware, hangs the units in the simulator with an installer's errors, and calibrates once. */
export async function calibratePlan(seed: number): Promise<PlanOutcome> {
  const random = seededRandom(seed);
  const name = SAMPLE_ROOM_NAMES[seed % SAMPLE_ROOM_NAMES.length];
  const request = planRequestSchema.parse({
    seed,
    units: pick(random, [1, 2, 2, 3, 3, 4]),
    sensor: pick(random, ['kinect-v2', ...SENSOR_NAMES]),
    on: pick(random, [['floor'], ['floor', 'wall']]),
    mount: pick(random, ['ceiling', 'ceiling', 'walls']),
    projector: {
      ...pick(random, [
        { width: 1280, height: 720 },
        { width: 1920, height: 1080 },
      ]),
      throwRatio: pick(random, [0.5, 0.5, 0.8]),
      lumens: 3000,
      offsetPercent: pick(random, [0, 110]),
    },
  });
  const room = sampleRoom(name);
  const layout = plannedLayout(name, room, planUnits(room, request));
  const units = layout.mounts;
  const installation = install({ room: layout, units: units.length, sensor: request.sensor, seed });
  const memory = { rig: null, room: null, lenses: new Map() };
  const { result, report } = await solveSite({ ...(await captureOffline(installation)), problems: [], memory });
  const { sensor, on, mount, projector } = request;
  return {
    description: `${name}, ${units.length} ${sensor} from the ${mount} on ${on}, ${Object.values(projector).join(':')}`,
    verdict: report.verdict,
    codes: report.problems.map(({ code }) => code),
    trueMm: result && Math.max(...lightErrors(installation, result.rig).asSensed.map(median)),
    tiltDegrees: result && tiltDegrees(installation, result.rig),
  };
}

/** The simulator's usual projector, as a data sheet would give it. */
const DEMO_PROJECTOR = { width: 1280, height: 720, throwRatio: 0.6, lumens: 3000, offsetPercent: 120 };
const DEMO_SENSOR_TURN = radians(26);

export interface Contest {
  /** Shares that are playable. `both` is of the floor and the walls together, by area. */
  floor: number;
  wall: number;
  both: number;
  dazzled: number;
}

/** A plan, and the demo's own mounting fitted to the same room, with the same number of the same units. */
export function againstTheDemo(name: string, units: number): { planned: Contest; demo: Contest } {
  const room = sampleRoom(name);
  const survey = surveyOf(room);
  const request = planRequestSchema.parse({ units, projector: DEMO_PROJECTOR });
  const { min, max } = boundsOf(survey.space.outline);
  const poses = rectangularRoom(name, max[0] - min[0], max[1] - min[1], survey.space.ceilingY, [])
    .mounts.slice(0, units)
    .map(({ position, yaw, pitch }) => ({
      position: add(position, [(min[0] + max[0]) / 2, 0, (min[1] + max[1]) / 2]),
      yaw,
      pitch,
      sensorPitch: pitch + DEMO_SENSOR_TURN,
    }));
  const judge = (draft: PlanDraft): Contest => {
    const { plan, spots } = assess(survey, draft);
    const counted = spots.filter(({ surface }) => ['floor', 'wall'].includes(surface.label));
    const areaOf = (some: Spot[]): number => sum(some.map(({ areaM2 }) => areaM2));
    const both = areaOf(counted.filter(({ cover }) => cover === 'playable')) / areaOf(counted);
    return { floor: plan.coverage.floor.playable, wall: plan.coverage.wall.playable, both, dazzled: plan.dazzled };
  };
  return { planned: judge(planUnits(room, request)), demo: judge({ request, poses }) };
}

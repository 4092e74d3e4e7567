import { addScaled, UP } from '../shared/math/vec3.js';
import { assess, surveyOf } from '../shared/planning/assess.js';
import { lensOfProjector } from '../shared/planning/hardware.js';
import type { PlanDraft } from '../shared/planning/planned-rig.js';
import type { Room } from '../shared/room/room.js';
import { box, MATERIALS, placed } from '../simulator/scene/furniture.js';
import { gapTo, type RoomLayout } from '../simulator/scene/solids.js';
import { solidsOf } from './room-solids.js';

/** Only the optics matter to a client who watches, and a larger image would take longer to simulate. */
const MOST_PIXELS_ACROSS = 1920;
const CLEAR_OF_UNIT_M = 0.25;

/** A simulated room with planned units in it. Where the plan asks for a box in a picture, one stands there. */
export function plannedLayout(name: string, room: Room, draft: PlanDraft): RoomLayout {
  const { poses, request } = draft;
  const survey = surveyOf(room, request.room);
  const { floorY } = survey.space;
  const { units, problems } = assess(survey, draft).plan;
  const flat = problems.find(({ code }) => code === 'little-relief')?.devices ?? [];
  const cartons = units
    .filter((unit) => flat.includes(unit.name))
    .flatMap(({ lookAt: [x, , z], yaw }) =>
      placed([box([0, 0, 0], [0.6, 0.6, 0.5], MATERIALS.paintedWood)], x, z, yaw + 0.5),
    );
  const mounts = poses.map((pose) => ({ ...pose, position: addScaled(pose.position, UP, -floorY) }));
  const { solids, ...shape } = solidsOf(survey);
  // A device cannot look out of a solid, and boxes are coarser than what they stand for.
  const clear = solids.filter(
    (solid) =>
      ['wall', 'floor', 'ceiling'].includes(solid.role) ||
      mounts.every(({ position }) => gapTo(solid, position) > CLEAR_OF_UNIT_M),
  );
  const shrink = Math.min(1, MOST_PIXELS_ACROSS / request.projector.width);
  const [width, height] = [request.projector.width, request.projector.height].map((side) => Math.round(shrink * side));
  const { fx, cy } = lensOfProjector({ ...request.projector, width, height });
  return {
    name,
    ...shape,
    solids: [...clear, ...cartons],
    mounts,
    projector: { width, height, focal: fx, centreY: cy },
  };
}

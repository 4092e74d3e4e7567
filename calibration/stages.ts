import type { ProjectorFit, SensorLink, View } from '../shared/rig/observations.js';
import type { CapturedProjector, CapturedSensor } from './capture.js';
import { fitProjector } from './projector/fit-projector.js';
import type { Matches } from './registration/landmarks.js';
import { type DepthImage, registerPair } from './registration/register-pair.js';

/** The steps that a live room hands to its units. */
export interface UnitStages {
  fitProjector(view: View, projector: CapturedProjector): Promise<ProjectorFit>;
  registerPair(first: CapturedSensor, second: CapturedSensor, matches: Matches): Promise<SensorLink | null>;
}

export function depthImageOf({ model, scan }: CapturedSensor): DepthImage {
  return { lens: model.depthLens, depth: scan.depth };
}

/** The same steps in this process, for a saved capture. */
export const LOCAL_STAGES: UnitStages = {
  fitProjector: async (view, projector) => fitProjector(view, projector),
  registerPair: async (first, second, matches) => registerPair(depthImageOf(first), depthImageOf(second), matches),
};

import { fitCamera, type Imaged } from '../../../../calibration/fit-camera.js';
import type { Lens } from '../../../../shared/geometry/lens.js';
import { IDENTITY } from '../../../../shared/math/rigid.js';
import { DEPTH_SIZE } from './package.js';

/** Means of published factory lenses. Their centres differ by up to 10 pixels. */
export const TYPICAL_DEPTH_LENS: Lens = {
  ...DEPTH_SIZE,
  fx: 366,
  fy: 366,
  cx: 253,
  cy: 203,
  k1: 0.091,
  k2: -0.269,
  k3: 0.094,
};

/** These are the terms of the SDK's own model, so joints that seldom reach the corners still reveal them. */
const FITTED = { terms: ['fx', 'fy', 'cx', 'cy', 'k1', 'k2', 'k3'], pose: false } as const;
const MAX_RMS_PX = 0.3;

/** Null if the points follow no such lens. */
export function fitDepthLens(samples: Imaged[]): Lens | null {
  const { lens, rmsPx } = fitCamera(samples, { lens: TYPICAL_DEPTH_LENS, cameraFromPoints: IDENTITY }, FITTED);
  return rmsPx < MAX_RMS_PX ? lens : null;
}

import type { Lens } from '../../../shared/geometry/lens.js';
import type { Rigid } from '../../../shared/math/rigid.js';

// The Toolkit's devices have +X left and +Y up, its v axis points up, and it stores Kinect images mirrored.
// Each conversion here is its own inverse, so import and export share them.

export const DEPTH_SIZE = { width: 512, height: 424 };
export const COLOR_SIZE = { width: 1920, height: 1080 };

/** Between our device axes and the Toolkit's. */
export const HALF_TURN: Rigid = { rotation: [-1, 0, 0, 0, -1, 0, 0, 0, 1], translation: [0, 0, 0] };

export function flipCameraLens(lens: Lens): Lens {
  return { ...lens, cx: lens.width - 1 - lens.cx, cy: lens.height - lens.cy };
}

export function flipProjectorLens(lens: Lens): Lens {
  return { ...lens, cx: lens.width - lens.cx, cy: lens.height - lens.cy };
}

/** An import of one of these is a rig, and any other a room. */
export const isToolkitFile = (name: string): boolean => /\.xml$/i.test(name);

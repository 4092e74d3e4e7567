import type { EventEmitter } from 'node:events';
import { createRequire } from 'node:module';
import { InputError, messageOf } from '../../../../shared/errors.js';

export const DEPTH_SIZE = { width: 512, height: 424 };
export const COLOR_SIZE = { width: 1920, height: 1080 };
export const FRAME_TYPES = { color: 0x1, infrared: 0x2, body: 0x20, rawDepth: 0x400, depthColor: 0x800 };

/** Its position is in the SDK's axes (x left, y up). Its pixels are in the mirrored images, as shares of their sizes. */
export interface Joint {
  cameraX: number;
  cameraY: number;
  cameraZ: number;
  depthX: number;
  depthY: number;
  colorX: number;
  colorY: number;
  /** 0 lost, 1 inferred, 2 tracked. */
  trackingState: number;
  /** The same for the point of the floor under it, when a floor is known. */
  floorCameraX?: number;
  floorCameraY?: number;
  floorCameraZ?: number;
  floorDepthX?: number;
  floorDepthY?: number;
  floorColorX?: number;
  floorColorY?: number;
}

export interface BodyFrame {
  bodies: { tracked: boolean; joints?: Joint[] }[];
  /** Its normal points up and `w` is the sensor's height. All zero until the SDK has found the floor. */
  floorClipPlane?: { x: number; y: number; z: number; w: number };
}

/** Every image is mirrored. */
export type MultiSourceFrame = Partial<
  Record<'rawDepth' | 'depthColor' | 'color' | 'infrared', { buffer: Uint8Array }>
> & {
  body?: BodyFrame;
};

/** The part of the kinect2 package that is used. */
export interface Kinect2 extends EventEmitter {
  open(): boolean;
  openMultiSourceReader(options: { frameTypes: number; includeJointFloorData: boolean }): boolean;
}

export function loadKinect2(): Kinect2 {
  try {
    return new (createRequire(import.meta.url)('kinect2'))();
  } catch (error) {
    throw new InputError(
      process.platform === 'win32'
        ? `The kinect2 package did not load (${messageOf(error).split('\n')[0]}). Install the Kinect for Windows SDK 2.0, then run "npm install" again.`
        : 'The kinect-v2 driver needs Windows, the Kinect for Windows SDK 2.0 and the optional kinect2 package.',
    );
  }
}

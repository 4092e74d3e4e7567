import type { Vec3 } from '../../math/vec3.js';
import type { Opening } from '../../room/room.js';
import type { PlacedItem } from './layout.js';

/** What the master tells the layout page after every change. */
export interface PreviewState {
  items: PlacedItem[];
  seed: number;
  /** Whether this is exactly the layout that is stored with the site. */
  isConfirmed: boolean;
  isProjected: boolean;
}

/** The room, as the layout page draws it. */
export interface PreviewRoom {
  positions: Float32Array;
  indices: Uint32Array;
  colors: Uint8Array;
  openings: Opening[];
  middle: Vec3;
  /** Half the diagonal of the box around the room. */
  radius: number;
}

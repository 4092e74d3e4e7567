// The part of roomlight/game that is about the room.
export type { GameRoom } from '../shared/mapping/game-room.js';
export type { Spot, SpotQuery } from '../shared/mapping/spots.js';
export type { Orientation, Surface, SurfaceLabel } from '../shared/room/room.js';

// The part of roomlight/game that is about the room.
export type { Arrangement, Thing } from '../shared/mapping/arrangement.js';
export type { Footing, GameRoom, PointInfo, RayHit } from '../shared/mapping/game-room.js';
export type { LayoutItem, Relations } from '../shared/mapping/layout/items.js';
export type { PlacedItem } from '../shared/mapping/layout/layout.js';
export type { Spot, SpotQuery, Target } from '../shared/mapping/spot-query.js';
export type { WalkLimits } from '../shared/mapping/terrain/terrain.js';
export type { NamedPoint } from '../shared/room/points.js';
export type { Opening, Orientation, Surface, SurfaceLabel } from '../shared/room/room.js';

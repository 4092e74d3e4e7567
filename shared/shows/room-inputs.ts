// What the room gives to an ISF shader, for an input that has one of these as its name or as its value.

export const ROOM_IMAGES = ['silhouettes', 'touches', 'edges'] as const;
export const ROOM_POINTS = ['touch', 'player'] as const;
export type RoomImage = (typeof ROOM_IMAGES)[number];
export type RoomPoint = (typeof ROOM_POINTS)[number];

export const isRoomImage = (value: unknown): value is RoomImage => ROOM_IMAGES.includes(value as RoomImage);
export const isRoomPoint = (value: unknown): value is RoomPoint => ROOM_POINTS.includes(value as RoomPoint);

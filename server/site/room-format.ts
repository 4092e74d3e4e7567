import type { Room } from '../../shared/room/room.js';
import { roomSchema } from '../../shared/room/schema.js';
import type { StoredFormat } from './versioned-json.js';

export const ROOM_FORMAT: StoredFormat<Room> = { name: 'roomlight-room', version: 1, schema: roomSchema };

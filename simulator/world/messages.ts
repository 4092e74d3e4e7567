import { Packr } from 'msgpackr';
import { z } from 'zod';
import type { Gesture } from '../people/person.js';
import type { WorldEvent } from './world.js';

const vector = z.tuple([z.number(), z.number(), z.number()]);
const mask = z.custom<Uint8Array>((value) => value instanceof Uint8Array);
const layer = z.object({ color: vector, columns: mask, rows: mask });

/** What devices and the viewer ask of the simulator. */
export const requestSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('show'), id: z.int(), unit: z.int().min(0), pattern: z.array(layer).max(16).nullable() }),
  z.object({
    type: z.literal('act'),
    action: z.discriminatedUnion('do', [
      z.object({ do: z.enum(['walk', 'shoot']), point: vector }),
      z.object({ do: z.literal('touch'), point: vector, normal: vector }),
    ]),
    /** A visitor's click cuts in; the viewer's own play waits for an idle player. */
    urgent: z.boolean(),
  }),
]);

export type Request = z.infer<typeof requestSchema>;
export type Notice = WorldEvent | { type: 'shown'; id: number } | { type: 'unable'; action: Gesture['do'] };

const packr = new Packr({ moreTypes: true, useRecords: false });

export const pack = (message: Request | Notice): Uint8Array<ArrayBuffer> =>
  packr.pack(message) as Uint8Array<ArrayBuffer>;
export const unpack = (bytes: ArrayBuffer | Uint8Array): unknown =>
  packr.unpack(bytes instanceof Uint8Array ? bytes : new Uint8Array(bytes));

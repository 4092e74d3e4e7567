// A recording is a signature, then chunks: a header, one for each file that the header lists as attached, and one for each
// frame. A chunk is its length and its CRC-32, both little-endian uint32, and then MessagePack. Nothing is ever rewritten,
// so a crash can only cut the last chunk short.
import { crc32, deflateSync, inflateSync } from 'node:zlib';
import { z } from 'zod';
import type { Image } from '../../../shared/devices/image.js';
import type { SensorFrame, SensorInfo } from '../../../shared/devices/sensor.js';
import { pack, unpack } from '../../../shared/protocol/message-pack.js';
import { sensorInfoSchema } from '../../../shared/protocol/messages.js';
import { jointsSchema } from '../../../shared/protocol/observation.js';
import { imageSideSchema } from '../../../shared/rig/schema.js';
import { arraySchema, describeIssue, vec3Schema } from '../../../shared/validation.js';
import { decodeRvl, encodeRvl } from './depth-codec.js';

export const SIGNATURE = Buffer.from('roomlight-recording\n');
export const CHUNK_PREFIX_BYTES = 8;
export const MAX_CHUNK_BYTES = 64 * 1024 * 1024;
/** Version 2 added attachments. A recording without any is written as version 1, which every release reads. */
const VERSION = 2;
const MAX_ATTACHMENTS = 1000;

const bytes = arraySchema<Uint8Array>(Uint8Array);
const picture = z.object({ width: imageSideSchema, height: imageSideSchema, channels: z.literal([1, 3]), data: bytes });
const frameSchema = z.object({
  time: z.number(),
  depthMm: bytes.nullish(),
  infrared: bytes.nullish(),
  color: picture.nullish(),
  luma: picture.nullish(),
  gravity: vec3Schema.nullish(),
  skeletons: z.array(jointsSchema).nullish(),
});

function chunkOf(value: object): Buffer {
  const body = pack(value);
  const prefix = Buffer.alloc(CHUNK_PREFIX_BYTES);
  prefix.writeUInt32LE(body.length, 0);
  prefix.writeUInt32LE(crc32(body), 4);
  return Buffer.concat([prefix, body]);
}

function parsed<T>(schema: z.ZodType<T>, value: unknown): T {
  const result = schema.safeParse(value);
  if (!result.success) throw new Error(describeIssue(result.error));
  return result.data;
}

/** All that comes before the frames. */
export function encodeHeader(info: SensorInfo, attached: Record<string, Uint8Array> = {}): Buffer {
  const attachments = Object.keys(attached);
  const header = attachments.length > 0 ? { version: VERSION, info, attachments } : { version: 1, info };
  return Buffer.concat([SIGNATURE, chunkOf(header), ...Object.values(attached).map((data) => chunkOf({ data }))]);
}

export function decodeHeader(body: Buffer): { info: SensorInfo; attachments: string[] } {
  const header = parsed(z.looseObject({ version: z.int() }), unpack(body));
  if (header.version > VERSION)
    throw new Error(`it has format version ${header.version}, and this Roomlight reads up to ${VERSION}`);
  const attachments = z.array(z.string()).max(MAX_ATTACHMENTS).default([]);
  return parsed(z.object({ info: sensorInfoSchema, attachments }), header);
}

export const decodeAttachment = (body: Buffer): Uint8Array => parsed(z.object({ data: bytes }), unpack(body)).data;

export function encodeFrame({ time, depthMm, infrared, color, luma, gravity, skeletons }: SensorFrame): Buffer {
  const deflated = (image?: Image): Image | undefined =>
    image && { ...image, data: deflateSync(image.data, { level: 1 }) };
  return chunkOf({
    time,
    depthMm: depthMm && encodeRvl(depthMm),
    infrared: infrared && encodeRvl(infrared),
    color: deflated(color),
    luma: deflated(luma),
    gravity,
    skeletons,
  });
}

function inflated(data: Uint8Array, size: number): Uint8Array {
  try {
    return new Uint8Array(inflateSync(data, { maxOutputLength: size }));
  } catch {
    throw new Error('a picture is damaged, or larger than it says');
  }
}

export function decodeFrame(body: Buffer, { model: { depthLens } }: SensorInfo): SensorFrame {
  const stored = parsed(frameSchema, unpack(body));
  const frame: SensorFrame = { time: stored.time };
  for (const stream of ['depthMm', 'infrared'] as const)
    if (stored[stream]) frame[stream] = decodeRvl(stored[stream], depthLens.width * depthLens.height);
  for (const stream of ['color', 'luma'] as const) {
    const image = stored[stream];
    if (!image) continue;
    const size = image.width * image.height * image.channels;
    frame[stream] = { ...image, data: inflated(image.data, size) };
    if (frame[stream].data.length !== size) throw new Error('a picture is cut off');
  }
  if (stored.gravity) frame.gravity = stored.gravity;
  if (stored.skeletons) frame.skeletons = stored.skeletons;
  return frame;
}

import { z } from 'zod';
import { FIT_FAILURES, STRIPE_STATES } from '../rig/observations.js';
import { imageSideSchema, lensSchema, regionSchema, responseSchema, rigidSchema } from '../rig/schema.js';
import { arraySchema, nameSchema, vec2Schema, vec3Schema } from '../validation.js';

export const PREVIEW_STREAMS = ['depth', 'color', 'infrared'] as const;
const floats = arraySchema<Float32Array>(Float32Array);
const bytes = arraySchema<Uint8Array>(Uint8Array);
const nothing = z.null();

export const patternSchema = z.array(z.object({ color: vec3Schema, columns: bytes, rows: bytes })).max(16);
export const projectorSchema = z.object({ name: nameSchema, width: imageSideSchema, height: imageSideSchema });

const greyImageSchema = z
  .object({ width: imageSideSchema, height: imageSideSchema, channels: z.literal(1), data: bytes })
  .refine(({ width, height, data }) => data.length === width * height, 'its size is wrong');
const scanSchema = z.object({ depth: floats, noise: floats, color: bytes.nullable(), gravity: vec3Schema.nullable() });
const depthImageSchema = z.object({ lens: lensSchema, depth: floats });
const correspondenceFields = {
  points: floats,
  normals: floats,
  pixels: floats,
  confidences: floats,
  sources: arraySchema<Uint32Array>(Uint32Array),
};
const edgeSchema = z.object({
  point: vec3Schema,
  outwards: vec2Schema,
  gap: z.int().min(0).max(3),
  step: z.number(),
  candidates: z.array(vec2Schema),
  stripes: z.enum(STRIPE_STATES),
});
export const viewSchema = z
  .object({
    ...correspondenceFields,
    sensor: nameSchema,
    projector: nameSchema,
    clippedShare: z.number(),
    // A unit of an earlier release sends neither.
    edges: z.array(edgeSchema).default([]),
    depthless: floats.default(new Float32Array()),
  })
  .refine(({ points, normals, pixels, confidences, sources: { length } }) => {
    return (
      points.length === 3 * length &&
      normals.length === 3 * length &&
      pixels.length === 2 * length &&
      confidences.length === length
    );
  }, 'its arrays differ in length');

const forSensor = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape & { sensor: typeof nameSchema }> =>
  z.object({ ...shape, sensor: nameSchema });

/** What the master asks of a unit. Every time is the master's. */
export const CALLS = {
  /** With the sizes that their displays have now. */
  listProjectors: { input: nothing, output: z.array(projectorSchema) },
  /** Every `stride`th pixel of a live depth frame, in both directions. Play goes on. */
  glance: { input: forSensor({ stride: z.int().min(1) }), output: arraySchema<Uint16Array>(Uint16Array) },
  /** A small JPEG of the next frame. With `maySwitch`, a stream that is not running is started for a moment. */
  preview: { input: forSensor({ stream: z.enum(PREVIEW_STREAMS), maySwitch: z.boolean() }), output: bytes },
  /** The end of the unit's log, as JSON lines. */
  log: { input: nothing, output: z.string() },
  /** Returns the time at which the picture left the computer. */
  show: { input: z.object({ projector: nameSchema, pattern: patternSchema.nullable() }), output: z.number() },
  /** Averages the still room. The sensor then stays in capture until `resume`. */
  scan: { input: forSensor({}), output: scanSchema },
  /** Remembers the present picture, for `watch`. With `isLit` it shows stripes, on which the camera fixes its exposure. */
  remember: { input: forSensor({ isLit: z.boolean().optional() }), output: nothing },
  /** Waits until the picture has changed and settled. Null if it has not by `until`. */
  watch: {
    input: forSensor({ until: z.number() }),
    output: z
      .object({
        time: z.number(),
        sinceLastFrame: z.number(),
        share: z.number(),
        region: regionSchema,
        // A unit of an earlier release sends none of these, and must be waited for after every pattern.
        footprint: z.object({ columns: z.int().min(1), blocks: bytes }).optional(),
        unchangedAt: z.number().optional(),
        framePeriod: z.number().optional(),
      })
      .nullable(),
  },
  /** Keeps a region of the first frame from `notBefore` on, as frame `index` of the sighting of a projector. Returns its time. */
  grab: {
    input: forSensor({
      projector: nameSchema,
      index: z.int().min(0).max(255),
      notBefore: z.number(),
      region: regionSchema,
      /** Parts that other projectors light meanwhile. They are kept black. */
      without: z.array(regionSchema),
    }),
    output: z.number().nullable(),
  },
  /** The pairs of a sighting that must be shown again. With `isStrict`, most of them may be bad. */
  verify: { input: forSensor({ projector: nameSchema, isStrict: z.boolean() }), output: z.array(z.int().min(0)) },
  /** Ends a sighting. Its frames stay with the unit, for `fetchFrame`. Frames after the stripes give the response. */
  decode: {
    input: forSensor({ projector: projectorSchema }),
    output: z.object({
      view: viewSchema,
      response: responseSchema.nullable(),
      extension: z.enum(['.png', '.jpg']).default('.png'),
    }),
  },
  /** The first colour frame from `notBefore` on, as RGB on the depth image's grid. No stripes can be grabbed after it. */
  photograph: { input: forSensor({ notBefore: z.number() }), output: bytes },
  /** Ends a sighting, and gives small copies of its frames instead of decoding them. */
  takeFrames: { input: forSensor({ projector: nameSchema }), output: z.array(greyImageSchema).min(1) },
  /** One frame of a decoded sighting, as a file with the extension that `decode` gave. */
  fetchFrame: { input: forSensor({ projector: nameSchema, index: z.int().min(0) }), output: bytes },
  fitProjector: {
    input: z.object({ view: viewSchema, projector: projectorSchema }),
    output: z.union([
      z.object({ lens: lensSchema, projectorFromPoints: rigidSchema }),
      z.object({ failure: z.enum(FIT_FAILURES) }),
    ]),
  },
  registerPair: {
    input: z.object({
      first: depthImageSchema,
      second: depthImageSchema,
      matches: z.object({ first: z.array(vec3Schema), second: z.array(vec3Schema) }),
    }),
    output: z.object({ firstFromSecond: rigidSchema, inliers: z.int().min(0) }).nullable(),
  },
  /** Ends a capture: the projectors return to the game, and the sensors to watching players. */
  resume: { input: nothing, output: nothing },
};

export type CallName = keyof typeof CALLS;
export type CallInput<Name extends CallName> = z.infer<(typeof CALLS)[Name]['input']>;
export type CallOutput<Name extends CallName> = z.infer<(typeof CALLS)[Name]['output']>;
export type CallHandlers = { [Name in CallName]: (input: CallInput<Name>) => Promise<CallOutput<Name>> };
export const CALL_NAMES = Object.keys(CALLS) as [CallName, ...CallName[]];

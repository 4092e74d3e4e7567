import { z } from 'zod';
import { DEFAULT_EVENNESS } from '../light/white-level.js';
import { rigSchema, sensorModelSchema } from '../rig/schema.js';
import { roomSchema } from '../room/schema.js';
import { arraySchema, nameSchema, vec3Schema } from '../validation.js';
import { CALL_NAMES, patternSchema, projectorSchema } from './calls.js';
import { deviceFaultSchema } from './faults.js';
import { drawingSchema, selfReportSchema, unitStatusSchema } from './health.js';
import { deadAreaSchema, particlesSchema, perceptsSchema, playerSchema } from './observation.js';

export const PROTOCOL_VERSION = 1;
export const MAX_DEVICES_PER_UNIT = 8;

const message = <Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<Shape & { type: z.ZodLiteral<Type> }> => z.object({ ...shape, type: z.literal(type) });

const plainData = z.custom<object>((value) => typeof value === 'object' && value !== null, 'expected an object');
const entity = z.object({
  id: z.int(),
  kind: z.string(),
  position: vec3Schema,
  quaternion: z.tuple([z.number(), z.number(), z.number(), z.number()]),
  velocity: vec3Schema.default([0, 0, 0]),
  radius: z.number(),
  data: plainData,
  bornAt: z.number(),
  lifetime: z.number().nullable(),
  hittable: z.boolean(),
});

const events = z
  .array(
    z.object({
      number: z.int(),
      name: z.string(),
      time: z.number(),
      position: vec3Schema.nullable(),
      data: z.unknown(),
    }),
  )
  .optional();
const gameClock = { revision: z.int(), epoch: z.number(), pausedAt: z.number().nullish() };

const status = z.object({
  mode: z.enum(['idle', 'calibrating', 'scanning', 'playing']),
  tick: z.int(),
  units: z.array(unitStatusSchema),
  experience: z.string().nullable(),
  progress: z.object({ message: z.string(), fraction: z.number() }).nullable(),
  calibration: z.object({ verdict: z.enum(['pass', 'warn', 'fail']), medianMm: z.number().nullable() }).nullable(),
  /** Why the last calibration, scan or game stopped, if it failed. */
  error: z.string().nullable(),
});

/** What there is to draw: a room, a rig, and the view of the running experience. */
const stage = z.object({
  rig: rigSchema.nullable(),
  room: roomSchema,
  /** `path` is the URL folder of its view.js and its assets, and is new for every start. */
  experience: z.object({ name: z.string(), path: z.string().regex(/^\/experience\/[\w-]+\/$/) }).nullable(),
});

const sensing = z.object({
  /** Whether the game wants proxy particles, which cost the units most of their work. */
  particles: z.boolean(),
  sensors: z.array(
    z.object({
      name: nameSchema,
      /** From light reaching the sensor to its observation reaching the master. */
      delay: z.number(),
      disturbed: z.boolean(),
      /** Where it cannot sense a touch. */
      deadAreas: z.array(deadAreaSchema),
    }),
  ),
  /** Pairs of disturbed sensors that look at the same space. */
  interference: z.array(z.tuple([nameSchema, nameSchema])),
});

/** The operator's settings for every projector and speaker. */
export const outputSchema = z.object({
  /** A share of the light. */
  brightness: z.number().min(0).max(1),
  /** 0 is the brightest picture that the projectors can give, and 1 the most even. */
  evenness: z.number().min(0).max(1),
  volume: z.number().min(0).max(1),
  /** No light and no sound, while the game goes on. */
  blackout: z.boolean(),
  /** Keeps light out of the players' faces. */
  maskFaces: z.boolean(),
});
export const FULL_OUTPUT: Output = {
  brightness: 1,
  evenness: DEFAULT_EVENNESS,
  volume: 1,
  blackout: false,
  maskFaces: false,
};
/** Also as the first release stored and sent it. */
export const wholeOutputSchema = outputSchema.extend({
  evenness: outputSchema.shape.evenness.default(DEFAULT_EVENNESS),
});

/** What the master tells every follower, and units pass on to their pages. */
const feed = [
  message('stage', { stage: stage.nullable() }),
  message('snapshot', {
    ...gameClock,
    run: z.string().optional(),
    state: plainData,
    entities: z.array(entity),
    trends: arraySchema<Float32Array>(Float32Array).optional(),
    events,
  }),
  message('delta', {
    ...gameClock,
    state: plainData.nullable(),
    removed: z.array(z.int()).optional(),
    motion: arraySchema<Uint8Array>(Uint8Array).nullish(),
    edits: z.array(entity.pick({ id: true, radius: true, data: true, lifetime: true, hittable: true })).optional(),
    spawned: z.array(entity).optional(),
    events,
  }),
  message('players', { players: z.array(playerSchema) }),
  message('sensing', { sensing }),
  message('status', { status }),
  message('output', { output: wholeOutputSchema }),
] as const;

const stream = z.enum(['depth', 'color', 'luma', 'infrared']);
export const sensorInfoSchema = z.object({
  product: z.string().max(200),
  model: sensorModelSchema,
  streams: z.array(stream).max(8),
  exclusive: z.array(z.tuple([stream, stream])).max(16),
  latency: z.number().min(0).max(2),
  advice: z.string().max(500).optional(),
});

const version = z.literal(PROTOCOL_VERSION);

/** The first message on every connection. */
export const helloSchema = z.discriminatedUnion('role', [
  message('hello', {
    version,
    role: z.literal('unit'),
    name: nameSchema,
    /** New whenever its process starts, which tells a restart from a lost connection. */
    run: z.string().max(64).optional(),
    sensors: z.array(z.object({ name: nameSchema, info: sensorInfoSchema })).max(MAX_DEVICES_PER_UNIT),
    projectors: z.array(projectorSchema).max(MAX_DEVICES_PER_UNIT),
  }),
  message('hello', { version, role: z.literal('viewer') }),
  /** A projector's page, to its unit. The size is in physical pixels. */
  message('hello', { version, role: z.literal('page'), projector: nameSchema, width: z.int(), height: z.int() }),
]);

/** Towards the master. */
export const upstreamSchema = z.discriminatedUnion('type', [
  /** `heard` is the time in the last pong, which tells the other side how far behind this one is. */
  message('ping', { sent: z.number(), heard: z.number().optional() }),
  message('health', selfReportSchema.shape),
  /** A delta was missed, so a snapshot is needed. */
  message('resync', {}),
  message('result', { id: z.int(), value: z.unknown() }),
  message('failure', { id: z.int(), reason: z.string().max(2000) }),
  message('observation', {
    sensor: nameSchema,
    /** When the light reached the sensor. */
    time: z.number(),
    ...perceptsSchema.shape,
  }),
  /** Follows each observation while the game asks for them. */
  message('particles', { sensor: nameSchema, particles: particlesSchema }),
  message('controller', {
    /** The page's own number for it. */
    slot: z.int().min(0).max(15),
    /** Null when it is unplugged. */
    reading: z
      .object({ axes: z.array(z.number().min(-1).max(1)).max(4), buttons: z.array(z.number().min(0).max(1)).max(17) })
      .nullable(),
  }),
  /** All that is wrong with a unit's devices now. */
  message('faults', { faults: z.array(deviceFaultSchema).max(8 * MAX_DEVICES_PER_UNIT) }),
  message('shown', { id: z.int() }),
  /** From a projector's page to its unit. */
  message('drawing', drawingSchema.shape),
]);

/** Away from the master. */
export const downstreamSchema = z.discriminatedUnion('type', [
  ...feed,
  message('pong', { sent: z.number(), time: z.number() }),
  message('call', { id: z.int(), name: z.enum(CALL_NAMES), input: z.unknown() }),
  message('pattern', { id: z.int(), pattern: patternSchema.nullable() }),
]);

export type Hello = z.infer<typeof helloSchema>;
export type UnitHello = Extract<Hello, { role: 'unit' }>;
export type Upstream = z.infer<typeof upstreamSchema>;
export type Downstream = z.infer<typeof downstreamSchema>;
export type FeedMessage = z.infer<(typeof feed)[number]>;
export type Observation = Extract<Upstream, { type: 'observation' }>;
export type Output = z.infer<typeof outputSchema>;
export type Sensing = z.infer<typeof sensing>;
export type TrackedPlayer = z.infer<typeof playerSchema>;
export type Status = z.infer<typeof status>;
export type Stage = z.infer<typeof stage>;

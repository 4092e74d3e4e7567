import { z } from 'zod';
import { JOINT_COUNT } from '../devices/sensor.js';
import { FLOATS_PER_PARTICLE } from '../game/particles.js';
import { arraySchema, vec3Schema } from '../validation.js';

/** The most that one sensor reports in one frame. */
export const MOST = { people: 32, contacts: 64, shots: 16, particles: 1500 };

const floats = (fits: (length: number) => boolean): z.ZodType<Float32Array> =>
  arraySchema<Float32Array>(Float32Array).refine(
    (values) => fits(values.length) && values.every(Number.isFinite),
    'has the wrong length or is not finite',
  );

/** A skeleton that a sensor tracks, in the world. */
export const jointsSchema = z.object({
  positions: floats((length) => length === 3 * JOINT_COUNT),
  confidences: floats((length) => length === JOINT_COUNT),
});

const foot = z.object({ position: vec3Schema, isDown: z.boolean() });

/** A player, as the master tells the pages. */
export const playerSchema = z.object({
  id: z.int(),
  head: vec3Schema,
  velocity: vec3Schema.optional(),
  position: vec3Schema.optional(),
  feet: z.array(foot).max(2).optional(),
  joints: jointsSchema.optional(),
});

const sighting = z.object({
  head: vec3Schema,
  /** False when the image cuts the head off. `head` is then the top of what is seen. */
  isWhole: z.boolean(),
  /** The end of an outstretched arm. */
  hand: vec3Schema.nullable(),
  joints: jointsSchema.optional(),
});

const contact = z.object({
  /** The sensor's own, which lasts from landing to lifting. */
  id: z.int(),
  by: z.enum(['touch', 'stomp']),
  position: vec3Schema,
  normal: vec3Schema,
  /** At which it landed. */
  speed: z.number(),
});

export const deadAreaSchema = z.object({ centre: vec3Schema, areaM2: z.number() });

/** What one sensor finds in one frame, in the room's world. */
export const perceptsSchema = z.object({
  people: z.array(sighting).max(MOST.people),
  /** All that are down, so that a lost message loses no lifting. */
  contacts: z.array(contact).max(MOST.contacts),
  /** Those that began in this frame. */
  shots: z.array(vec3Schema).max(MOST.shots),
  /** The share of the unoccupied room that drops out or reads beyond its noise. */
  disturbedShare: z.number(),
  /** Sent now and then. */
  deadAreas: z.array(deadAreaSchema).max(64).optional(),
  /** Sent while the game asks for them. */
  particles: floats(
    (length) => length % FLOATS_PER_PARTICLE === 0 && length <= FLOATS_PER_PARTICLE * MOST.particles,
  ).optional(),
});

export type Percepts = z.infer<typeof perceptsSchema>;
export type Sighting = z.infer<typeof sighting>;
export type Contact = z.infer<typeof contact>;
export type DeadArea = z.infer<typeof deadAreaSchema>;

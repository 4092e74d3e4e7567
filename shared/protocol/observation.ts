import { z } from 'zod';
import { JOINT_COUNT } from '../devices/sensor.js';
import { OUTLINE_BYTES } from '../game/outline.js';
import { FLOATS_PER_PARTICLE } from '../game/particles.js';
import { arraySchema, vec3Schema } from '../validation.js';

/** The most that one sensor reports in one frame. */
export const MOST = { people: 32, contacts: 64, shots: 16, balls: 16, particles: 1500 };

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
/** `weight` is how much of the shoe shows, from 0 to 1. */
const seenFoot = foot.extend({ weight: z.number().min(0).max(1) });
const outline = arraySchema<Uint8Array>(Uint8Array).refine(
  ({ length }) => length === OUTLINE_BYTES,
  'has the wrong length',
);

/** A player, as the master tells the pages. */
export const playerSchema = z.object({
  id: z.int(),
  head: vec3Schema,
  velocity: vec3Schema.optional(),
  position: vec3Schema.optional(),
  feet: z.array(foot).max(2).optional(),
  outline: outline.optional(),
  joints: jointsSchema.optional(),
});

const sighting = z.object({
  head: vec3Schema,
  /** False when the head is hidden or off the image. `head` is then the top of what is seen. */
  isWhole: z.boolean(),
  /** It may be furniture that was moved, so it can carry a player on but never begin one. */
  isDoubtful: z.boolean().optional(),
  position: vec3Schema.optional(),
  feet: z.array(seenFoot).max(2).optional(),
  outline: outline.optional(),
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
  /** Whose limb it is, as an index into the frame's people. */
  person: z.int().min(0).optional(),
});

/** Where a ball met the room, so many seconds before the frame. */
const ballImpact = z.object({
  position: vec3Schema,
  velocity: vec3Schema,
  ago: z.number().min(0).max(1),
  /** Only the way back was seen, and `velocity` is that of the rebound. */
  isRebound: z.boolean().optional(),
});

/** A ball that has left the sensor's view in mid-air, as it was last seen. */
const ballFlight = ballImpact.omit({ isRebound: true }).extend({ radius: z.number().min(0).max(1) });

export const deadAreaSchema = z.object({ centre: vec3Schema, areaM2: z.number() });

export const particlesSchema = floats(
  (length) => length % FLOATS_PER_PARTICLE === 0 && length <= FLOATS_PER_PARTICLE * MOST.particles,
);

/** What one sensor finds in one frame, in the room's world. */
export const perceptsSchema = z.object({
  people: z.array(sighting).max(MOST.people),
  /** All that are down, so that a lost message loses no lifting. */
  contacts: z.array(contact).max(MOST.contacts),
  /** Those that began in this frame. */
  shots: z.array(vec3Schema).max(MOST.shots),
  balls: z.array(ballImpact).max(MOST.balls).optional(),
  flights: z.array(ballFlight).max(MOST.balls).optional(),
  /** The share of the unoccupied room that drops out or reads beyond its noise. */
  disturbedShare: z.number(),
  /** Sent now and then. */
  deadAreas: z.array(deadAreaSchema).max(64).optional(),
  /** A unit sends them in a message of their own, but may put them here. */
  particles: particlesSchema.optional(),
});

export type Percepts = z.infer<typeof perceptsSchema>;
export type Sighting = z.infer<typeof sighting>;
export type Contact = z.infer<typeof contact>;
export type DeadArea = z.infer<typeof deadAreaSchema>;
export type SeenFoot = z.infer<typeof seenFoot>;
export type BallImpact = z.infer<typeof ballImpact>;
export type BallFlight = z.infer<typeof ballFlight>;

import { z } from 'zod';
import { arraySchema, nameSchema, vec2Schema, vec3Schema } from '../validation.js';
import { OPENING_KINDS, OPENING_SOURCES, ORIENTATIONS, type Room, SURFACE_LABELS } from './room.js';

const outlineSchema = z.array(z.array(vec2Schema).min(3));

const surfaceSchema = z.object({
  id: nameSchema,
  label: z.enum(SURFACE_LABELS),
  foundLabel: z.enum(SURFACE_LABELS).optional(),
  orientation: z.enum(ORIENTATIONS),
  normal: vec3Schema,
  offset: z.number(),
  areaM2: z.number().nonnegative(),
  uAxis: vec3Schema,
  outline: outlineSchema,
});

const meshSchema = z
  .object({
    positions: arraySchema<Float32Array>(Float32Array),
    indices: arraySchema<Uint32Array>(Uint32Array),
    colors: arraySchema<Uint8Array>(Uint8Array),
    surfaceOfTriangle: arraySchema<Int32Array>(Int32Array),
  })
  .refine(
    ({ positions, indices, colors, surfaceOfTriangle }) =>
      colors.length === positions.length &&
      indices.length === 3 * surfaceOfTriangle.length &&
      positions.every(Number.isFinite) &&
      indices.every((vertex) => 3 * vertex + 2 < positions.length),
    'its arrays do not fit together',
  );

const planSchema = z.object({
  rooms: z.array(z.object({ id: nameSchema, outline: outlineSchema, floorY: z.number(), ceilingY: z.number() })),
  openings: z.array(
    z.object({
      kind: z.enum(OPENING_KINDS),
      centre: vec3Schema,
      normal: vec3Schema,
      width: z.number().positive(),
      height: z.number().positive(),
      source: z.enum(OPENING_SOURCES),
    }),
  ),
});

export const MAX_TAGS = 500;
export const MAX_TAG_SIDE_M = 200;
const tagSide = z.number().positive().max(MAX_TAG_SIDE_M);

export const tagSchema = z.object({
  name: nameSchema,
  centre: vec3Schema,
  size: z.tuple([tagSide, tagSide, tagSide]),
  yaw: z.number().default(0),
  label: z.enum(SURFACE_LABELS).optional(),
  source: z.literal('import').optional(),
});

export const roomSchema: z.ZodType<Room> = z
  .object({
    surfaces: z.array(surfaceSchema),
    mesh: meshSchema,
    guessed: meshSchema.optional(),
    plan: planSchema,
    tags: z.array(tagSchema).max(MAX_TAGS),
    isUnscanned: z.literal(true).optional(),
  })
  .refine(
    ({ surfaces, mesh, guessed = mesh }) =>
      [mesh, guessed].every(({ surfaceOfTriangle }) =>
        surfaceOfTriangle.every((index) => index >= -1 && index < surfaces.length),
      ),
    'a triangle belongs to a surface that is not listed',
  );

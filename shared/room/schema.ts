import { z } from 'zod';
import { arraySchema, nameSchema, vec2Schema, vec3Schema } from '../rig/schema.js';
import { ORIENTATIONS, type Room, SURFACE_LABELS } from './room.js';

const surfaceSchema = z.object({
  id: nameSchema,
  label: z.enum(SURFACE_LABELS),
  orientation: z.enum(ORIENTATIONS),
  normal: vec3Schema,
  offset: z.number(),
  areaM2: z.number().nonnegative(),
  uAxis: vec3Schema,
  outline: z.array(z.array(vec2Schema).min(3)),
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

export const roomSchema: z.ZodType<Room> = z
  .object({ surfaces: z.array(surfaceSchema), mesh: meshSchema })
  .refine(
    ({ surfaces, mesh }) => mesh.surfaceOfTriangle.every((index) => index >= -1 && index < surfaces.length),
    'a triangle belongs to a surface that is not listed',
  );

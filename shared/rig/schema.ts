import { z } from 'zod';
import type { Region } from '../devices/image.js';
import type { SensorModel } from '../devices/sensor.js';
import type { Lens } from '../geometry/lens.js';
import type { Rigid } from '../math/rigid.js';
import { isRotation } from '../math/rotation.js';
import { arraySchema, nameSchema, vec3Schema } from '../validation.js';
import type { Problem } from './report.js';
import { type ProjectorResponse, REFLECTION_GRID, type Rig } from './rig.js';

export const MAX_IMAGE_SIDE = 8192;
export const MAX_DEVICES = 64;

const real = z.number();
export const imageSideSchema = z.int().min(2).max(MAX_IMAGE_SIDE);

export const rigidSchema: z.ZodType<Rigid> = z.object({
  rotation: z
    .tuple([real, real, real, real, real, real, real, real, real])
    .refine((m) => isRotation(m), 'not a rotation'),
  translation: vec3Schema,
});

export const lensSchema: z.ZodType<Lens> = z.object({
  width: imageSideSchema,
  height: imageSideSchema,
  fx: real.positive(),
  fy: real.positive(),
  cx: real,
  cy: real,
  k1: real,
  k2: real,
  k3: real.optional(),
  k4: real.optional(),
  k5: real.optional(),
  k6: real.optional(),
  p1: real.optional(),
  p2: real.optional(),
});

export const sensorModelSchema: z.ZodType<SensorModel> = z.object({
  depthLens: lensSchema,
  color: z.object({ lens: lensSchema, colorFromDepth: rigidSchema }).nullable(),
});

const ramp = z.array(real).min(2).max(256);

export const responseSchema: z.ZodType<ProjectorResponse> = z.object({
  levels: ramp,
  grey: ramp,
  red: ramp,
  green: ramp,
  blue: ramp,
  blackLevel: real.nullable(),
});

const reflectionCells = (channels: number): z.ZodType<Uint16Array> =>
  arraySchema<Uint16Array>(Uint16Array).refine(
    ({ length }) => length === channels * REFLECTION_GRID.width * REFLECTION_GRID.height,
    'it does not fill its grid',
  );
export const reflectedSchema = reflectionCells(3);

export const problemSchema: z.ZodType<Problem> = z.object({
  code: z.string(),
  severity: z.enum(['warn', 'fail']),
  devices: z.array(nameSchema),
  message: z.string(),
  remedy: z.string(),
});

export const rigSchema: z.ZodType<Rig> = z.object({
  sensors: z
    .array(
      z.object({
        name: nameSchema,
        unit: nameSchema,
        model: sensorModelSchema,
        depthBias: z.object({ offset: real, scale: real.positive() }),
        worldFromSensor: rigidSchema,
      }),
    )
    .max(MAX_DEVICES),
  projectors: z
    .array(
      z.object({
        name: nameSchema,
        unit: nameSchema,
        lens: lensSchema,
        worldFromProjector: rigidSchema,
        focalSigmaPercent: real.optional(),
        response: responseSchema.optional(),
        reflection: z.object({ light: reflectedSchema, depthMm: reflectionCells(1) }).optional(),
      }),
    )
    .max(MAX_DEVICES),
  up: z.enum(['given', 'doubtful']).optional(),
  planned: z.record(z.string(), z.unknown()).optional(),
});

export const regionSchema: z.ZodType<Region> = z.object({
  x: z.int().min(0),
  y: z.int().min(0),
  width: imageSideSchema,
  height: imageSideSchema,
});

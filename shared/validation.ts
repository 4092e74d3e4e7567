import { z } from 'zod';

export const nameSchema = z.string().min(1).max(100);
export const vec2Schema = z.tuple([z.number(), z.number()]);
export const vec3Schema = z.tuple([z.number(), z.number(), z.number()]);

/** The first thing that a schema refused, as "path: reason". */
export function describeIssue(error: z.ZodError): string {
  const [{ path, message }] = error.issues;
  return path.length > 0 ? `${path.join('.')}: ${message}` : message;
}

/** Like `z.instanceof`, but it keeps the array's ordinary type. */
export function arraySchema<T extends ArrayBufferView>(type: { new (length: number): T; name: string }): z.ZodType<T> {
  return z.custom<T>((value) => value instanceof type, `expected a ${type.name}`);
}

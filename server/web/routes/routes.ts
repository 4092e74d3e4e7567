import type { z } from 'zod';
import { InputError } from '../../../shared/errors.js';
import { describeIssue } from '../../../shared/validation.js';
import type { Reply } from '../http/static-files.js';
import type { WebRequest } from '../http/web-server.js';
import type { Master } from '../master-parts.js';

/** Handlers by "METHOD /path". Each gets the JSON body of its request. All are the console's alone, unless `access/policy.ts` lists them. */
export type Routes = Record<string, (master: Master, body: unknown, request: WebRequest) => Promise<Reply>>;

export function parseBody<T>(schema: z.ZodType<T>, body: unknown): T {
  const parsed = schema.safeParse(body);
  if (!parsed.success) throw new InputError(`The request is not valid. ${describeIssue(parsed.error)}`);
  return parsed.data;
}

import type { z } from 'zod';
import { messageOf } from '../errors.js';
import { describeIssue } from '../validation.js';
import { pack, unpack } from './message-pack.js';
import { type Downstream, type Hello, helloSchema, PROTOCOL_VERSION, type Upstream } from './messages.js';

export const MAX_MESSAGE_BYTES = 32 * 1024 * 1024;
/** A private close code: the peer broke the protocol or may not join, and the reason says why. */
export const REFUSED = 4400;

/** What the protocol needs of a WebSocket. Those of ws and of browsers both fit. */
export interface Wire {
  binaryType: string;
  readonly bufferedAmount: number;
  readonly readyState: number;
  send(bytes: Uint8Array<ArrayBuffer>): void;
  close(code?: number, reason?: string): void;
  addEventListener(type: 'open' | 'error', listener: () => void): void;
  addEventListener(type: 'message', listener: (event: { data: unknown }) => void): void;
  addEventListener(type: 'close', listener: (event: { code: number; reason: string }) => void): void;
}

const OPEN = 1;

export function encode(message: Hello | Upstream | Downstream): Uint8Array<ArrayBuffer> {
  return pack(message);
}

export const isOpen = (wire: Wire): boolean => wire.readyState === OPEN;

export function sendBytes(wire: Wire, bytes: Uint8Array<ArrayBuffer>): void {
  if (isOpen(wire)) wire.send(bytes);
}

export function send(wire: Wire, message: Hello | Upstream | Downstream): void {
  sendBytes(wire, encode(message));
}

/** Messages are MessagePack. JSON text is read too, which is handy from a script. */
function read(data: unknown): unknown {
  try {
    if (typeof data === 'string') return JSON.parse(data);
    return unpack(data instanceof Uint8Array ? data : new Uint8Array(data as ArrayBuffer));
  } catch (error) {
    throw new Error(`Unreadable message: ${messageOf(error)}`);
  }
}

export function validate<T>(schema: z.ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(value);
  if (!parsed.success) throw new Error(`Invalid message: ${describeIssue(parsed.error)}`);
  return parsed.data;
}

export function decode<T>(schema: z.ZodType<T>, data: unknown): T {
  return validate(schema, read(data));
}

export function decodeHello(data: unknown): Hello {
  const hello = read(data) as { version?: unknown } | null;
  if (typeof hello?.version === 'number' && hello.version !== PROTOCOL_VERSION) {
    throw new Error(
      `Protocol version ${hello.version} cannot talk to version ${PROTOCOL_VERSION}. Install the same Roomlight on both.`,
    );
  }
  return validate(helloSchema, hello);
}

export function refuse(wire: Wire, error: unknown): void {
  // A close reason holds 123 bytes.
  wire.close(
    REFUSED,
    messageOf(error)
      .replace(/[^ -~]/g, '?')
      .slice(0, 123),
  );
}

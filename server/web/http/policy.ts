import type { IncomingMessage } from 'node:http';
import type { Hello, Status, Upstream } from '../../../shared/protocol/messages.js';
import { isLoopback } from '../../../shared/protocol/origin.js';
import { TokenError } from './http-error.js';

export type Role = 'console' | 'staff' | 'unit' | 'player' | 'stranger';

export interface Peer {
  role: Role;
  /** The name that a unit's token was issued to. */
  name?: string;
  /** On the master's own computer, without a token. */
  isLocal?: boolean;
}

export const LOCAL_PEER: Peer = { role: 'console', isLocal: true };
export const STRANGER: Peer = { role: 'stranger' };

const FOR_ANYONE = [/^GET \/(healthz|sign-in|app\/sign-in\.(js|css))$/, /^POST \/api\/(pair|session)$/];
const FOR_MEMBERS = [...FOR_ANYONE, /^GET \/(ws|api\/session)$/];

/** All that each role may ask for. Whatever is not listed here is the console's alone. */
const ALLOWED: Record<Exclude<Role, 'console'>, RegExp[]> = {
  stranger: FOR_ANYONE,
  staff: [
    ...FOR_ANYONE,
    /^GET \/(staff|app\/(staff|chunk-\w+)\.(js|css))$/,
    /^GET \/api\/(session|staff|controls|output|experiences|experiences\/picture)$/,
    /^POST \/api\/(play|stop|controls|controls\/file|output)$/,
  ],
  player: [...FOR_MEMBERS, /^GET \/app\/(controller\.html|[\w-]+\.(js|css))$/],
  unit: [...FOR_MEMBERS, /^GET \/(app|experience)\//, /^GET \/simulator$/],
};
const PLAYER_MESSAGES: Upstream['type'][] = ['ping', 'resync', 'controller'];
const PROXY_HEADERS = ['forwarded', 'x-forwarded-for', 'x-real-ip'];

/** A proxy on this computer also comes from loopback, but speaks for someone else. */
export function isLocalRequest({ socket, headers }: IncomingMessage): boolean {
  return (
    isLoopback(socket.remoteAddress ?? '') &&
    isLoopback(headers.host ?? '') &&
    !PROXY_HEADERS.some((name) => name in headers)
  );
}

export function mayRequest({ role }: Peer, method: string, path: string): boolean {
  return role === 'console' || ALLOWED[role].some((pattern) => pattern.test(`${method} ${path}`));
}

export function refusalFor({ role }: Peer): TokenError {
  return role === 'stranger'
    ? new TokenError(401, 'This needs a valid token. On the master’s computer, "roomlight link" shows the console’s.')
    : new TokenError(403, `This needs the console’s token, not ${role === 'staff' ? 'the staff' : `a ${role}`}’s.`);
}

/** Throws unless the peer is who its hello says. */
export function checkHello({ role, name, isLocal }: Peer, hello: Hello): void {
  if (hello.role === 'page') throw new Error('A projector page connects to its unit, not to the master.');
  if (isLocal) return;
  if ((hello.role === 'unit') !== (role === 'unit'))
    throw new Error(`A ${role}'s token cannot join as a ${hello.role}.`);
  if (hello.role !== 'unit') return;
  if (hello.name !== name) throw new Error('This token was issued to another unit. Pair this one with --pair.');
  const isOwn = (device: { name: string }): boolean => [device.name, device.name.replace(/\.\d+$/, '')].includes(name);
  if (![...hello.sensors, ...hello.projectors].every(isOwn)) throw new Error("A unit's devices must bear its name.");
}

export function checkMessage({ role }: Peer, { type }: Upstream): void {
  if (role === 'player' && !PLAYER_MESSAGES.includes(type)) throw new Error('A player can only send controller input.');
}

/** A player's page learns what is being played, and nothing of the room or of who is in it. */
export function statusForPlayers({ mode, tick, experience }: Status): Status {
  return { mode, tick, experience, units: [], progress: null, calibration: null, error: null };
}

import { MAX_SETTING_FILE_BYTES, PACKAGE_LIMITS } from '../../../shared/protocol/library.js';
import { MAX_UPLOAD_BYTES } from '../../../shared/protocol/overview.js';
import { MAX_MESSAGE_BYTES } from '../../../shared/protocol/wire.js';
import { MAX_MEDIA_BYTES } from '../../../shared/shows/media.js';
import { Allowance, type Rate } from '../../allowance.js';
import type { Role } from './policy.js';

export const MAX_BODY_BYTES = 64 * 1024;
/** These take a file as it is, in place of JSON. */
export const UPLOADS = { paths: ['/api/import'], bytes: MAX_UPLOAD_BYTES, timeoutMs: 600_000 };
/** These take a file too, and write it to the disk as it arrives. */
export const STREAMED_UPLOADS = {
  bytes: new Map([
    ['/api/library/install', PACKAGE_LIMITS.bytes + PACKAGE_LIMITS.headBytes],
    ['/api/show/file', MAX_MEDIA_BYTES],
    ['/api/controls/file', MAX_SETTING_FILE_BYTES],
  ]),
  timeoutMs: 4 * 3_600_000,
  silenceMs: 60_000,
};
/** Loopback has a pool of its own, so that a flood from the network cannot lock the owner out. */
export const MAX_CONNECTIONS = { perAddress: 64, network: 256, loopback: 256 };
/** For a request to arrive whole. Its answer may take as long as a calibration. */
export const REQUEST_TIMEOUT_MS = 20_000;

/** For each address. */
const REQUEST_RATES: Record<Role, Rate> = {
  console: { perSecond: 500, burst: 2000 },
  unit: { perSecond: 200, burst: 2000 },
  staff: { perSecond: 50, burst: 500 },
  player: { perSecond: 20, burst: 200 },
  stranger: { perSecond: 5, burst: 60 },
};

/** For each WebSocket. */
export const SOCKET_LIMITS: Record<Role, Rate & { bytes: number }> = {
  console: { perSecond: 1000, burst: 10_000, bytes: MAX_MESSAGE_BYTES },
  unit: { perSecond: 1000, burst: 10_000, bytes: MAX_MESSAGE_BYTES },
  player: { perSecond: 600, burst: 3000, bytes: 1024 },
  staff: { perSecond: 0, burst: 0, bytes: 1 },
  stranger: { perSecond: 0, burst: 0, bytes: 1 },
};

/** How long a browser elsewhere may leave pings unanswered. Until then its controller keeps its seat, and its sticks stay held. */
export const SILENT_SECONDS: Partial<Record<Role, number>> = { player: 5, console: 30 };

const MAX_REMEMBERED_CALLERS = 4096;

/** An allowance of requests for each address and role. */
export class RequestLimiter {
  private readonly allowances = new Map<string, Allowance>();

  take(address: string, role: Role): boolean {
    const key = `${role} ${address}`;
    const allowance = this.allowances.get(key) ?? new Allowance(REQUEST_RATES[role]);
    this.allowances.delete(key);
    this.allowances.set(key, allowance);
    if (this.allowances.size > MAX_REMEMBERED_CALLERS)
      this.allowances.delete(this.allowances.keys().next().value ?? '');
    return allowance.take();
  }
}

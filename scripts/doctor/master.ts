import { type MasterClient, UnknownTokenError, UnreachableError } from '../../client/node/master/master-client.js';
import { systemClock as clock } from '../../shared/devices/clock.js';
import { messageOf } from '../../shared/errors.js';
import { PROTOCOL_VERSION } from '../../shared/protocol/messages.js';
import type { Finding } from './finding.js';

const TIMEOUT_MS = 5000;
const ROUND_TRIPS = 3;
/** For a new connection and a request on it, which is a few trips across the network. */
const SLOW_MS = 50;

/** Follows the way that a unit takes: the network, the version, and its token. */
export async function checkMaster(master: MasterClient, isWanted: boolean): Promise<Finding[]> {
  const subject = 'master';
  const trouble = isWanted ? 'fail' : 'warn';
  const ask = <T>(path: string): Promise<T> => master.ask<T>(path, undefined, AbortSignal.timeout(TIMEOUT_MS));
  const findings: Finding[] = [];
  try {
    let quickestMs = Number.POSITIVE_INFINITY;
    for (let trip = 0; trip < ROUND_TRIPS; trip++) {
      const sentAt = clock.now();
      const { protocol } = await ask<{ protocol: number }>('/healthz');
      quickestMs = Math.min(quickestMs, Math.ceil(1000 * (clock.now() - sentAt)));
      if (protocol !== PROTOCOL_VERSION)
        throw new Error(
          `It speaks protocol ${protocol} and this computer ${PROTOCOL_VERSION}. Install the same Roomlight on both.`,
        );
    }
    findings.push({ subject, status: 'ok', message: `${master.url.origin} answers in ${quickestMs} ms.` });
    if (quickestMs > SLOW_MS)
      findings.push({ subject, status: 'warn', message: 'Players will feel that. Use a cable.' });
    const { name } = await ask<{ name?: string }>('/api/session');
    findings.push({
      subject,
      status: 'ok',
      message: name ? `This computer is paired as ${name}.` : 'This computer may join.',
    });
  } catch (error) {
    const message =
      error instanceof UnknownTokenError
        ? 'This unit is not paired. Give its --name, or get a code with "roomlight pair" and start it with --pair.'
        : error instanceof UnreachableError
          ? `${error.message}. Is it running, with --host 0.0.0.0 if it is on another computer, and is its port open in the firewall?`
          : messageOf(error);
    findings.push({ subject, status: trouble, message });
  }
  return findings;
}

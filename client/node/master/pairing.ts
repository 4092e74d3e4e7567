import { createHmac, randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import type { Logger } from 'pino';
import type { Clock } from '../../../shared/devices/clock.js';
import { InputError, messageOf } from '../../../shared/errors.js';
import { pairingAnswerSchema, pairingText, plainCode } from '../../../shared/protocol/pairing.js';
import { type Credentials, MasterClient, UnreachableError } from './master-client.js';
import { credentialsPath, readCredentials, saveCredentials } from './unit-state.js';

export interface JoinOptions {
  masterUrl: URL;
  name: string;
  stateFolder: string;
  code?: string;
  /** Holds the code, and may not be there until the master has started. */
  pairingFile?: string;
  clock: Clock;
  log: Logger;
}

const RETRY_SECONDS = 1;
const ANSWER_TIMEOUT_MS = 10_000;

/** Proves the code to the master, has the master prove it too, and pins the certificate that did. */
export async function pair(masterUrl: URL, name: string, code: string): Promise<Credentials> {
  const fingerprint = await new MasterClient(masterUrl).unvouchedFingerprint();
  const nonce = randomBytes(16).toString('hex');
  const sign = (side: 'unit' | 'master'): string =>
    createHmac('sha256', plainCode(code))
      .update(pairingText(side, name, nonce, fingerprint))
      .digest('hex');
  const answer = pairingAnswerSchema.safeParse(
    await new MasterClient(masterUrl, { fingerprint }).ask(
      '/api/pair',
      { name, nonce, proof: sign('unit') },
      AbortSignal.timeout(ANSWER_TIMEOUT_MS),
    ),
  );
  if (answer.data?.proof !== sign('master'))
    throw new InputError(`${masterUrl.origin} does not know the pairing code, so it is not the master that gave it.`);
  return { token: answer.data.token, ...(fingerprint && { fingerprint }) };
}

/**
 * A unit's token, from its state folder. Given a code, it first waits for the master and
 * pairs, unless its token still works: so a service may keep a lapsed `--pair` in its command line.
 */
export async function credentialsFor(options: JoinOptions): Promise<Credentials> {
  const { masterUrl, name, stateFolder, code, pairingFile, clock, log } = options;
  const path = credentialsPath(stateFolder, name);
  if (!code && !pairingFile) return readCredentials(path);
  const client = new MasterClient(masterUrl, await readCredentials(path).catch(() => ({})));
  for (let lastComplaint = ''; ; await clock.sleep(RETRY_SECONDS)) {
    try {
      if (await hasWorkingToken(client, name)) return client.credentials;
      client.credentials = await pair(masterUrl, name, code ?? (await codeIn(pairingFile as string)));
      await saveCredentials(path, client.credentials);
      log.info(`Paired with the master at ${masterUrl.origin}. The token is kept in ${path}.`);
      return client.credentials;
    } catch (error) {
      if (!(error instanceof UnreachableError)) throw error;
      if (error.message !== lastComplaint) log.warn(`Waiting to pair. ${error.message}`);
      lastComplaint = error.message;
    }
  }
}

async function hasWorkingToken(client: MasterClient, name: string): Promise<boolean> {
  if (!client.credentials.token) return false;
  try {
    const session = await client.ask<{ name?: string }>(
      '/api/session',
      undefined,
      AbortSignal.timeout(ANSWER_TIMEOUT_MS),
    );
    return session.name === name;
  } catch (error) {
    if (error instanceof UnreachableError) throw error;
    return false;
  }
}

function codeIn(path: string): Promise<string> {
  return readFile(path, 'utf8').catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'ENOENT'
      ? new UnreachableError(`The master has not written ${path} yet.`)
      : new InputError(`Cannot read the pairing code in ${path}: ${messageOf(error)}`);
  });
}

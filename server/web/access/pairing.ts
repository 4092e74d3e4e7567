import { createHmac, randomInt, timingSafeEqual } from 'node:crypto';
import { existsSync } from 'node:fs';
import type { Clock } from '../../../shared/devices/clock.js';
import { InputError, RefusedError } from '../../../shared/errors.js';
import {
  CODE_ALPHABET,
  type PairingAnswer,
  type PairingRequest,
  pairingText,
  plainCode,
  SHORTEST_CODE,
} from '../../../shared/protocol/pairing.js';
import { readText } from '../../formats/read-file.js';
import { writeFilesAtomically } from '../../site/atomic.js';
import { HttpError } from '../http/http-error.js';
import type { Keyring } from './keyring.js';

export interface PairingOptions {
  keyring: Keyring;
  clock: Pick<Clock, 'now'>;
  /** Of the master's certificate, if it has one. */
  fingerprint?: string;
  /** A code that does not lapse, for units that pair with nobody there. */
  standingCode?: string;
}

export const CODE_SECONDS = 600;
const MAX_OPEN_CODES = 16;
const STANDING_CODE_LENGTH = 28;

function newCode(length: number): string {
  const letters = Array.from({ length }, () => CODE_ALPHABET[randomInt(CODE_ALPHABET.length)]).join('');
  return letters.replace(/.{4}(?=.)/g, '$&-');
}

/** The code in a file that units read too. The master makes the file if there is none. */
export async function standingCodeIn(path: string): Promise<string> {
  if (!existsSync(path))
    await writeFilesAtomically({ [path]: `${newCode(STANDING_CODE_LENGTH)}\n` }, { isSecret: true });
  const code = await readText(path, 1024 * 1024);
  if (plainCode(code).length < SHORTEST_CODE)
    throw new InputError(
      `The code in ${path} is shorter than ${SHORTEST_CODE} characters. Delete it to get a new one.`,
    );
  return code;
}

/** Trades proof of a pairing code for a unit's own token. */
export class Pairing {
  private codes: { code: string; lapsesAt: number }[] = [];
  private readonly usedNonces = new Set<string>();

  constructor(private readonly options: PairingOptions) {}

  /** It pairs any number of units until it lapses. */
  openCode(): string {
    const code = newCode(SHORTEST_CODE);
    this.codes = [...this.codes, { code, lapsesAt: this.options.clock.now() + CODE_SECONDS }].slice(-MAX_OPEN_CODES);
    return code;
  }

  /** A unit that has been revoked may have seen them. */
  closeCodes(): void {
    this.codes = [];
  }

  async pair({ name, nonce, proof }: PairingRequest, isConnected: boolean): Promise<PairingAnswer> {
    const { keyring, clock, fingerprint = '', standingCode } = this.options;
    const codes = this.codes.filter(({ lapsesAt }) => clock.now() < lapsesAt).map(({ code }) => code);
    if (standingCode && keyring.welcomes(name)) codes.push(standingCode);
    // A unit signs no fingerprint when it has no TLS, or when an authority vouches for the certificate.
    const match = codes
      .flatMap((code) => [fingerprint, ''].map((seen) => signerOf(code, name, nonce, seen)))
      .find((sign) => isSame(sign('unit'), proof));
    if (!match || this.usedNonces.has(nonce))
      throw new HttpError(403, 'The pairing code is wrong or has lapsed. Get a new one with "roomlight pair".');
    if (isConnected) throw new RefusedError(`A unit named ${name} is already connected. Give each its own --name.`);
    this.usedNonces.add(nonce);
    return { token: await keyring.issue(name), proof: match('master') };
  }
}

function signerOf(code: string, name: string, nonce: string, seen: string): (side: 'unit' | 'master') => string {
  return (side) =>
    createHmac('sha256', plainCode(code))
      .update(pairingText(side, name, nonce, seen))
      .digest('hex');
}

const isSame = (a: string, b: string): boolean =>
  a.length === b.length && timingSafeEqual(Buffer.from(a), Buffer.from(b));

import { createHash, randomBytes } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { existsSync } from 'node:fs';
import { z } from 'zod';
import { InputError } from '../../../shared/errors.js';
import { tokenSchema } from '../../../shared/protocol/pairing.js';
import { nameSchema } from '../../../shared/validation.js';
import { writeFilesAtomically } from '../../site/atomic.js';
import type { SetAside } from '../../site/set-aside.js';
import type { Site } from '../../site/site.js';
import { readStored, type StoredFormat, serialise } from '../../site/versioned-json.js';
import { Turns } from '../../turns.js';
import type { Peer } from '../http/policy.js';

const MAX_UNITS = 256;
/** The roles whose one token is shared as a link. */
export const LINK_ROLES = ['console', 'staff', 'player'] as const;
export type LinkRole = (typeof LINK_ROLES)[number];

const keysSchema = z.object({
  console: tokenSchema,
  player: tokenSchema,
  /** A site from an earlier release gets one when its master next starts. */
  staff: tokenSchema.optional(),
  /** A unit's token is kept only as its hash, which is null once it is revoked. */
  units: z.array(z.object({ name: nameSchema, sha256: z.string().nullable() })).max(MAX_UNITS),
  /** Where the master last listened, for `roomlight link`. */
  addresses: z.array(z.url()).max(64),
  fingerprint: z.string().nullable(),
  /** Since the file was damaged, and until the installer asks for a pairing code. */
  isClosedToNewUnits: z.boolean().optional(),
});
type Keys = z.infer<typeof keysSchema>;
const KEYS_FORMAT: StoredFormat<Keys> = { name: 'roomlight-access', version: 1, schema: keysSchema };

/** The folder of a site that only its owner reads, and that is never to be shared. */
export const SECRETS_FOLDER = 'secrets';
const keysPath = (site: Site): string => site.path(`${SECRETS_FOLDER}/access.json`);
/** A second copy, so that damage to the first locks nobody out and brings no revoked unit back. */
const sparePath = (site: Site): string => site.path(`${SECRETS_FOLDER}/access-spare.json`);
const newToken = (): string => randomBytes(24).toString('hex');
const hashOf = (token: string): string => createHash('sha256').update(token).digest('hex');

export async function readKeys(site: Site): Promise<Keys | null> {
  return existsSync(keysPath(site)) ? readStored(keysPath(site), KEYS_FORMAT) : null;
}

/** A site's tokens. Emits `withdrawn` with the peer whose token has stopped working. */
export class Keyring extends EventEmitter<{ withdrawn: [Peer] }> {
  private readonly turns = new Turns();

  private constructor(
    private readonly site: Site,
    public keys: Keys,
  ) {
    super();
  }

  /** Makes the links' tokens at the first start. If they cannot be saved, they last for this run. */
  static async open(site: Site, onUnsaved: (error: unknown) => void, setAside?: SetAside): Promise<Keyring> {
    const hadFile = existsSync(keysPath(site));
    const loss =
      'No new unit can pair until you run "roomlight pair". If a link or a unit is no longer let in, give it a new one.';
    const stored = await (setAside?.unlessDamaged(keysPath(site), loss, () => readKeys(site)) ?? readKeys(site));
    const fresh = { console: newToken(), player: newToken(), units: [], addresses: [], fingerprint: null };
    const rescued = hadFile &&
      !stored && { ...(await readStored(sparePath(site), KEYS_FORMAT).catch(() => fresh)), isClosedToNewUnits: true };
    const keyring = new Keyring(site, { staff: newToken(), ...(stored ?? (rescued || fresh)) });
    if (!stored || (setAside && !(stored.staff && existsSync(sparePath(site)))))
      await keyring.update(() => ({})).catch(onUnsaved);
    return keyring;
  }

  /** Compares hashes, so that the time it takes says nothing of a token. */
  ownerOf(token: string): Peer | null {
    const hash = hashOf(token);
    const role = LINK_ROLES.find((each) => this.keys[each] && hashOf(this.keys[each]) === hash);
    if (role) return { role };
    const unit = this.keys.units.find(({ sha256 }) => sha256 === hash);
    return unit ? { role: 'unit', name: unit.name } : null;
  }

  get pairedUnits(): string[] {
    return this.keys.units.filter(({ sha256 }) => sha256).map(({ name }) => name);
  }

  /** Whether a unit may pair with nobody there, by the standing code. */
  welcomes(name: string): boolean {
    const known = this.keys.units.find((unit) => unit.name === name);
    return known ? known.sha256 !== null : !this.keys.isClosedToNewUnits;
  }

  async openToNewUnits(): Promise<void> {
    if (this.keys.isClosedToNewUnits) await this.update(() => ({ isClosedToNewUnits: undefined }));
  }

  async issue(name: string): Promise<string> {
    const token = newToken();
    await this.setUnit(name, hashOf(token));
    return token;
  }

  async revoke(name: string): Promise<void> {
    if (!this.pairedUnits.includes(name))
      throw new InputError(
        `No unit named "${name}" is paired. Paired units: ${this.pairedUnits.join(', ') || 'none'}.`,
      );
    await this.setUnit(name, null);
  }

  async renew(role: LinkRole): Promise<void> {
    await this.update(() => ({ [role]: newToken() }));
    this.emit('withdrawn', { role });
  }

  async noteAddresses(addresses: string[], fingerprint: string | null): Promise<void> {
    if (addresses.join() !== this.keys.addresses.join() || fingerprint !== this.keys.fingerprint)
      await this.update(() => ({ addresses: addresses.slice(0, 64), fingerprint }));
  }

  private async setUnit(name: string, sha256: string | null): Promise<void> {
    await this.update(({ units }) => {
      const others = units.filter((unit) => unit.name !== name);
      if (others.length >= MAX_UNITS) throw new InputError(`A site pairs at most ${MAX_UNITS} names. Reuse one.`);
      return { units: [...others, { name, sha256 }] };
    });
    this.emit('withdrawn', { role: 'unit', name });
  }

  /** One change at a time, and each counts only once it is on the disk. */
  private update(change: (keys: Keys) => Partial<Keys>): Promise<void> {
    return this.turns.take(async () => {
      const keys = { ...this.keys, ...change(this.keys) };
      const text = serialise(KEYS_FORMAT, keys);
      await writeFilesAtomically({ [sparePath(this.site)]: text, [keysPath(this.site)]: text }, { isSecret: true });
      this.keys = keys;
    });
  }
}

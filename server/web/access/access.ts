import type { IncomingMessage } from 'node:http';
import type { Logger } from 'pino';
import type { Clock } from '../../../shared/devices/clock.js';
import { messageOf } from '../../../shared/errors.js';
import { refuse, type Wire } from '../../../shared/protocol/wire.js';
import type { SetAside } from '../../site/set-aside.js';
import type { Site } from '../../site/site.js';
import { isLocalRequest, LOCAL_PEER, type Peer, STRANGER } from '../http/policy.js';
import { type Certificate, loadCertificate, type TlsChoice } from './certificate.js';
import { Keyring } from './keyring.js';
import { Pairing, standingCodeIn } from './pairing.js';

export interface AccessOptions {
  site: Site;
  clock: Clock;
  log: Logger;
  tls?: TlsChoice;
  /** Further places at which the master is reached. */
  publicUrls?: URL[];
  /** Holds a pairing code that does not lapse. */
  pairingFile?: string;
  /** Asks for a token on loopback too. */
  requireToken?: boolean;
}

/** The longest that browsers keep one. */
const COOKIE_SECONDS = 400 * 86_400;

/** Knows who is asking, and cuts off those whose token is withdrawn. */
export class Access {
  /** Where others reach the master, once it listens. */
  addresses: string[] = [];
  private readonly sockets = new Map<Wire, Peer>();

  private constructor(
    readonly options: AccessOptions,
    readonly keyring: Keyring,
    readonly pairing: Pairing,
    readonly certificate: Certificate | undefined,
  ) {
    keyring.on('withdrawn', ({ role, name }) => {
      for (const [wire, peer] of this.sockets)
        if (!peer.isLocal && peer.role === role && peer.name === name) refuse(wire, 'Its token was withdrawn.');
    });
  }

  static async open(options: AccessOptions, setAside: SetAside): Promise<Access> {
    const { site, clock, log, tls, pairingFile } = options;
    const keyring = await Keyring.open(site, (error) => log.warn(messageOf(error)), setAside);
    const certificate = tls && (await loadCertificate(site, tls, options.publicUrls));
    const standingCode = pairingFile && (await standingCodeIn(pairingFile));
    const pairing = new Pairing({ keyring, clock, standingCode, fingerprint: certificate?.fingerprint });
    return new Access(options, keyring, pairing, certificate);
  }

  /** A token that is sent on purpose says who is asking even on loopback. A cookie is only a browser's habit. */
  identify(request: IncomingMessage): Peer {
    const { authorization, cookie = '' } = request.headers;
    const bearer = authorization?.match(/^Bearer +(\S+)$/i)?.[1];
    const owner = bearer && this.keyring.ownerOf(bearer);
    if (owner) return owner;
    if (!this.options.requireToken && isLocalRequest(request)) return LOCAL_PEER;
    const kept = cookie.match(new RegExp(`(?:^|;) *${this.cookieName(request.headers.host ?? '')}=(\\w+)`))?.[1];
    return (kept && this.keyring.ownerOf(kept)) || STRANGER;
  }

  cookieFor(token: string, origin: URL): string {
    const secure = origin.protocol === 'https:' ? '; Secure' : '';
    return `${this.cookieName(origin.host)}=${token}; Path=/; Max-Age=${COOKIE_SECONDS}; HttpOnly; SameSite=Lax${secure}`;
  }

  /** Closes the socket if its peer's token is withdrawn. */
  watch(wire: Wire, peer: Peer): void {
    this.sockets.set(wire, peer);
    wire.addEventListener('close', () => this.sockets.delete(wire));
  }

  /** Browsers share cookies between the ports of a host, and each port may be another room. */
  private cookieName(host: string): string {
    return `roomlight-${host.match(/:(\d+)$/)?.[1] ?? 'default'}`;
  }
}

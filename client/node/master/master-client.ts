import { request as httpRequest, type IncomingMessage } from 'node:http';
import { Agent, request as httpsRequest, type RequestOptions } from 'node:https';
import { isIP } from 'node:net';
import { type Duplex, Readable } from 'node:stream';
import { connect, type TLSSocket } from 'node:tls';
import { WebSocket } from 'ws';
import { InputError, messageOf, RefusedError } from '../../../shared/errors.js';
import { MAX_MESSAGE_BYTES } from '../../../shared/protocol/wire.js';

export interface Credentials {
  token?: string;
  /** The SHA-256 of a certificate to trust although no authority vouches for it. */
  fingerprint?: string;
}

/** The master did not answer. It may yet. */
export class UnreachableError extends InputError {}
/** The master answered, and does not know this token. */
export class UnknownTokenError extends InputError {}

const CONNECT_TIMEOUT_MS = 10_000;
const MAX_ANSWER_BYTES = 32 * 1024 * 1024;

const plainHex = (fingerprint: string): string => fingerprint.replaceAll(':', '').toLowerCase();

/** Shakes hands and trusts nothing yet. */
function openTls(host: string, port: number): Promise<TLSSocket> {
  return new Promise((resolve, reject) => {
    const socket = connect({ host, port, servername: isIP(host) ? undefined : host, rejectUnauthorized: false });
    socket.setTimeout(CONNECT_TIMEOUT_MS, () => socket.destroy(new Error('it did not answer')));
    socket.on('error', reject).once('secureConnect', () => resolve(socket.setTimeout(0).setNoDelay()));
  });
}

/** Gives a request its connection only once the certificate is known, so that no token reaches a stranger. */
class PinningAgent extends Agent {
  constructor(private readonly pinned: () => string | undefined) {
    super();
  }

  override createConnection({ host, port }: RequestOptions, callback?: unknown): undefined {
    const done = callback as (error: Error | null, socket?: Duplex) => void;
    openTls(host as string, Number(port)).then((socket) => {
      const { fingerprint256 } = socket.getPeerCertificate();
      const pinned = this.pinned();
      if (socket.authorized || (pinned && plainHex(pinned) === plainHex(fingerprint256))) return done(null, socket);
      socket.destroy();
      done(
        new InputError(
          `The master's certificate is not ${pinned ? 'the one that was pinned' : 'known here'}. Pair a unit with --pair, ` +
            'and give other commands the --fingerprint that "roomlight link" shows.',
        ),
      );
    }, done);
  }
}

/** How units and commands reach a master: with their token, and over TLS if its address says so. */
export class MasterClient {
  private readonly agent: Agent | undefined;

  constructor(
    readonly url: URL,
    public credentials: Credentials = {},
  ) {
    if (url.protocol === 'https:') this.agent = new PinningAgent(() => this.credentials.fingerprint);
  }

  /** The fingerprint that would have to be pinned. Empty without TLS, or if an authority vouches for the master. */
  async unvouchedFingerprint(): Promise<string> {
    if (!this.agent) return '';
    const socket = await openTls(this.url.hostname.replace(/^\[|\]$/g, ''), Number(this.url.port || 443)).catch(
      (error: unknown) => Promise.reject(this.unreachable(error)),
    );
    const fingerprint = socket.authorized ? '' : socket.getPeerCertificate().fingerprint256;
    socket.destroy();
    return fingerprint;
  }

  /** A POST if it has a body. Not `fetch`, which gives up after five minutes; a large room can calibrate for longer. */
  request(path: string, body?: object, signal?: AbortSignal, more: object = {}): Promise<IncomingMessage> {
    const { agent } = this;
    const headers = { ...more, ...this.headers };
    return new Promise((resolve, reject) => {
      const options = { method: body ? 'POST' : 'GET', agent: agent ?? false, headers, signal };
      (agent ? httpsRequest : httpRequest)(new URL(path, this.url), options, resolve)
        .on('error', (error) => reject(this.unreachable(error)))
        .end(JSON.stringify(body));
    });
  }

  /** A page's file or an asset, or the range of it that the headers ask for. */
  file(path: string, headers: object, signal?: AbortSignal): Promise<IncomingMessage> {
    return this.request(path, undefined, signal, headers);
  }

  /** The master's JSON answer, or its refusal as the error that it was. */
  async ask<T>(path: string, body?: object, signal?: AbortSignal): Promise<T> {
    return this.read<T>(await this.request(path, body, signal));
  }

  /** Posts bytes as they are read. */
  async upload<T>(path: string, { size, chunks }: { size: number; chunks(): AsyncIterable<Uint8Array> }): Promise<T> {
    const { agent } = this;
    const options = { method: 'POST', agent: agent ?? false, headers: { ...this.headers, 'content-length': size } };
    const body = Readable.from(chunks());
    const answered = new Promise<IncomingMessage>((resolve, reject) => {
      const request = (agent ? httpsRequest : httpRequest)(new URL(path, this.url), options, resolve);
      request.on('error', (error) => reject(this.unreachable(error)));
      body.on('error', (error) => request.destroy(new InputError(error.message))).pipe(request);
    });
    return this.read<T>(await answered).finally(() => body.destroy());
  }

  /** `onRefusal` hears why the socket could not be opened, if there is more to say than that nobody answered. */
  openSocket(onRefusal: (error: Error) => void, path = '/ws'): WebSocket {
    const { agent, headers } = this;
    const url = new URL(path, this.url.href.replace(/^http/, 'ws'));
    const socket = new WebSocket(url, { agent, headers, maxPayload: MAX_MESSAGE_BYTES });
    socket.on('error', (error) => error instanceof InputError && onRefusal(error));
    socket.on('unexpected-response', (_, response) => {
      void this.read(response)
        .catch(onRefusal)
        .finally(() => socket.terminate());
    });
    return socket;
  }

  private get headers(): Record<string, string> {
    const { token, fingerprint } = this.credentials;
    // A token that was issued over TLS is not sent in the clear because of a mistyped address.
    return token && (this.agent || !fingerprint) ? { authorization: `Bearer ${token}` } : {};
  }

  private async read<T>(response: IncomingMessage): Promise<T> {
    const answer = await readJson<T & { error?: string; outages?: string[] }>(response).catch((error: unknown) =>
      Promise.reject(this.unreachable(error)),
    );
    const { statusCode = 0 } = response;
    // A master whose room is dark says so at /healthz, and has answered all the same.
    if (answer?.outages) return answer;
    if (statusCode > 500 || statusCode === 429) throw this.unreachable(answer?.error ?? `HTTP ${statusCode}`);
    if (!answer || statusCode === 404)
      throw new InputError(`${this.url.origin} is not a Roomlight master, or is one of another version.`);
    if (statusCode === 200) return answer;
    if (statusCode === 401) throw new UnknownTokenError(answer.error);
    if (statusCode === 500) throw new Error(`The master failed: ${answer.error}`);
    throw statusCode === 409 ? new RefusedError(answer.error) : new InputError(answer.error);
  }

  private unreachable(error: unknown): InputError {
    if (error instanceof InputError) return error;
    if (/wrong version number/.test(messageOf(error)))
      return new InputError(`The master at ${this.url.host} has no TLS. Use http://, or start it with --tls.`);
    return new UnreachableError(`Cannot reach the master at ${this.url.origin}: ${messageOf(error)}`);
  }
}

/** Null for an answer that is not JSON. */
async function readJson<T>(response: IncomingMessage): Promise<T | null> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response) {
    size += chunk.length;
    if (size > MAX_ANSWER_BYTES) return null;
    chunks.push(chunk);
  }
  try {
    return JSON.parse(Buffer.concat(chunks).toString());
  } catch {
    return null;
  }
}

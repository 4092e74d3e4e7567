import { createServer, type IncomingMessage, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import { TLSSocket } from 'node:tls';
import { type WebSocket, WebSocketServer } from 'ws';
import { exitStatusOf, InputError, messageOf } from '../../../shared/errors.js';
import { isLoopback, originRefusal } from '../../../shared/protocol/origin.js';
import { refuse } from '../../../shared/protocol/wire.js';
import { Allowance } from '../../allowance.js';
import { bodyOf, sendFile, skipRest } from './bodies.js';
import { endWhenSilent } from './heartbeat.js';
import { HttpError, TokenError } from './http-error.js';
import { REQUEST_TIMEOUT_MS, RequestLimiter, SILENT_SECONDS, SOCKET_LIMITS, STREAMED_UPLOADS } from './limits.js';
import { type ListenOptions, listen } from './listener.js';
import { isLocalRequest, LOCAL_PEER, mayRequest, type Peer, refusalFor, STRANGER } from './policy.js';
import { jsonReply, type Reply, staticFile } from './static-files.js';

export interface WebRequest {
  method: string;
  path: string;
  query: URLSearchParams;
  /** The JSON body of a POST, the bytes of a file to import, or an `Upload`. */
  body: unknown;
  peer: Peer;
  /** The address at which the peer reached this server. */
  origin: URL;
}

export interface WebServerOptions extends ListenOptions {
  /** Addresses at which a proxy, a name or a forwarded port leads here. */
  publicUrls?: URL[];
  /** Says who is asking. Without it, this computer is the console and everyone else a stranger. */
  identify?(request: IncomingMessage): Peer;
  /** Hears of every WebSocket, before its handler. */
  onSocket?(socket: WebSocket, peer: Peer): void;
  /** Null is "not found". */
  respond(request: WebRequest): Promise<Reply | null>;
  /** WebSocket handlers by path. */
  sockets?: Record<string, (socket: WebSocket, peer: Peer) => void>;
}

export interface WebServer {
  /** Where this computer reaches it. */
  url: URL;
  close(): void;
}

const HTTP_STATUS_BY_EXIT_STATUS = { 1: 500, 2: 400, 3: 409 };
const HEADERS = {
  'cache-control': 'no-cache',
  'x-content-type-options': 'nosniff',
  'x-frame-options': 'SAMEORIGIN',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'same-origin',
};

const pathOf = ({ url = '' }: IncomingMessage): string => url.split('?')[0];
const methodOf = ({ method = '' }: IncomingMessage): string => (method === 'HEAD' ? 'GET' : method);

/** HTTP and WebSockets on one port, closed to other origins and to whoever lacks the role for a path. */
export async function startWebServer(options: WebServerOptions): Promise<WebServer> {
  const { host, tls, respond, sockets = {}, publicUrls = [] } = options;
  const identify = options.identify ?? ((request) => (isLocalRequest(request) ? LOCAL_PEER : STRANGER));
  const publicHosts = publicUrls.map((url) => url.host);
  const limiter = new RequestLimiter();

  /** Looks at the headers alone, so that a refusal costs nothing. */
  const admit = (request: IncomingMessage): Peer => {
    const address = request.socket.remoteAddress ?? '';
    const foreign = originRefusal(request.headers, host, publicHosts);
    if (foreign) throw new HttpError(403, foreign);
    if (tls && !(request.socket instanceof TLSSocket) && !isLoopback(address))
      throw new HttpError(403, `This master uses TLS. Ask for https://${request.headers.host}.`);
    const peer = identify(request);
    if (!limiter.take(address, peer.role)) throw new HttpError(429, 'Too many requests. Wait a moment.');
    if (!mayRequest(peer, methodOf(request), pathOf(request))) throw refusalFor(peer);
    return peer;
  };

  const reply = async (request: IncomingMessage): Promise<Reply> => {
    try {
      const peer = admit(request);
      const asked = `${request.socket instanceof TLSSocket ? 'https' : 'http'}://${request.headers.host}`;
      if (!URL.canParse(asked)) throw new InputError('The Host header is not an address.');
      const origin = publicUrls.find((url) => url.host === request.headers.host) ?? new URL(asked);
      const path = pathOf(request);
      const body = await bodyOf(request, path);
      const query = new URLSearchParams(request.url?.slice(path.length));
      const answer = await respond({ method: methodOf(request), path, query, body, peer, origin }).finally(() =>
        skipRest(request),
      );
      return answer ?? jsonReply({ error: 'Not found.' }, 404);
    } catch (error) {
      const refusal = errorReply(error);
      const wantsPage = error instanceof TokenError && request.headers.accept?.includes('text/html');
      return { ...refusal, ...(wantsPage && (await staticFile('/app/sign-in.html', null))), status: refusal.status };
    }
  };

  const http = createServer(
    {
      requestTimeout: STREAMED_UPLOADS.timeoutMs,
      headersTimeout: REQUEST_TIMEOUT_MS,
      connectionsCheckingInterval: 5000,
    },
    async (request, response) => {
      const { status, type, body, headers } = await reply(request);
      // The rest of a refused body is not worth reading.
      const closing = status >= 400 && !request.complete && { connection: 'close' };
      const head = { ...HEADERS, 'content-type': type, ...closing, ...headers };
      if (typeof body === 'string' || body instanceof Uint8Array) response.writeHead(status, head).end(body);
      else sendFile(request, response, status, head, body);
    },
  );
  http.on('upgrade', (request, socket, head) => {
    socket.on('error', () => socket.destroy());
    try {
      const peer = admit(request);
      if (!Object.hasOwn(sockets, pathOf(request))) throw new HttpError(404, 'Not found.');
      const { bytes, ...rate } = SOCKET_LIMITS[peer.role];
      const upgrades = new WebSocketServer({ noServer: true, clientTracking: false, maxPayload: bytes });
      upgrades.handleUpgrade(request, socket, head, (wire) => {
        const allowance = new Allowance(rate);
        const count = (): void => {
          if (allowance.take()) return;
          refuse(wire, `More than ${rate.perSecond} messages a second.`);
          socket.destroy();
        };
        wire.on('message', count).on('ping', count).on('pong', count);
        const patience = !peer.isLocal && SILENT_SECONDS[peer.role];
        if (patience) endWhenSilent(wire, patience);
        options.onSocket?.(wire, peer);
        sockets[pathOf(request)](wire, peer);
      });
    } catch (error) {
      refuseUpgrade(socket, errorReply(error));
    }
  });

  const listener = await listen(http, options);
  const reachableAt = host === '0.0.0.0' || host === '::' ? '127.0.0.1' : host.includes(':') ? `[${host}]` : host;
  const scheme = tls && !isLoopback(reachableAt) ? 'https' : 'http';
  return { url: new URL(`${scheme}://${reachableAt}:${listener.port}`), close: listener.close };
}

function errorReply(error: unknown): Reply {
  const status = error instanceof HttpError ? error.status : HTTP_STATUS_BY_EXIT_STATUS[exitStatusOf(error)];
  const headers: Reply['headers'] =
    status === 401 ? { 'www-authenticate': 'Bearer' } : status === 429 ? { 'retry-after': '1' } : {};
  return { ...jsonReply({ error: messageOf(error) }, status), headers };
}

function refuseUpgrade(socket: Duplex, { status, type, body }: Reply): void {
  const head = [`HTTP/1.1 ${status} ${STATUS_CODES[status]}`, 'connection: close', `content-type: ${type}`];
  socket.end([...head, `content-length: ${Buffer.byteLength(body as string)}`, '', body].join('\r\n'), () =>
    socket.destroy(),
  );
}

import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type WebSocket, WebSocketServer } from 'ws';
import { exitStatusOf, InputError, messageOf } from '../../shared/errors.js';
import { originRefusal } from '../../shared/protocol/origin.js';
import { MAX_MESSAGE_BYTES } from '../../shared/protocol/wire.js';
import { jsonReply, type Reply } from './static-files.js';

export interface WebRequest {
  method: string;
  path: string;
  /** The JSON body of a POST. */
  body: unknown;
}

export interface WebServerOptions {
  host: string;
  port: number;
  /** Null is "not found". */
  respond(request: WebRequest): Promise<Reply | null>;
  /** WebSocket handlers by path. */
  sockets?: Record<string, (socket: WebSocket) => void>;
}

export interface WebServer {
  url: URL;
  close(): void;
}

const MAX_BODY_BYTES = 64 * 1024;
const HTTP_STATUS_BY_EXIT_STATUS = { 1: 500, 2: 400, 3: 409 };

const pathOf = ({ url = '' }: IncomingMessage): string => url.split('?')[0];

/** HTTP and WebSockets on one port, closed to pages from other origins. */
export async function startWebServer({ host, port, respond, sockets = {} }: WebServerOptions): Promise<WebServer> {
  const reply = async (request: IncomingMessage): Promise<Reply> => {
    const refusal = originRefusal(request.headers, host);
    if (refusal) return jsonReply({ error: refusal }, 403);
    try {
      const method = request.method === 'HEAD' ? 'GET' : (request.method ?? '');
      return (
        (await respond({ method, path: pathOf(request), body: await readJson(request) })) ??
        jsonReply({ error: 'Not found.' }, 404)
      );
    } catch (error) {
      return jsonReply({ error: messageOf(error) }, HTTP_STATUS_BY_EXIT_STATUS[exitStatusOf(error)]);
    }
  };
  const server = createServer(async (request, response) => {
    const { status, type, body } = await reply(request);
    response
      .writeHead(status, { 'content-type': type, 'cache-control': 'no-cache', 'x-content-type-options': 'nosniff' })
      .end(body);
  });
  const upgrades = new WebSocketServer({ noServer: true, maxPayload: MAX_MESSAGE_BYTES });
  server.on('upgrade', (request, socket, head) => {
    socket.on('error', () => socket.destroy());
    if (originRefusal(request.headers, host)) socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    else if (!Object.hasOwn(sockets, pathOf(request))) socket.end('HTTP/1.1 404 Not Found\r\n\r\n');
    else upgrades.handleUpgrade(request, socket, head, sockets[pathOf(request)]);
  });

  await once(server.listen(port, host), 'listening').catch((error: NodeJS.ErrnoException) => {
    throw new InputError(
      error.code === 'EADDRINUSE'
        ? `Port ${port} is taken. Stop what uses it, or choose another with --port.`
        : `Cannot listen on ${host}:${port}: ${error.message}`,
    );
  });
  const reachableAt = host === '0.0.0.0' || host === '::' ? '127.0.0.1' : host.includes(':') ? `[${host}]` : host;
  return {
    url: new URL(`http://${reachableAt}:${(server.address() as AddressInfo).port}`),
    close() {
      for (const socket of upgrades.clients) socket.terminate();
      server.close();
      server.closeAllConnections();
    },
  };
}

async function readJson(request: IncomingMessage): Promise<unknown> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > MAX_BODY_BYTES) throw new InputError(`A request's body may have at most ${MAX_BODY_BYTES} bytes.`);
    chunks.push(chunk);
  }
  try {
    return size === 0 ? {} : JSON.parse(Buffer.concat(chunks).toString());
  } catch (error) {
    throw new InputError(`The request's body is not JSON: ${messageOf(error)}`);
  }
}

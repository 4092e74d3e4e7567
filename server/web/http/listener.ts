import { once } from 'node:events';
import type { Server as HttpServer } from 'node:http';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { createServer as createTlsServer } from 'node:tls';
import { InputError } from '../../../shared/errors.js';
import { isLoopback } from '../../../shared/protocol/origin.js';
import { MAX_CONNECTIONS, REQUEST_TIMEOUT_MS } from './limits.js';

export interface ListenOptions {
  host: string;
  port: number;
  /** In PEM. */
  tls?: { cert: string; key: string };
}

export interface Listener {
  port: number;
  close(): void;
}

const TLS_HANDSHAKE_BYTE = 0x16;

/** Hands `http` its connections, up to the limits. With `tls`, one port speaks both TLS and plain HTTP. */
export async function listen(http: HttpServer, { host, port, tls }: ListenOptions): Promise<Listener> {
  const open = new Map<Socket, string>();
  const secure =
    tls &&
    createTlsServer({ ...tls, handshakeTimeout: REQUEST_TIMEOUT_MS }, (socket) => http.emit('connection', socket));
  secure?.on('tlsClientError', (_, socket) => socket.destroy());

  const server = createServer({ noDelay: true }, (socket) => {
    const address = socket.remoteAddress ?? '';
    socket.on('error', () => socket.destroy());
    if (isFull([...open.values()], address)) return void socket.destroy();
    open.set(socket, address);
    socket.on('close', () => open.delete(socket));
    if (!secure) return void http.emit('connection', socket);
    const silence = setTimeout(() => socket.destroy(), REQUEST_TIMEOUT_MS).unref();
    socket.once('readable', () => {
      clearTimeout(silence);
      const first: Buffer | null = socket.read();
      if (!first) return void socket.destroy();
      socket.unshift(first);
      (first[0] === TLS_HANDSHAKE_BYTE ? secure : http).emit('connection', socket);
    });
  });

  await once(server.listen(port, host), 'listening').catch((error: NodeJS.ErrnoException) => {
    throw new InputError(
      error.code === 'EADDRINUSE'
        ? `Port ${port} is taken. Stop what uses it, or choose another with --port.`
        : `Cannot listen on ${host}:${port}: ${error.message}`,
    );
  });
  // This starts its watch for requests that never arrive whole.
  http.emit('listening');
  return {
    port: (server.address() as AddressInfo).port,
    close() {
      server.close();
      http.close();
      for (const socket of open.keys()) socket.destroy();
    },
  };
}

function isFull(connected: string[], address: string): boolean {
  const onLoopback = connected.filter(isLoopback).length;
  if (isLoopback(address)) return onLoopback >= MAX_CONNECTIONS.loopback;
  return (
    connected.length - onLoopback >= MAX_CONNECTIONS.network ||
    connected.filter((each) => each === address).length >= MAX_CONNECTIONS.perAddress
  );
}

import { once } from 'node:events';
import { createServer } from 'node:http';
import { InputError, messageOf } from '../../shared/errors.js';
import { originRefusal } from '../../shared/protocol/origin.js';

const HOST = '127.0.0.1';

/** Answers `GET /healthz` on loopback, for a service manager: 200 while there is no trouble, and 503 otherwise. */
export async function serveHealth(port: number, troubles: () => string[]): Promise<void> {
  const server = createServer(({ url, headers }, response) => {
    if (url !== '/healthz' || originRefusal(headers, HOST)) return void response.writeHead(404).end();
    const now = troubles();
    response
      .writeHead(now.length > 0 ? 503 : 200, { 'content-type': 'application/json' })
      .end(JSON.stringify({ troubles: now }));
  });
  await once(server.listen(port, HOST).unref(), 'listening').catch((error: unknown) => {
    throw new InputError(
      `Cannot answer health checks on port ${port}: ${messageOf(error)}. Choose another --health-port.`,
    );
  });
}

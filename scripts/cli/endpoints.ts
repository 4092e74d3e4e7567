import { isIP } from 'node:net';
import { InvalidArgumentError } from 'commander';
import type { SurfaceEndpoint } from '../../server/links/links.js';
import type { Endpoint } from '../../server/links/osc-sockets.js';

type Parser<T> = (text: string) => T;

/** HOST:PORT, with an IPv6 address in brackets. Without a host it is this computer, and a listener's port 0 is a free one. */
export function endpoint(use: 'listen' | 'send'): Parser<Endpoint> {
  return (text) => {
    const [, bracketed, plain, port] = text.match(/^(?:(?:\[([\da-f:.]+)\]|([\w.-]+)):)?(\d{1,5})$/i) ?? [];
    if (!(Number(port) >= (use === 'listen' ? 0 : 1) && Number(port) <= 65535))
      throw new InvalidArgumentError(
        use === 'listen'
          ? 'Give a port such as 9000, or 0.0.0.0:9000 to listen on the network.'
          : 'Give a host and a port, such as 192.168.1.30:7000.',
      );
    return { host: bracketed ?? plain ?? '127.0.0.1', port: Number(port) };
  };
}

export function onSurface(parse: Parser<Endpoint>): Parser<SurfaceEndpoint> {
  return (text) => {
    const [, surface, rest] = text.match(/^(.+)=(.*)$/) ?? [];
    if (!surface) throw new InvalidArgumentError('Start with a surface and "=", as in wall-1=127.0.0.1:3333.');
    return { surface, ...parse(rest) };
  };
}

export function ipAddress(text: string): string {
  if (!isIP(text)) throw new InvalidArgumentError('Give an IP address such as 192.168.1.30.');
  return text.toLowerCase();
}

export function listOf<T>(parse: Parser<T>): (text: string, earlier?: T[]) => T[] {
  return (text, earlier = []) => [...earlier, parse(text)];
}

import { networkInterfaces } from 'node:os';

/** The origins at which others reach a master that listens on `host` and is at `localUrl` here, the likeliest first. */
export function addressesOf(host: string, localUrl: URL, hasTls: boolean, publicUrls: URL[]): string[] {
  const onNetwork = Object.values(networkInterfaces())
    .flatMap((addresses) => addresses ?? [])
    .filter(({ family, internal }) => family === 'IPv4' && !internal)
    .map(({ address }) => address);
  const isEverywhere = host === '0.0.0.0' || host === '::';
  const hosts = isEverywhere && onNetwork.length > 0 ? onNetwork : [localUrl.hostname];
  const own = hosts.map((each) => new URL(`${hasTls ? 'https' : 'http'}://${each}:${localUrl.port || 80}`));
  return [...publicUrls, ...own].map(({ origin }) => origin);
}

/** The token is in the fragment, which browsers send to no server and no proxy logs. */
export const signInLink = (origin: string, token: string): string => `${origin}/sign-in#${token}`;

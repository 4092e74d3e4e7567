import { type NetworkInterfaceInfo, networkInterfaces } from 'node:os';

/** Adapters of containers, virtual machines and tunnels, which no tablet in the room can reach. */
const VIRTUAL = {
  name: /^(docker|br-|veth(?!ernet)|virbr|cni|podman|lx[cd]br|vboxnet|vmnet|bridge\d|u?tun|tap|wg|tailscale|zt)|WSL|Default Switch|VirtualBox|VMware/i,
  mac: /^(02:42|0a:00:27|00:50:56:c0)/i,
};

/** This computer's IPv4 addresses. Real networks come first, and among them those where a router gave out the address. */
export function networkAddresses(adapters = networkInterfaces()): string[] {
  const doubt = (name: string, { address, mac }: NetworkInterfaceInfo): number =>
    2 * Number(VIRTUAL.name.test(name) || VIRTUAL.mac.test(mac)) + Number(address.startsWith('169.254.'));
  return Object.entries(adapters)
    .flatMap(([name, addresses = []]) => addresses.map((each) => ({ ...each, doubt: doubt(name, each) })))
    .filter(({ family, internal }) => family === 'IPv4' && !internal)
    .sort((a, b) => a.doubt - b.doubt)
    .map(({ address }) => address);
}

/** The origins at which others reach a master that listens on `host` and is at `localUrl` here, the likeliest first. */
export function addressesOf(host: string, localUrl: URL, hasTls: boolean, publicUrls: URL[]): string[] {
  const onNetwork = networkAddresses();
  const isEverywhere = host === '0.0.0.0' || host === '::';
  const hosts = isEverywhere && onNetwork.length > 0 ? onNetwork : [localUrl.hostname];
  const own = hosts.map((each) => new URL(`${hasTls ? 'https' : 'http'}://${each}:${localUrl.port || 80}`));
  return [...publicUrls, ...own].map(({ origin }) => origin);
}

/** The token is in the fragment, which browsers send to no server and no proxy logs. */
export const signInLink = (origin: string, token: string): string => `${origin}/sign-in#${token}`;

const LOOPBACK = /^(localhost|(::ffff:)?127(\.\d{1,3}){3}|\[::1\])(:\d+)?$|^::1$/i;
/** Addresses, and names that only the local network resolves: nobody outside can point one of these at us. */
const PRIVATE_HOST = /^([\d.]+|\[[\da-f:.]+\]|[\w-]+|[\w.-]+\.(local|lan|internal|home\.arpa))(:\d+)?$/i;

export function isLoopback(host: string): boolean {
  return LOOPBACK.test(host);
}

/**
 * Why a request must be refused, or null. Browsers send an Origin, which must be our own. The Host must be one of ours
 * too, because a foreign page can point its own name at our address. `publicHosts` are further names that are ours.
 */
export function originRefusal(
  { origin, host = '' }: { origin?: string; host?: string },
  boundHost: string,
  publicHosts: string[] = [],
): string | null {
  const asked = host.toLowerCase();
  if (!isLoopback(asked) && !publicHosts.includes(asked)) {
    if (isLoopback(boundHost)) return 'This server answers only to a loopback host name.';
    if (!PRIVATE_HOST.test(asked) && asked.replace(/:\d+$/, '') !== boundHost.toLowerCase())
      return 'This server does not answer to that host name. Use its address, or start it with --public-url.';
  }
  const isOwn =
    origin === undefined ||
    ['http', 'https'].some((scheme) =>
      [asked, ...publicHosts].some((own) => origin.toLowerCase() === `${scheme}://${own}`),
    );
  return isOwn ? null : 'Pages from another origin are refused.';
}

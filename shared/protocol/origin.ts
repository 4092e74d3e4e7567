const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|\[::1\]|::1)(:\d+)?$/i;

export function isLoopback(host: string): boolean {
  return LOOPBACK.test(host);
}

/**
 * Why a request must be refused, or null. Browsers send an Origin, which must be our own. A server on loopback also
 * wants a loopback Host, because a foreign page can point its own name at 127.0.0.1.
 */
export function originRefusal({ origin, host }: { origin?: string; host?: string }, boundHost: string): string | null {
  if (!host || (isLoopback(boundHost) && !isLoopback(host))) return 'This server answers only to a loopback host name.';
  const isOwn =
    origin === undefined ||
    ['http', 'https'].some((scheme) => origin.toLowerCase() === `${scheme}://${host.toLowerCase()}`);
  return isOwn ? null : 'Pages from another origin are refused.';
}

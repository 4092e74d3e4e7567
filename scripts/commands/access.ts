import { renderANSI } from 'uqr';
import { MasterClient } from '../../client/node/master/master-client.js';
import { Site } from '../../server/site/site.js';
import { signInLink } from '../../server/web/access/addresses.js';
import { readKeys } from '../../server/web/access/keyring.js';
import { InputError } from '../../shared/errors.js';
import { isLoopback } from '../../shared/protocol/origin.js';
import { type OutputOptions, printResult, say } from '../terminal.js';
import { clientOf, type RemoteOptions } from './remote.js';

function warnIfOnLoopback(address: string): void {
  if (isLoopback(new URL(address).host))
    say('Only this computer can reach the master. Start it with --host 0.0.0.0 to let others in.');
}

/** Reads the site's secrets, so only their owner can run it. */
export async function link(
  options: OutputOptions & { site: string; player?: boolean; staff?: boolean; renew?: boolean },
): Promise<void> {
  const site = new Site(options.site);
  const role = options.player ? 'player' : options.staff ? 'staff' : 'console';
  let keys = await readKeys(site);
  if (!keys?.addresses.length)
    throw new InputError(
      `No master has saved its tokens in ${site.folder}. Start one there, and make sure that it can write.`,
    );
  if (options.renew) {
    const credentials = { token: keys.console, fingerprint: keys.fingerprint ?? undefined };
    await new MasterClient(new URL(keys.addresses.at(-1) as string), credentials).ask('/api/access/renew', { role });
    keys = (await readKeys(site)) ?? keys;
  }
  const { [role]: token, fingerprint, addresses } = keys;
  if (!token) throw new InputError('This site has no staff link yet. Restart its master, which makes one.');
  const links = addresses.map((address) => signInLink(address, token));
  printResult(options, { role, links, token, fingerprint }, links.join('\n'));
  if (options.json) return;
  if (process.stderr.isTTY) console.error(renderANSI(links[0], { border: 2 }));
  if (fingerprint) say(`The certificate's SHA-256 fingerprint is ${fingerprint}`);
  warnIfOnLoopback(addresses[0]);
}

export async function pair(options: RemoteOptions): Promise<void> {
  const answer = await clientOf(options).ask<{ code: string; seconds: number; address: string }>(
    '/api/access/code',
    {},
  );
  const { code, seconds, address } = answer;
  printResult(options, answer, code);
  if (options.json) return;
  say(`Within ${seconds / 60} minutes, run this on each unit, with its own name and devices:`);
  say(`  roomlight unit --master ${address} --pair ${code} --name NAME --sensor DRIVER --display ID`);
  warnIfOnLoopback(address);
}

export async function revoke(unit: string, options: RemoteOptions): Promise<void> {
  await clientOf(options).ask('/api/access/revoke', { unit });
  printResult(options, { unit }, `Unit ${unit} can no longer join, until it is paired again.`);
}

import { renderSVG } from 'uqr';
import { z } from 'zod';
import { PROTOCOL_VERSION } from '../../../shared/protocol/messages.js';
import { isLoopback } from '../../../shared/protocol/origin.js';
import { OUTAGES } from '../../../shared/protocol/overview.js';
import { pairingRequestSchema } from '../../../shared/protocol/pairing.js';
import type { Access } from '../access/access.js';
import { signInLink } from '../access/addresses.js';
import { LINK_ROLES } from '../access/keyring.js';
import { CODE_SECONDS } from '../access/pairing.js';
import { HttpError } from '../http/http-error.js';
import { jsonReply, type Reply, staticFile } from '../http/static-files.js';
import { parseBody, type Routes } from './routes.js';

const HOME_PAGES = { console: '/', staff: '/staff', player: '/app/controller.html' };

const secretReply = (value: unknown, headers: Reply['headers'] = {}): Reply => ({
  ...jsonReply(value),
  headers: { 'cache-control': 'no-store', ...headers },
});

export function accessRoutes(access: Access): Routes {
  const { keyring, pairing } = access;
  const { log } = access.options;
  /** An address that has just worked from another computer beats any guess. */
  const addressFor = (origin: URL): string => (isLoopback(origin.host) ? access.addresses[0] : origin.origin);
  const summary = (origin: URL): Reply => {
    const address = addressFor(origin);
    const playerLink = signInLink(address, keyring.keys.player);
    const staffLink = signInLink(address, keyring.keys.staff ?? '');
    return secretReply({
      address,
      addresses: access.addresses,
      isOnNetwork: !isLoopback(new URL(address).host),
      fingerprint: access.certificate?.fingerprint ?? null,
      units: keyring.pairedUnits,
      playerLink,
      playerQrSvg: renderSVG(playerLink, { border: 2 }),
      staffLink,
      staffQrSvg: renderSVG(staffLink, { border: 2 }),
    });
  };

  return {
    async 'GET /healthz'({ status }) {
      // Anyone may ask, so it gives codes alone.
      const outages = status.alerts.map(({ code }) => code).filter((code) => OUTAGES.includes(code));
      const identity = { service: 'roomlight', protocol: PROTOCOL_VERSION };
      return outages.length > 0 ? jsonReply({ ...identity, outages }, 503) : jsonReply(identity);
    },
    'GET /sign-in': async () => (await staticFile('/app/sign-in.html', null)) as Reply,
    'GET /api/session': async (_master, _body, { peer: { role, name } }) => jsonReply({ role, name }),
    async 'POST /api/session'(_master, body, { origin }) {
      const { token } = parseBody(z.object({ token: z.string() }), body);
      const role = keyring.ownerOf(token)?.role;
      if (role !== 'console' && role !== 'staff' && role !== 'player')
        throw new HttpError(401, 'This link is not valid, or has been replaced. Ask for a new one.');
      return secretReply({ role, home: HOME_PAGES[role] }, { 'set-cookie': access.cookieFor(token, origin) });
    },
    async 'POST /api/pair'(master, body) {
      const request = parseBody(pairingRequestSchema, body);
      const isConnected = master.status.units.some(({ name, connected }) => connected && name === request.name);
      const answer = await pairing.pair(request, isConnected);
      log.info(`Unit ${request.name} was paired.`);
      return secretReply(answer);
    },

    'GET /api/access': async (_master, _body, { origin }) => summary(origin),
    async 'POST /api/access/code'(_master, _body, { origin }) {
      await keyring.openToNewUnits();
      return secretReply({ code: pairing.openCode(), seconds: CODE_SECONDS, address: addressFor(origin) });
    },
    async 'POST /api/access/revoke'(_master, body, { origin }) {
      const { unit } = parseBody(z.object({ unit: z.string() }), body);
      await keyring.revoke(unit);
      pairing.closeCodes();
      log.info(`The token of unit ${unit} was revoked.`);
      return summary(origin);
    },
    async 'POST /api/access/renew'(_master, body, { origin }) {
      const { role } = parseBody(z.object({ role: z.enum(LINK_ROLES) }), body);
      await keyring.renew(role);
      log.info(`The ${role} token was replaced.`);
      return summary(origin);
    },
  };
}

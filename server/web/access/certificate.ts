import { X509Certificate } from 'node:crypto';
import { existsSync } from 'node:fs';
import { isIP } from 'node:net';
import { hostname } from 'node:os';
import { createSecureContext } from 'node:tls';
import { InputError, messageOf } from '../../../shared/errors.js';
import { MEGABYTE, readText } from '../../formats/read-file.js';
import { writeFilesAtomically } from '../../site/atomic.js';
import type { Site } from '../../site/site.js';
import { networkAddresses } from './addresses.js';
import { SECRETS_FOLDER } from './keyring.js';

/** True for a certificate that the master makes and keeps, or the paths of one's own in PEM. */
export type TlsChoice = true | { cert: string; key: string };

export interface Certificate {
  cert: string;
  key: string;
  /** SHA-256, as browsers show it. */
  fingerprint: string;
}

/** `publicUrls` are further places at which the master is reached, for a certificate that is yet to be made. */
export async function loadCertificate(site: Site, choice: TlsChoice, publicUrls: URL[] = []): Promise<Certificate> {
  const paths = choice === true ? await ownCertificate(site, publicUrls) : choice;
  const [cert, key] = await Promise.all([paths.cert, paths.key].map((path) => readText(path, MEGABYTE)));
  try {
    createSecureContext({ cert, key });
    return { cert, key, fingerprint: new X509Certificate(cert).fingerprint256 };
  } catch (error) {
    throw new InputError(
      `${paths.cert} and ${paths.key} are not a certificate and its key in PEM: ${messageOf(error)}`,
    );
  }
}

/** Every name and address that a link may use, with the types that X.509 gives them. */
function altNames(publicUrls: URL[]): ({ type: 7; ip: string } | { type: 2; value: string })[] {
  const elsewhere = publicUrls.map((url) => url.hostname.replace(/^\[|\]$/g, ''));
  const hosts = new Set(['localhost', hostname(), '127.0.0.1', '::1', ...networkAddresses(), ...elsewhere]);
  return [...hosts].map((host) => (isIP(host) ? { type: 7, ip: host } : { type: 2, value: host }));
}

/** Key and certificate share one file, so that no crash can part them. It is never made again, since units pin it. */
async function ownCertificate(site: Site, publicUrls: URL[]): Promise<{ cert: string; key: string }> {
  const path = site.path(`${SECRETS_FOLDER}/tls.pem`);
  if (!existsSync(path)) {
    const { generate } = await import('selfsigned');
    const made = await generate([{ name: 'commonName', value: 'Roomlight master' }], {
      keyType: 'ec',
      algorithm: 'sha256',
      // Units pin it, so it must outlive them, and hold when a clock has been reset by a power cut.
      notBeforeDate: new Date('2000-01-01'),
      notAfterDate: new Date('2099-01-01'),
      extensions: [
        { name: 'basicConstraints', cA: false },
        { name: 'extKeyUsage', serverAuth: true },
        { name: 'subjectAltName', altNames: altNames(publicUrls) },
      ],
    });
    await writeFilesAtomically({ [path]: `${made.cert}\n${made.private}\n` }, { isSecret: true });
  }
  return { cert: path, key: path };
}

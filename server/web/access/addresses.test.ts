import { X509Certificate } from 'node:crypto';
import { pino } from 'pino';
import { expect, test } from 'vitest';
import { systemClock } from '../../../shared/devices/clock.js';
import { scratchFolders } from '../../../tests/support/cli.js';
import { SetAside } from '../../site/set-aside.js';
import { Site } from '../../site/site.js';
import { Access } from './access.js';
import { addressesOf, networkAddresses } from './addresses.js';
import { loadCertificate } from './certificate.js';

const scratch = scratchFolders();
const at = (address, mac = '3c:7c:3f:01:02:03') => [
  { address, mac, family: 'IPv4', internal: address === '127.0.0.1' },
];

test.each([
  [
    'Linux',
    { lo: at('127.0.0.1'), docker0: at('172.17.0.1'), 'br-5c1f': at('172.18.0.1'), enp3s0: at('192.168.1.20') },
  ],
  [
    'Windows',
    {
      'vEthernet (WSL (Hyper-V firewall))': at('172.28.0.1'),
      'Ethernet 2': at('192.168.56.1', '0a:00:27:00:00:05'),
      'vEthernet (External)': at('192.168.1.20'),
    },
  ],
  ['macOS', { en5: at('169.254.7.7'), bridge100: at('192.168.64.1'), en0: at('192.168.1.20') }],
])('on %s, links lead with the room’s network and still list the rest', (_, adapters) => {
  const addresses = networkAddresses(adapters);
  expect(addresses[0]).toBe('192.168.1.20');
  expect(addresses).toHaveLength(3);
});

test('the master’s own certificate is good for every link, and stays the one that units pinned', async () => {
  const site = new Site(scratch());
  const publicUrls = ['https://room.example:7420', 'https://192.0.2.7', 'https://[2001:db8::7]'].map(
    (url) => new URL(url),
  );
  const log = pino({ level: 'silent' });
  const access = await Access.open({ site, clock: systemClock, log, tls: true, publicUrls }, new SetAside(log));
  const { cert, fingerprint } = access.certificate;
  const certificate = new X509Certificate(cert);
  const local = new URL('https://127.0.0.1:7420');
  for (const origin of [local, ...addressesOf('0.0.0.0', local, true, publicUrls)]) {
    const host = new URL(origin).hostname.replace(/[[\]]/g, '');
    expect(host === 'room.example' ? certificate.checkHost(host) : certificate.checkIP(host)).toBe(host);
  }
  expect((await loadCertificate(site, true)).fingerprint).toBe(fingerprint);
});

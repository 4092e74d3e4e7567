import { execFile, execFileSync, execSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { MasterClient } from '../../client/node/master/master-client.js';
import { PACKAGE_ROOT } from '../../server/package-paths.js';
import { Site } from '../../server/site/site.js';
import { readKeys } from '../../server/web/access/keyring.js';
import { boxRoom } from '../../shared/room/box-room.js';
import { install } from '../../simulator/installation.js';
import { trueRig } from '../harness/against-truth.js';
import { until } from '../harness/until.js';
import { scratchFolders, startRoomlight } from '../support/cli.js';

const scratch = scratchFolders();
const read = (file) => readFileSync(join(PACKAGE_ROOT, file), 'utf8');
const has = (command) => spawnSync(command, ['--version']).status === 0;

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

test.skipIf(!has('docker-compose'))(
  'Compose accepts the file, whose targets are the Dockerfile’s (needs docker-compose)',
  () => {
    const flags = ['--profile', 'usb', 'config', '--format', 'json'];
    const { services } = JSON.parse(execFileSync('docker-compose', flags, { cwd: PACKAGE_ROOT }));
    expect(Object.keys(services)).toEqual(['master', 'unit-1', 'unit-2', 'unit-3', 'usb-unit']);
    for (const { build, restart } of Object.values(services)) {
      expect(read('Dockerfile')).toContain(` AS ${build.target}\n`);
      expect(restart).toBe('unless-stopped');
    }
  },
);

test('the image holds every folder that the package reads when it runs', () => {
  const folders = JSON.parse(read('package.json')).files.filter((name) => !/^(!|deploy$)/.test(name));
  for (const folder of folders) expect(read('Dockerfile')).toContain(`/opt/roomlight/${folder} ${folder}\n`);
  expect(
    read('.dockerignore')
      .split('\n')
      .filter((name) => folders.includes(name)),
  ).toEqual(['dist']);
});

test('the Windows task starts under a console that has no window', () => {
  expect(read('deploy/windows/install-task.ps1')).toMatch(
    /-Execute 'conhost\.exe'.*\s+-Argument "--headless powershell/,
  );
});

test('what "sudo npm link" runs leaves a current build alone', () => {
  const stamp = join(PACKAGE_ROOT, 'dist/.built-from');
  const { mtimeMs } = statSync(stamp);
  execSync(JSON.parse(read('package.json')).scripts.prepare, { cwd: PACKAGE_ROOT });
  expect(statSync(stamp).mtimeMs).toBe(mtimeMs);
});

test('the package and the manual ask for a Node that the tests run on', () => {
  const [, version] = JSON.parse(read('package.json')).engines.node.split('>=');
  expect(JSON.parse(read('node_modules/vite/package.json')).engines.node).toContain(`^${version}.`);
  for (const page of ['README.md', 'docs/installing.md']) expect(read(page)).toContain(`Node ${version} or later`);
});

test.skipIf(!has('systemd-analyze'))('systemd accepts the services (needs systemd-analyze)', () => {
  const files = ['master', 'unit'].map((role) => join(PACKAGE_ROOT, `deploy/systemd/roomlight-${role}.service`));
  const env = { ...process.env, XDG_RUNTIME_DIR: scratch() };
  const { status, stderr } = spawnSync('systemd-analyze', ['--user', 'verify', ...files], { env, encoding: 'utf8' });
  expect([status, stderr.match(/^.*roomlight.*$/gm)]).toEqual([0, null]);
});

test('the services’ commands pair and play with nobody there, and again after a power cut', async () => {
  const [volumes, port] = [scratch(), await freePort()];
  const site = new Site(join(volumes, 'site'));
  await site.save({ rig: trueRig(install({ units: 3 })), room: boxRoom([6, 2.6, 5]) });

  /** Runs a service as Compose would, but with its volumes in a folder, and on loopback with tokens asked for. */
  async function start([name, { command, environment, healthcheck }]) {
    const healthPort = await freePort();
    const here = (text) =>
      text
        .replace(/\$\{\w+:-([^}]*)\}/, '$1')
        .replace(/0\.0\.0\.0|(?<=\/\/)master/, '127.0.0.1')
        .replace(/\b742[01]\b/, (own) => (own === '7420' ? port : healthPort))
        .replace('/data', volumes);
    const args = command
      .match(/\S+/g)
      .map(here)
      .concat(name === 'master' ? ['--require-token'] : []);
    const env = {
      ...process.env,
      ...Object.fromEntries(Object.entries(environment).map(([key, value]) => [key, here(value)])),
    };
    let [running, isDown] = [null, false];
    const keepRunning = () => {
      if (isDown) return;
      running = startRoomlight(args, { env });
      running.closed.then(keepRunning);
    };
    keepRunning();
    const cutPower = () => {
      isDown = true;
      running.child.kill('SIGKILL');
      return running.closed;
    };
    onTestFinished(cutPower);
    const [, program, ...check] = healthcheck.test.map(here);
    return {
      cutPower,
      isHealthy: () => new Promise((resolve) => execFile(program, check, (error) => resolve(!error))),
    };
  }

  const services = Object.entries(parse(read('docker-compose.yml'), { merge: true }).services).filter(
    ([, { profiles }]) => !profiles,
  );
  async function untilPlaying() {
    await until(async () => {
      const token = (await readKeys(site).catch(() => null))?.console;
      const client = new MasterClient(new URL(`http://127.0.0.1:${port}`), { token });
      const status = token && (await client.ask('/api/status').catch(() => null));
      return status?.mode === 'playing' && status.units.filter(({ tracking }) => tracking).length === 3;
    });
  }

  const before = await Promise.all(services.map(start));
  await untilPlaying();
  for (const { isHealthy } of before) await until(isHealthy);
  await before[0].cutPower();
  await until(async () => !(await before[1].isHealthy()));

  // One unit has a battery, and outlives the cut. The others come back before the master does.
  await Promise.all(before.slice(2).map(({ cutPower }) => cutPower()));
  for (const service of [...services.slice(2), services[0]]) await start(service);
  await untilPlaying();
  await until(before[1].isHealthy);
});

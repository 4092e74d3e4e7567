import { randomUUID } from 'node:crypto';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { wrap } from 'comlink';
import type { Logger } from 'pino';
import type { Clock } from '../../shared/devices/clock.js';
import { messageOf } from '../../shared/errors.js';
import { CALLS, type CallHandlers } from '../../shared/protocol/calls.js';
import { Feed } from '../../shared/protocol/feed.js';
import { type Downstream, PROTOCOL_VERSION } from '../../shared/protocol/messages.js';
import { threadEndpoint } from '../../shared/protocol/thread-endpoint.js';
import { Uplink } from '../../shared/protocol/uplink.js';
import { validate } from '../../shared/protocol/wire.js';
import { callHandlers } from './call-handlers.js';
import { FaultReporter } from './devices/fault-reporter.js';
import { type DeviceChoice, UnitDevices } from './devices/unit-devices.js';
import { type Credentials, MasterClient, UnknownTokenError } from './master/master-client.js';
import { ObservationSender } from './observation-sender.js';
import { PageServer } from './pages/page-server.js';
import { SensorHost } from './sensor-host.js';
import type { UnitWork } from './unit-worker.js';

export interface UnitOptions extends DeviceChoice {
  masterUrl: URL;
  /** From pairing. None are needed on the master's own computer. */
  credentials?: Credentials;
  name: string;
  /** Where it keeps copies of the master's assets. */
  cacheFolder?: string;
  clock: Clock;
  log: Logger;
}

export interface Unit {
  readonly feed: Feed;
  /** Where a browser can draw a projector's frames. */
  pageUrl(projector: string): string;
  /** What keeps it from doing its job now. */
  troubles(): string[];
  close(): Promise<void>;
}

const NOT_PAIRED = 'It is not paired. Get a code with "roomlight pair" on the master, and give it as --pair.';

/** Runs one computer's sensors and projectors for a master, for as long as it is not closed. */
export async function startUnit({
  masterUrl,
  credentials,
  name,
  cacheFolder,
  clock,
  log,
  ...choice
}: UnitOptions): Promise<Unit> {
  const feed = new Feed();
  let uplink: Uplink | undefined;
  const clockOffset = (): number => uplink?.sync.offset ?? 0;
  const masterNow = (): number => clock.now() + clockOffset();

  const master = new MasterClient(masterUrl, credentials);
  const pages = await PageServer.start({ master, feed, cacheFolder, clock: { now: masterNow } });
  const devices = await UnitDevices.open(name, choice, pages, clock).catch((error: unknown) => {
    pages.close();
    throw error;
  });

  const worker = new Worker(createRequire(import.meta.url).resolve('#dist/client/node/unit-worker.js'));
  const work = wrap<UnitWork>(threadEndpoint(worker));
  const sensors = new Map(
    [...devices.sensors].map(([sensorName, sensor]) => {
      const host = new SensorHost({
        name: sensorName,
        sensor,
        unit: name,
        work,
        clock,
        log,
        wantsParticles: () => feed.sensing?.particles ?? false,
        onPercepts: (time, percepts) => sender.send(sensorName, sensor.info.latency, time, percepts),
        onParticles: (particles) => sender.sendParticles(sensorName, particles),
      });
      return [sensorName, host];
    }),
  );
  const handlers = callHandlers({ name, sensors, devices, work, masterNow, clockOffset });

  const run = randomUUID();
  let lastComplaint = '';
  let turnedAway: string | undefined;
  uplink = new Uplink({
    clock,
    feed,
    connect() {
      turnedAway = undefined;
      return master.openSocket((error) => {
        turnedAway = error instanceof UnknownTokenError ? NOT_PAIRED : error.message;
      });
    },
    hello: () => ({
      type: 'hello',
      version: PROTOCOL_VERSION,
      role: 'unit',
      name,
      run,
      ...devices.known,
    }),
    onMessage(message) {
      if (message.type === 'call') void answer(message, handlers, uplink as Uplink);
      if (message.type !== 'stage') return;
      for (const [sensor, host] of sensors)
        host.place(message.stage?.rig?.sensors.find((each) => each.name === sensor) ?? null);
    },
    onChange(connected, refusal = turnedAway) {
      const complaint = connected
        ? ''
        : refusal
          ? `The master refused this unit: ${refusal}`
          : `No connection to the master at ${masterUrl.origin}. Trying again.`;
      if (connected) log.info(`Joined the master at ${masterUrl.origin}.`);
      else if (complaint !== lastComplaint) log.warn(complaint);
      lastComplaint = complaint;
      // A capture cannot outlive the connection that ran it.
      if (!connected) handlers.resume(null).catch(() => {});
      else reporter.reportAfresh();
    },
  });
  const sender = new ObservationSender(uplink, clock, () => pages.drawings);
  const reporter = new FaultReporter(devices, uplink, feed, log);

  return {
    feed,
    pageUrl: (projector) => pages.urlOf(projector),
    troubles: () => [...(uplink.connected ? [] : [lastComplaint || 'It has not joined yet.']), ...reporter.outages],
    async close() {
      uplink.close();
      reporter.close();
      sender.close();
      for (const host of sensors.values()) host.stop();
      await devices.close();
      pages.close();
      await worker.terminate();
    },
  };
}

async function answer(
  { id, name, input }: Extract<Downstream, { type: 'call' }>,
  handlers: CallHandlers,
  uplink: Uplink,
): Promise<void> {
  try {
    const handler = handlers[name] as (input: unknown) => Promise<unknown>;
    uplink.send({ type: 'result', id, value: await handler(validate<unknown>(CALLS[name].input, input)) });
  } catch (error) {
    uplink.send({ type: 'failure', id, reason: messageOf(error).slice(0, 2000) });
  }
}

import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { wrap } from 'comlink';
import type { Logger } from 'pino';
import type { Clock } from '../../shared/devices/clock.js';
import type { Projector } from '../../shared/devices/projector.js';
import type { Sensor } from '../../shared/devices/sensor.js';
import { messageOf } from '../../shared/errors.js';
import { CALLS, type CallHandlers } from '../../shared/protocol/calls.js';
import { Feed } from '../../shared/protocol/feed.js';
import { type Downstream, PROTOCOL_VERSION } from '../../shared/protocol/messages.js';
import { threadEndpoint } from '../../shared/protocol/thread-endpoint.js';
import { Uplink } from '../../shared/protocol/uplink.js';
import { validate } from '../../shared/protocol/wire.js';
import { callHandlers } from './call-handlers.js';
import { type Credentials, MasterClient, UnknownTokenError } from './master/master-client.js';
import { PageServer } from './pages/page-server.js';
import { SensorHost } from './sensor-host.js';
import type { UnitWork } from './unit-worker.js';

/** Opens a projector. One that is a kiosk browser shows the page that `pages` serves under its name. */
export type ProjectorOpener = (name: string, pages: PageServer) => Promise<Projector>;

export interface UnitOptions {
  masterUrl: URL;
  /** From pairing. None are needed on the master's own computer. */
  credentials?: Credentials;
  name: string;
  sensors: Sensor[];
  projectors: ProjectorOpener[];
  clock: Clock;
  log: Logger;
}

export interface Unit {
  readonly feed: Feed;
  /** Where a browser can draw a projector's frames. */
  pageUrl(projector: string): string;
  close(): Promise<void>;
}

/** Heads that wait in a socket are worthless when they arrive. Shots, landings and liftings are always sent. */
const MAX_BACKLOG_BYTES = 4096;
const NOT_PAIRED = 'It is not paired. Get a code with "roomlight pair" on the master, and give it as --pair.';

/** A unit's only sensor or projector bears the unit's name; several are numbered. */
const deviceName = (unit: string, index: number, count: number): string =>
  count === 1 ? unit : `${unit}.${index + 1}`;

/** Runs one computer's sensors and projectors for a master, for as long as it is not closed. */
export async function startUnit({ masterUrl, credentials, name, clock, log, ...devices }: UnitOptions): Promise<Unit> {
  const feed = new Feed();
  let uplink: Uplink | undefined;
  const clockOffset = (): number => uplink?.sync.offset ?? 0;
  const masterNow = (): number => clock.now() + clockOffset();

  const master = new MasterClient(masterUrl, credentials);
  const pages = await PageServer.start({ master, feed, clock: { now: masterNow } });
  const projectors = new Map<string, Projector>();
  for (const [i, open] of devices.projectors.entries()) {
    const projectorName = deviceName(name, i, devices.projectors.length);
    projectors.set(projectorName, await open(projectorName, pages));
  }

  const worker = new Worker(createRequire(import.meta.url).resolve('#dist/client/node/unit-worker.js'));
  const work = wrap<UnitWork>(threadEndpoint(worker));
  const listed = devices.sensors.map((sensor, i) => ({ name: deviceName(name, i, devices.sensors.length), sensor }));
  const sensors = new Map(
    listed.map((each) => {
      let sentDown = '';
      const host = new SensorHost({
        ...each,
        unit: name,
        work,
        clock,
        log,
        wantsParticles: () => feed.sensing?.particles ?? false,
        onPercepts(time, percepts) {
          const down = percepts.contacts.map(({ id }) => id).join();
          const isEvent = percepts.shots.length > 0 || down !== sentDown;
          if ((uplink?.backlogBytes ?? 0) > MAX_BACKLOG_BYTES) {
            if (!isEvent) return;
            percepts.particles = undefined;
          }
          sentDown = down;
          uplink?.send({ type: 'observation', sensor: each.name, time: time + clockOffset(), ...percepts });
        },
      });
      return [each.name, host];
    }),
  );
  const handlers = callHandlers({ name, sensors, projectors, work, masterNow, clockOffset });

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
      sensors: listed.map((each) => ({ name: each.name, info: each.sensor.info })),
      projectors: [...projectors].map(([projector, { info }]) => ({ name: projector, ...info })),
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
    },
  });

  return {
    feed,
    pageUrl: (projector) => pages.urlOf(projector),
    async close() {
      uplink.close();
      await Promise.allSettled([...sensors.values(), ...projectors.values()].map((device) => device.close()));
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

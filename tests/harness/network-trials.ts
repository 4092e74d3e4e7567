import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { MasterClient } from '../../client/node/master/master-client.js';
import { ObservationSender } from '../../client/node/observation-sender.js';
import type { ServedMaster } from '../../server/master.js';
import { Site } from '../../server/site/site.js';
import { type Clock, systemClock as clock } from '../../shared/devices/clock.js';
import { FLOATS_PER_PARTICLE } from '../../shared/game/particles.js';
import { seededRandom } from '../../shared/math/random.js';
import type { Vec3 } from '../../shared/math/vec3.js';
import { Feed } from '../../shared/protocol/feed.js';
import { PROTOCOL_VERSION } from '../../shared/protocol/messages.js';
import { SETTLING_PINGS, Uplink } from '../../shared/protocol/uplink.js';
import { boxRoom } from '../../shared/room/box-room.js';
import { factoryData } from '../../simulator/devices/factory-data.js';
import { install } from '../../simulator/installation.js';
import { startMaster } from './live-room.js';
import { PoorNetwork } from './poor-network.js';
import { until } from './until.js';

/** Counts every hit by its place, tells the units of each, and keeps their downlink busy. */
const GAME = `import { defineGame } from 'roomlight/game';
const count = (game, { by, position: [x, , z] }) => {
  const key = [by, Math.round(2 * x), Math.round(2 * z)].join();
  game.state.counts[key] = (game.state.counts[key] ?? 0) + 1;
  game.emit(key);
};
export default defineGame({
  state: { counts: {} },
  kinds: { dot: { turn: 0 } },
  start(game) { for (let i = 0; i < 20; i++) game.spawn('dot', { position: [0, 2, 0] }); },
  tick(game) { for (const dot of game.all('dot')) dot.data.turn = game.random(); },
  onShot: count,
  onTouch(game, touch) { if (touch.phase === 'down') count(game, touch); },
});`;

const FRAME_SECONDS = 1 / 30;
const FRAMES_BETWEEN = { shots: 9, stomps: 21 };
/** Longer than a cut, so that a foot is down before one and still down after it. */
const STOMP_FRAMES = 120;
const CLOCK_SKEWS = [4, -0.7, 3600];
const PARTICLES = new Float32Array(200 * FLOATS_PER_PARTICLE);
const SENSOR = factoryData(install().units[0].sensor);

/** Half a metre apart, so that no two are taken for one. */
const placeOf = (n: number): Vec3 => [((n % 30) - 15) / 2, 0, (Math.floor(n / 30) - 15) / 2];

/** A unit's own link to the master, fed with scripted sightings in place of a sensor's so that hits can be counted. */
class ScriptedUnit {
  readonly feed = new Feed();
  readonly uplink: Uplink;
  readonly heard: string[] = [];
  private readonly sender: ObservationSender;
  private readonly clock: Clock;

  constructor(
    private readonly name: string,
    readonly network: PoorNetwork,
    private readonly skew: number,
  ) {
    this.clock = { ...clock, now: () => clock.now() + skew };
    const sensors = [{ name, info: SENSOR }];
    this.uplink = new Uplink({
      clock: this.clock,
      feed: this.feed,
      connect: () => new MasterClient(network.url).openSocket(() => {}),
      hello: () => ({
        type: 'hello',
        version: PROTOCOL_VERSION,
        role: 'unit',
        name,
        run: name,
        sensors,
        projectors: [],
      }),
      onMessage: () => {
        const { game } = this.feed;
        this.heard.push(...game.takeEvents(game.timeAt(this.uplink.masterTime())).map(({ name }) => name));
      },
    });
    this.sender = new ObservationSender(this.uplink, this.clock);
  }

  see(shots: number[], stomps: number[], time: number): void {
    const contacts = stomps.map((id) => ({
      id,
      by: 'stomp' as const,
      position: placeOf(id),
      normal: [0, 1, 0] as Vec3,
      speed: 1,
    }));
    const percepts = { people: [], contacts, shots: shots.map(placeOf), disturbedShare: 0 };
    this.sender.send(this.name, 0, time + this.skew, percepts);
    this.sender.sendParticles(this.name, PARTICLES);
  }

  close(): void {
    this.sender.close();
    this.uplink.close();
    this.network.close();
  }
}

export interface NetworkOutcome {
  made: number;
  /** How many of the hits that were made counted never, and how many more than once. */
  lost: number;
  doubled: number;
  /** The game's events that some unit missed, and that some unit heard twice. */
  eventsMissed: number;
  eventsRepeated: number;
  worstClockMs: number;
  /** In each second, how late the most delayed unit's frames were. */
  delaysMs: number[];
  longestQueueSeconds: number;
  drops: number;
  disconnections: number;
}

/** Three units see the same shots and stomps for `seconds`. Returns once all have the master's state, or throws. */
export async function playOverPoorNetwork(
  folder: string,
  condition: 'jitter and cuts' | 'half the bandwidth',
  seconds: number,
  seed = 1,
): Promise<NetworkOutcome> {
  const site = new Site(join(folder, 'site'));
  writeFileSync(join(folder, 'game.ts'), GAME);
  await site.save({ room: boxRoom([16, 2.5, 16]) });
  const served = await startMaster(site.folder, { experience: folder, seed });
  const units = await Promise.all(
    CLOCK_SKEWS.map(async (skew, i) => {
      const network = await PoorNetwork.start(Number(served.url.port), 10 * seed + i);
      if (condition === 'jitter and cuts')
        for (const lane of [network.up, network.down]) Object.assign(lane, { delay: 0.04, jitter: 0.04 });
      return new ScriptedUnit(`unit-${i + 1}`, network, skew);
    }),
  );
  try {
    const pings = condition === 'jitter and cuts' ? SETTLING_PINGS : 1;
    await until(() => units.every(({ uplink }) => uplink.sync.sampleCount >= pings));
    if (condition === 'half the bandwidth') await halveBandwidth(units);
    return await play(served, units, seconds, condition === 'jitter and cuts' ? seed : null);
  } finally {
    for (const unit of units) unit.close();
    await served.close();
  }
}

async function halveBandwidth(units: ScriptedUnit[]): Promise<void> {
  const lanes = units.flatMap(({ network }) => [network.up, network.down]);
  // A second in which the machine stalls would make the need look smaller than it is.
  const needs = lanes.map(() => 0);
  for (let second = 0; second < 3; second++) {
    const [before, start] = [lanes.map(({ bytes }) => bytes), clock.now()];
    for (let frame = 1; frame <= 30; frame++) {
      for (const unit of units) unit.see([], [], clock.now());
      await clock.sleep(start + frame * FRAME_SECONDS - clock.now());
    }
    for (const [i, { bytes }] of lanes.entries())
      needs[i] = Math.max(needs[i], (bytes - before[i]) / (clock.now() - start));
  }
  for (const [i, lane] of lanes.entries()) lane.bytesPerSecond = needs[i] / 2;
}

async function play(
  { master }: ServedMaster,
  units: ScriptedUnit[],
  seconds: number,
  cutSeed: number | null,
): Promise<NetworkOutcome> {
  const random = seededRandom(cutSeed ?? 0);
  const [frames, start] = [Math.round(seconds / FRAME_SECONDS), clock.now()];
  const delaysMs: number[] = [];
  let stomps: { id: number; liftsAt: number }[] = [];
  let [made, worstClockMs] = [0, 0];
  for (let frame = 1; frame <= frames; frame++) {
    const shots = frame % FRAMES_BETWEEN.shots === 0 ? [made++] : [];
    if (frame % FRAMES_BETWEEN.stomps === 1)
      stomps.push({ id: made++, liftsAt: Math.min(frames, frame + STOMP_FRAMES) });
    stomps = stomps.filter(({ liftsAt }) => frame < liftsAt);
    const [now, down] = [clock.now(), stomps.map(({ id }) => id)];
    for (const [i, unit] of units.entries()) {
      unit.see(shots, down, now);
      worstClockMs = Math.max(worstClockMs, 1000 * Math.abs(unit.uplink.sync.offset + CLOCK_SKEWS[i]));
      if (cutSeed === null) continue;
      // Every six seconds all lose the master together, one of them by a stall whose data arrives late after all.
      if (frame % 180 === 30) unit.network[i === 0 ? 'stall' : 'cut'](i === 0 ? 3 : 2.6);
      else if (frame % 180 > 120 && random() < 0.02) unit.network.cut(0);
    }
    if (frame % 30 === 0) delaysMs.push(Math.max(...master.status.units.map(({ delayMs }) => delayMs ?? 0)));
    await clock.sleep(start + frame * FRAME_SECONDS - clock.now());
  }

  // Whatever was still queued has arrived by then.
  const ended = clock.now();
  await until(
    () =>
      master.units.connected.filter(({ lastHeard }) => lastHeard > ended + 1).length === units.length &&
      units.every(({ uplink }) => !uplink.isBehind),
  );
  master.show.setPaused(true);
  const { game } = master.feed;
  const stateOf = ({ revision, state, entities }: typeof game): unknown => [revision, state, entities];
  await until(
    () => game.pausedAt !== null && units.every(({ feed }) => isDeepStrictEqual(stateOf(feed.game), stateOf(game))),
  );

  const counts = Object.entries((game.state as { counts: Record<string, number> }).counts);
  const eventsHeard = (isAmiss: (heard: number, sent: number) => boolean): number =>
    counts.filter(([key, sent]) =>
      units.some(({ heard }) => isAmiss(heard.filter((name) => name === key).length, sent)),
    ).length;
  const total = (field: 'drops' | 'disconnections'): number =>
    master.status.units.reduce((sum, unit) => sum + unit[field], 0);
  return {
    made,
    lost: made - counts.length,
    doubled: counts.filter(([, count]) => count > 1).length,
    eventsMissed: eventsHeard((heard, sent) => heard < sent),
    eventsRepeated: eventsHeard((heard, sent) => heard > sent),
    worstClockMs,
    delaysMs,
    longestQueueSeconds: Math.max(
      ...units.flatMap(({ network }) => [network.up.longestQueue, network.down.longestQueue]),
    ),
    drops: total('drops'),
    disconnections: total('disconnections'),
  };
}

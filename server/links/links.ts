import type { Logger } from 'pino';
import type { Clock } from '../../shared/devices/clock.js';
import type { Touch } from '../../shared/game/definition.js';
import { distance, type Vec3 } from '../../shared/math/vec3.js';
import type { Feed } from '../../shared/protocol/feed.js';
import type { Problem } from '../../shared/rig/report.js';
import type { Surface } from '../../shared/room/room.js';
import { surfaceUnder } from '../../shared/room/surface-under.js';
import type { SiteModel } from '../site/site-model.js';
import type { Tracking } from '../tracking/tracking.js';
import { type CueTargets, OscCues } from './osc-cues.js';
import { reportOfEvent, reportOfInput, reportOfPlayers } from './osc-reports.js';
import { type Endpoint, type LinkName, type LinkStatus, OscListener, OscSender } from './osc-sockets.js';
import { SurfaceScreen } from './surface-screen.js';
import { TuioDecoder } from './tuio-in.js';
import { TuioEncoder } from './tuio-out.js';

export type SurfaceEndpoint = Endpoint & { surface: string };

export interface LinkOptions {
  osc?: Endpoint;
  oscOut?: Endpoint[];
  tuioIn?: SurfaceEndpoint[];
  tuioOut?: SurfaceEndpoint[];
  /** The IP addresses whose packets count. Without any, all do. */
  linksFrom?: string[];
}

/** A game's events wait at most this long. */
const PULSE_MS = 8;
const ROLL_CALL_SECONDS = 1;
/** Far above the tracker's own ids, and within OSC's 32 bits. */
const OUTSIDE_IDS = { first: 2 ** 30, count: 2 ** 30 - 1 };

/** The master's OSC and TUIO, each of which is off unless it is asked for. */
export class Links {
  private readonly links: (OscListener | OscSender)[] = [];
  private readonly pulses: ((time: number) => void)[] = [];
  private readonly closers: (() => void)[] = [];
  private readonly screens = new Map<string, SurfaceScreen | null>();
  private outsideTouches = 0;

  constructor(
    private readonly model: SiteModel,
    private readonly feed: Feed,
    private readonly tracking: Tracking,
    private readonly clock: Pick<Clock, 'now'>,
    private readonly log: Logger,
  ) {
    model.subscribe(() => this.screens.clear());
  }

  get status(): LinkStatus[] {
    return this.links.map(({ status }) => ({ ...status }));
  }

  get alerts(): Problem[] {
    return this.status.flatMap(({ kind, surface }): Problem[] => {
      if (surface === undefined || !this.model.room || this.screenOf(surface)) return [];
      const message = `The room has no surface "${surface}", so --${kind} does nothing.`;
      const remedy = `Start the master with one of: ${this.surfaces
        .map(({ id }) => id)
        .slice(0, 30)
        .join(', ')}.`;
      return [{ code: 'surface-unknown', severity: 'warn', devices: [`${kind} ${surface}`], message, remedy }];
    });
  }

  async open(
    { osc, oscOut = [], tuioIn = [], tuioOut = [], linksFrom = [] }: LinkOptions,
    targets: CueTargets,
  ): Promise<void> {
    if (osc) await this.takeCues(osc, linksFrom, targets);
    if (oscOut.length > 0) await this.sendReports(oscOut);
    for (const endpoint of tuioIn) await this.takeTuio(endpoint, linksFrom);
    for (const endpoint of tuioOut) await this.sendTuio(endpoint);
    for (const { kind, host, port } of this.status) this.log.info(`The link ${kind} is on UDP ${host}:${port}.`);
    if (this.pulses.length === 0) return;
    const timer = setInterval(() => {
      for (const pulse of this.pulses) pulse(this.clock.now());
    }, PULSE_MS);
    this.closers.push(() => clearInterval(timer));
  }

  close(): void {
    for (const close of this.closers.splice(0)) close();
    for (const link of this.links) link.close();
  }

  private get surfaces(): Surface[] {
    return this.model.room?.surfaces ?? [];
  }

  private screenOf(name: string): SurfaceScreen | null {
    if (!this.screens.has(name)) this.screens.set(name, SurfaceScreen.of(this.surfaces, name));
    return this.screens.get(name) ?? null;
  }

  private listener(name: LinkName): OscListener {
    const listener = new OscListener(name);
    this.links.push(listener);
    return listener;
  }

  private async sender(name: LinkName): Promise<OscSender> {
    const sender = new OscSender(name);
    this.links.push(sender);
    await sender.connect();
    return sender;
  }

  private takeCues(endpoint: Endpoint, senders: string[], targets: CueTargets): Promise<void> {
    const listener = this.listener({ kind: 'osc-in', ...endpoint });
    const cues = new OscCues(targets, (reason) => listener.drop(reason));
    this.closers.push(() => cues.close());
    return listener.listen(senders, (message) => cues.take(message));
  }

  private async sendReports(endpoints: Endpoint[]): Promise<void> {
    const senders = await Promise.all(endpoints.map((endpoint) => this.sender({ kind: 'osc-out', ...endpoint })));
    const send: OscSender['send'] = (packet) => {
      for (const sender of senders) sender.send(packet);
    };
    let playersSentAt = Number.NEGATIVE_INFINITY;
    this.tracking.subscribe((input) => {
      const report = reportOfInput(input, this.surfaces);
      if (report) send(report);
      if (input.type === 'players') playersSentAt = this.clock.now();
    });
    this.pulses.push((time) => {
      const { game, players } = this.feed;
      for (const event of game.takeEvents(game.timeAt(time))) send(reportOfEvent(event));
      // An empty room is said again and again, since the packet that said so first may have been lost.
      if (time - playersSentAt < ROLL_CALL_SECONDS) return;
      playersSentAt = time;
      send(reportOfPlayers(players));
    });
  }

  private takeTuio(endpoint: SurfaceEndpoint, senders: string[]): Promise<void> {
    const known = new WeakMap<object, { id: number; position: Vec3; time: number }>();
    const decoder = new TuioDecoder(({ cursor, phase, place }) => {
      const [screen, before, time] = [this.screenOf(endpoint.surface), known.get(cursor), this.clock.now()];
      if (!screen || (!before && phase !== 'down')) return;
      const id = before?.id ?? OUTSIDE_IDS.first + (this.outsideTouches++ % OUTSIDE_IDS.count);
      const position = screen.toWorld(place);
      const speed = before ? distance(position, before.position) / Math.max(PULSE_MS / 1000, time - before.time) : 0;
      const { id: surface, label, normal } = screen.surface;
      known.set(cursor, { id, position, time });
      this.tracking.addTouch({
        id,
        phase,
        by: label === 'floor' ? 'stomp' : 'touch',
        position,
        normal,
        surface,
        speed,
      });
    });
    this.pulses.push((time) => decoder.review(time));
    const listener = this.listener({ kind: 'tuio-in', ...endpoint });
    return listener.listen(senders, (message, sender) => decoder.take(message, sender, this.clock.now()));
  }

  private async sendTuio(endpoint: SurfaceEndpoint): Promise<void> {
    const sender = await this.sender({ kind: 'tuio-out', ...endpoint });
    const encoder = new TuioEncoder((bundle) => sender.send(bundle));
    const surfaceOf = ({ surface, position }: Touch): string | undefined =>
      surface ?? surfaceUnder(this.surfaces, position)?.id;
    this.tracking.subscribe((input) => {
      if (input.type !== 'touch') return;
      const [{ touch }, screen, time] = [input, this.screenOf(endpoint.surface), this.clock.now()];
      if (touch.phase === 'up' || !screen || surfaceOf(touch) !== screen.surface.id) encoder.lift(touch.id, time);
      else encoder.move(touch.id, screen.fromWorld(touch.position), time);
    });
    this.pulses.push((time) => encoder.refresh(time));
  }
}

import { messageOf } from '../../shared/errors.js';
import { serveDownlink } from '../../shared/protocol/downlink.js';
import { Feed } from '../../shared/protocol/feed.js';
import type { Hello, UnitHello, Upstream } from '../../shared/protocol/messages.js';
import type { Wire } from '../../shared/protocol/wire.js';
import type { Problem } from '../../shared/rig/report.js';
import type { UnitLink } from '../units/unit-link.js';
import { checkHello, checkMessage, type Peer, statusForPlayers } from './http/policy.js';
import type { Master, MasterStatus } from './master-parts.js';

const REFUSAL_LOG_SECONDS = 60;
/** The others are logged where they arise. */
const LOGGED_ALERTS =
  /^(software-rendering|view-failed|device-missing|site-damaged|surface-unknown|not-saved|projector-dark|pjlink-\w+)$/;

/** Takes the master's sockets, and gives each peer what its role may see and say. */
export class Reception {
  private readonly playersFeed = new Feed();
  /** When each was last logged. A refused unit tries again and again. */
  private readonly refusals = new Map<string, number>();
  private faults = new Map<string, Problem>();

  constructor(private readonly master: Master) {}

  accept(wire: Wire, peer: Peer): void {
    serveDownlink(wire, {
      feed: peer.role === 'player' ? this.playersFeed : this.master.feed,
      clock: this.master.clock,
      admit: (hello) => {
        checkHello(peer, hello);
        const handle = this.admit(hello, wire);
        return (message) => {
          checkMessage(peer, message);
          handle(message);
        };
      },
    });
  }

  publish(): void {
    const { status } = this.master;
    const { projectors: _projectors, links: _links, ...forFollowers } = status;
    this.master.feed.apply({ type: 'status', status: forFollowers });
    this.playersFeed.apply({ type: 'status', status: statusForPlayers(status) });
    this.logFaults(status);
  }

  /** Each once when it appears, and once when it has gone. */
  private logFaults({ units, alerts }: MasterStatus): void {
    const { log } = this.master;
    const present = [
      ...units.flatMap(({ connected, faults }) => (connected ? faults : [])),
      ...alerts.filter(({ code }) => LOGGED_ALERTS.test(code)),
    ];
    const faults = new Map(present.map((fault) => [`${fault.code} of ${fault.devices.at(-1) ?? 'the site'}`, fault]));
    for (const [key, { code, message }] of faults) if (!this.faults.has(key)) log.warn({ code }, message);
    for (const [key, { code }] of this.faults) if (!faults.has(key)) log.info({ code }, `No longer reported: ${key}.`);
    this.faults = faults;
  }

  private admit(hello: Hello, wire: Wire): (message: Upstream) => void {
    const { show, tracking, log } = this.master;
    const seated = show.game.seat(wire);
    if (hello.role !== 'unit') return seated;
    const unit = this.join(hello, wire);
    log.info(`Unit ${unit.name} joined.`);
    wire.addEventListener('close', () => {
      unit.disconnect();
      log.info(`Unit ${unit.name} left.`);
    });
    return (message) => {
      unit.receive(message);
      if (message.type === 'observation') tracking.observe(message);
      else if (message.type === 'particles') tracking.addParticles(message.sensor, message.particles);
      else seated(message);
    };
  }

  private join(hello: UnitHello, wire: Wire): UnitLink {
    const { units, clock, log } = this.master;
    try {
      return units.join(hello, wire);
    } catch (error) {
      for (const [name, time] of this.refusals)
        if (clock.now() - time > REFUSAL_LOG_SECONDS) this.refusals.delete(name);
      if (!this.refusals.has(hello.name)) {
        this.refusals.set(hello.name, clock.now());
        log.warn({ code: 'unit-refused' }, `Refused a unit named ${hello.name}. ${messageOf(error)}`);
      }
      throw error;
    }
  }
}

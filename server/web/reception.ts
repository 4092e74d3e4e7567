import type { Logger } from 'pino';
import type { Clock } from '../../shared/devices/clock.js';
import { serveDownlink } from '../../shared/protocol/downlink.js';
import { Feed } from '../../shared/protocol/feed.js';
import type { Hello, Status, Upstream } from '../../shared/protocol/messages.js';
import type { Wire } from '../../shared/protocol/wire.js';
import type { Problem } from '../../shared/rig/report.js';
import type { RunningGame } from '../show/game/running-game.js';
import type { Units } from '../units/units.js';
import { checkHello, checkMessage, type Peer, statusForPlayers } from './http/policy.js';

export interface ReceptionOptions {
  feed: Feed;
  units: Units;
  playing: RunningGame;
  clock: Clock;
  log: Logger;
}

/** Takes the master's sockets, and gives each peer what its role may see and say. */
export class Reception {
  private readonly playersFeed = new Feed();
  private faults = new Map<string, Problem>();

  constructor(private readonly options: ReceptionOptions) {}

  accept(wire: Wire, peer: Peer): void {
    serveDownlink(wire, {
      feed: peer.role === 'player' ? this.playersFeed : this.options.feed,
      clock: this.options.clock,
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

  publish(status: Status): void {
    this.options.feed.apply({ type: 'status', status });
    this.playersFeed.apply({ type: 'status', status: statusForPlayers(status) });
    this.logFaults(status);
  }

  /** Each once when it appears, and once when it has gone. */
  private logFaults({ units }: Status): void {
    const { log } = this.options;
    const present = units.flatMap(({ connected, faults }) => (connected ? faults : []));
    const faults = new Map(present.map((fault) => [`${fault.code} of ${fault.devices.at(-1)}`, fault]));
    for (const [key, { code, message }] of faults) if (!this.faults.has(key)) log.warn({ code }, message);
    for (const [key, { code }] of this.faults) if (!faults.has(key)) log.info({ code }, `No longer reported: ${key}.`);
    this.faults = faults;
  }

  private admit(hello: Hello, wire: Wire): (message: Upstream) => void {
    const { units, playing, log } = this.options;
    if (hello.role !== 'unit') return playing.admit(hello, wire);
    const unit = units.join(hello, wire);
    log.info(`Unit ${unit.name} joined.`);
    wire.addEventListener('close', () => {
      unit.disconnect();
      log.info(`Unit ${unit.name} left.`);
    });
    const play = playing.admit(hello, wire);
    return (message) => {
      unit.receive(message);
      play(message);
    };
  }
}

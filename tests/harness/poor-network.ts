import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Server, type Socket } from 'node:net';
import { systemClock as clock } from '../../shared/devices/clock.js';
import { type Random, seededRandom } from '../../shared/math/random.js';

/** One direction of a link. Seconds throughout. */
export class Lane {
  delay = 0;
  /** Up to this much is added to the delay of each packet, evenly spread. */
  jitter = 0;
  bytesPerSecond = Number.POSITIVE_INFINITY;
  /** Nothing arrives before this time, and then all of it does. */
  stalledUntil = 0;
  bytes = 0;
  /** The longest that a packet has waited for the bandwidth. */
  longestQueue = 0;
  private freeAt = 0;

  constructor(private readonly random: Random) {}

  /** Keeps the order, and its buffer has no end, as a router's seems to. */
  carry(from: Socket, to: Socket): void {
    let passing = Promise.resolve();
    from.on('data', (chunk) => {
      const now = clock.now();
      this.bytes += chunk.length;
      this.freeAt = Math.max(now, this.freeAt) + chunk.length / this.bytesPerSecond;
      this.longestQueue = Math.max(this.longestQueue, this.freeAt - now);
      const due = this.freeAt + this.delay + this.jitter * this.random();
      passing = passing.then(async () => {
        while (clock.now() < Math.max(due, this.stalledUntil))
          await clock.sleep(Math.max(due, this.stalledUntil) - clock.now());
        to.write(chunk);
      });
    });
    from.on('error', () => {}).on('close', () => passing.then(() => to.destroy()));
  }
}

/** A proxy on loopback to a port on loopback, as poor as its lanes are set to be. */
export class PoorNetwork {
  readonly up: Lane;
  readonly down: Lane;
  private readonly sockets = new Set<Socket>();
  private readonly server: Server;
  private outageUntil = 0;

  private constructor(port: number, seed: number) {
    [this.up, this.down] = [0, 1].map((side) => new Lane(seededRandom(2 * seed + side)));
    this.server = createServer({ noDelay: true }, (near) => {
      if (clock.now() < this.outageUntil) return void near.destroy();
      const far = connect({ host: '127.0.0.1', port, noDelay: true });
      for (const socket of [near, far]) this.sockets.add(socket.on('close', () => this.sockets.delete(socket)));
      this.up.carry(near, far);
      this.down.carry(far, near);
    });
  }

  static async start(port: number, seed: number): Promise<PoorNetwork> {
    const network = new PoorNetwork(port, seed);
    await once(network.server.listen(0, '127.0.0.1'), 'listening');
    return network;
  }

  get url(): URL {
    return new URL(`http://127.0.0.1:${(this.server.address() as AddressInfo).port}`);
  }

  /** Loses what is under way, and takes no connection for a while. */
  cut(seconds: number): void {
    this.outageUntil = clock.now() + seconds;
    for (const socket of this.sockets) socket.destroy();
  }

  stall(seconds: number): void {
    this.up.stalledUntil = this.down.stalledUntil = clock.now() + seconds;
  }

  close(): void {
    this.cut(0);
    this.server.close();
  }
}

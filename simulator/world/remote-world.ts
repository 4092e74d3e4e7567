import type { WebSocket } from 'ws';
import type { Pattern } from '../../shared/devices/projector.js';
import { type Notice, pack, unpack } from './messages.js';
import { World, type WorldAccess } from './world.js';

/** A unit's copy of a simulation that runs in another process. */
export class RemoteWorld implements WorldAccess {
  /** Resolves when the simulation has gone. This copy is then of no more use. */
  readonly lost: Promise<Error>;
  private readonly pending = new Map<number, (error?: Error) => void>();
  private nextId = 0;

  private constructor(
    readonly world: World,
    private readonly socket: WebSocket,
  ) {
    socket.on('message', (bytes: Buffer) => {
      const notice = unpack(bytes) as Notice;
      if (notice.type === 'unable') return;
      if (notice.type !== 'shown') return world.apply(notice);
      this.pending.get(notice.id)?.();
      this.pending.delete(notice.id);
    });
    this.lost = new Promise((resolve) => {
      socket.on('close', () => {
        const error = new Error('The connection to the simulated room was lost.');
        for (const settle of this.pending.values()) settle(error);
        resolve(error);
      });
    });
  }

  /** `socket` is being opened to a `Simulation`. */
  static join(socket: WebSocket): Promise<RemoteWorld> {
    return new Promise((resolve, reject) => {
      const absent = new Error(
        `There is no simulated room at ${socket.url}. Is a master running there, with --simulate?`,
      );
      socket.on('error', () => socket.terminate());
      socket.once('close', () => reject(absent));
      socket.once('message', (bytes: Buffer) => {
        const first = unpack(bytes) as Notice;
        if (first.type === 'installation') resolve(new RemoteWorld(new World(first.installation), socket));
        else socket.terminate();
      });
    });
  }

  showPattern(unit: number, pattern: Pattern | null): Promise<void> {
    return new Promise((resolve, reject) => {
      const id = this.nextId++;
      this.pending.set(id, (error) => (error ? reject(error) : resolve()));
      this.socket.send(pack({ type: 'show', id, unit, pattern }), (error) => error && reject(error));
    });
  }
}

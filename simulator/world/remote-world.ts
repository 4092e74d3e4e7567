import { WebSocket } from 'ws';
import type { Pattern } from '../../shared/devices/projector.js';
import { InputError } from '../../shared/errors.js';
import { type Notice, pack, unpack } from './messages.js';
import { World, type WorldAccess } from './world.js';

/** A unit's copy of a simulation that runs in another process. */
export class RemoteWorld implements WorldAccess {
  private readonly pending = new Map<number, () => void>();
  private nextId = 0;

  private constructor(
    readonly world: World,
    private readonly socket: WebSocket,
  ) {
    socket.on('message', (bytes: Buffer) => {
      const notice = unpack(bytes) as Notice;
      if (notice.type !== 'shown') return world.apply(notice);
      this.pending.get(notice.id)?.();
      this.pending.delete(notice.id);
    });
    socket.on('error', () => socket.terminate());
  }

  static connect(url: string): Promise<RemoteWorld> {
    return new Promise((resolve, reject) => {
      const socket = new WebSocket(url);
      socket.once('error', (error) => reject(new InputError(`Cannot reach the simulator at ${url}: ${error.message}`)));
      socket.once('message', (bytes: Buffer) => {
        const first = unpack(bytes) as Notice;
        if (first.type === 'installation') resolve(new RemoteWorld(new World(first.installation), socket));
        else reject(new InputError(`${url} is not a Roomlight simulator.`));
      });
    });
  }

  showPattern(unit: number, pattern: Pattern | null): Promise<void> {
    return new Promise((resolve, reject) => {
      const id = this.nextId++;
      this.pending.set(id, resolve);
      this.socket.send(pack({ type: 'show', id, unit, pattern }), (error) => error && reject(error));
    });
  }

  close(): void {
    this.socket.terminate();
  }
}

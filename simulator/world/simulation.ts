import type { WebSocket } from 'ws';
import type { Clock } from '../../shared/devices/clock.js';
import type { Pattern } from '../../shared/devices/projector.js';
import { Dice } from '../dice.js';
import type { Installation } from '../optics/true-devices.js';
import { type Action, Person } from '../people/person.js';
import { ADULT } from '../scene/body.js';
import { type Notice, pack, type Request, requestSchema, unpack } from './messages.js';
import { type Conditions, World, type WorldAccess, type WorldEvent } from './world.js';

const POSES_PER_SECOND = 60;
const STROLL_AFTER_SECONDS = 8;
const MAX_BACKLOG_BYTES = 256 * 1024;

/** The one true room. It moves its person, and tells the devices in other processes and the viewer what happens. */
export class Simulation implements WorldAccess {
  readonly world: World;
  private person: Person | null = null;
  private readonly sockets = new Set<WebSocket>();
  private readonly dice = new Dice(1);
  private timer: NodeJS.Timeout | undefined;

  constructor(
    installation: Installation,
    private readonly clock: Clock,
  ) {
    this.world = new World(installation);
  }

  /** A player appears. One who `strolls` wanders about. */
  enter({ strolls }: { strolls: boolean }): void {
    if (this.person) return;
    const person = new Person(this.world.installation, [0.3, 0, 0.3], ADULT, { isNimble: true });
    const entered = this.clock.now();
    this.person = person;
    this.timer = setInterval(() => {
      const time = this.clock.now();
      if (strolls && time > Math.max(entered, person.freeAt) + STROLL_AFTER_SECONDS) {
        person.act({ do: 'walk', point: person.places[this.dice.below(person.places.length)] }, time);
      }
      this.publish({ type: 'people', time, people: [person.stateAt(time)] });
    }, 1000 / POSES_PER_SECOND);
  }

  leave(): void {
    if (!this.person) return;
    clearInterval(this.timer);
    this.person = null;
    this.publish({ type: 'people', time: this.clock.now(), people: [] });
  }

  /** Has the player do something. Returns the time of the contact, or null when it is out of reach or nobody is there. */
  act(action: Action): number | null {
    this.person?.interrupt(this.clock.now());
    return this.person?.act(action, this.clock.now()) ?? null;
  }

  /** Changes the physical room, as a knock or moved furniture does. */
  rearrange(installation: Installation): void {
    this.publish({ type: 'installation', time: this.clock.now(), installation });
  }

  setConditions(conditions: Conditions): void {
    this.publish({ type: 'conditions', time: this.clock.now(), conditions });
  }

  async showPattern(unit: number, pattern: Pattern | null): Promise<void> {
    this.publish({ type: 'pattern', time: this.clock.now(), unit, pattern });
  }

  accept(socket: WebSocket): void {
    const time = this.clock.now();
    const send = (notice: Notice): void => socket.send(pack(notice));
    send({ type: 'installation', time, installation: this.world.installation });
    send({ type: 'conditions', time, conditions: this.world.conditions });
    for (const [unit, pattern] of this.world.patternsAt(Number.POSITIVE_INFINITY).entries())
      send({ type: 'pattern', time, unit, pattern });
    this.sockets.add(socket);
    socket.on('close', () => this.sockets.delete(socket));
    socket.on('error', () => socket.terminate());
    socket.on('message', (bytes: Buffer) => {
      try {
        this.handle(requestSchema.parse(unpack(bytes)), send);
      } catch {
        socket.close(1008, 'That is not a simulator request.');
      }
    });
  }

  private handle(request: Request, reply: (notice: Notice) => void): void {
    if (request.type === 'show') {
      this.publish({ type: 'pattern', time: this.clock.now(), unit: request.unit, pattern: request.pattern });
      reply({ type: 'shown', id: request.id });
      return;
    }
    if (!request.urgent && this.clock.now() <= (this.person?.freeAt ?? 0)) return;
    const { action } = request;
    if (this.act(action) !== null) return;
    // A visitor is told. A player who plays alone shoots what they cannot reach.
    if (request.urgent) reply({ type: 'unable', action: action.do });
    else this.act({ do: 'shoot', point: action.point });
  }

  private publish(event: WorldEvent): void {
    this.world.apply(event);
    const bytes = pack(event);
    for (const socket of this.sockets)
      if (event.type !== 'people' || socket.bufferedAmount < MAX_BACKLOG_BYTES) socket.send(bytes);
  }
}

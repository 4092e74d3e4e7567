import type { Clock } from '../../shared/devices/clock.js';
import { messageOf, RefusedError } from '../../shared/errors.js';
import { CALLS, type CallInput, type CallName, type CallOutput } from '../../shared/protocol/calls.js';
import type { DeviceFault } from '../../shared/protocol/faults.js';
import type { SelfReport } from '../../shared/protocol/health.js';
import type { UnitHello, Upstream } from '../../shared/protocol/messages.js';
import { send, validate, type Wire } from '../../shared/protocol/wire.js';
import { FrameMeter } from './frame-meter.js';

const CALL_TIMEOUT_MS = 120_000;

interface PendingCall {
  resolve(value: unknown): void;
  reject(error: Error): void;
}

/** The master's end of one unit's connection. */
export class UnitLink {
  connected = true;
  lastHeard: number;
  lastObservation = Number.NEGATIVE_INFINITY;
  faults: DeviceFault[] = [];
  report: SelfReport | null = null;
  /** By sensor. */
  readonly meters: ReadonlyMap<string, FrameMeter>;
  private readonly pending = new Map<number, PendingCall>();
  private nextId = 0;

  constructor(
    readonly hello: UnitHello,
    private readonly wire: Wire,
    private readonly clock: Clock,
  ) {
    this.lastHeard = clock.now();
    this.meters = new Map(hello.sensors.map(({ name }) => [name, new FrameMeter()]));
  }

  get name(): string {
    return this.hello.name;
  }

  /** Rejects with an error that names the unit if it fails, leaves or does not answer. */
  async call<Name extends CallName>(name: Name, input: CallInput<Name>): Promise<CallOutput<Name>> {
    const id = this.nextId++;
    const timer = setTimeout(() => this.pending.get(id)?.reject(new Error('it did not answer')), CALL_TIMEOUT_MS);
    try {
      const value = await new Promise((resolve, reject) => {
        this.pending.set(id, { resolve, reject });
        if (this.connected) send(this.wire, { type: 'call', id, name, input });
        else reject(new Error('it is not connected'));
      });
      return validate<unknown>(CALLS[name].output, value) as CallOutput<Name>;
    } catch (error) {
      throw new RefusedError(`Unit ${this.name} failed at "${name}": ${messageOf(error)}`);
    } finally {
      clearTimeout(timer);
      this.pending.delete(id);
    }
  }

  receive(message: Upstream): void {
    this.lastHeard = this.clock.now();
    if (message.type === 'result') this.pending.get(message.id)?.resolve(message.value);
    if (message.type === 'failure') this.pending.get(message.id)?.reject(new Error(message.reason));
    if (message.type === 'faults') this.faults = message.faults;
    if (message.type === 'health') this.report = message;
    if (message.type !== 'observation' && message.type !== 'particles') return;
    const meter = this.meters.get(message.sensor);
    if (!meter) throw new Error(`Sensor ${message.sensor} is not one of this unit's.`);
    if (message.type === 'particles') return;
    meter.add(message.time, this.lastHeard);
    this.lastObservation = this.lastHeard;
  }

  disconnect(): void {
    this.connected = false;
    this.wire.close();
    for (const { reject } of this.pending.values()) reject(new Error('its connection was lost'));
  }
}

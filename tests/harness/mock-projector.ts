import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { createInterface } from 'node:readline';

const CHANGE_MS = 60_000;

/** A PJLink class 1 projector on loopback. It takes a minute to warm up or cool down, and is busy meanwhile. */
export class MockProjector {
  /** Each command that switched it. */
  readonly switches: { time: number; isOn: boolean }[] = [];
  lamp = '1234 0';
  errors = '000000';
  private isOn = false;
  private changedAt = Number.NEGATIVE_INFINITY;
  private readonly server = createServer((socket) => this.serve(socket));

  constructor(
    private readonly calendar: () => number,
    private readonly password = '',
  ) {}

  /** Returns its port. */
  async listen(): Promise<number> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    return (this.server.address() as AddressInfo).port;
  }

  /** As after a power cut: in standby, or on if it is set to start by itself. */
  powerUp(isOn: boolean): void {
    [this.isOn, this.changedAt] = [isOn, Number.NEGATIVE_INFINITY];
  }

  close(): void {
    this.server.close();
  }

  private serve(socket: Socket): void {
    const salt = randomBytes(4).toString('hex');
    let digest = this.password && createHash('md5').update(`${salt}${this.password}`).digest('hex');
    const known = digest;
    socket.on('error', () => {}).write(digest ? `PJLINK 1 ${salt}\r` : 'PJLINK 0\r');
    createInterface({ input: socket })
      .on('error', () => {})
      .on('line', (line) => {
        if (!line.startsWith(digest)) return void socket.end('PJLINK ERRA\r');
        digest = '';
        const [, command, parameter] = line.replace(known, '').match(/^%1(\w{4}) (.+)$/) ?? [];
        if (command) socket.write(`%1${command}=${this.answer(command, parameter)}\r`);
      });
  }

  private answer(command: string, parameter: string): string {
    const isChanging = this.calendar() - this.changedAt < CHANGE_MS;
    if (command === 'LAMP') return this.lamp;
    if (command === 'ERST') return this.errors;
    if (command !== 'POWR') return 'ERR1';
    if (parameter === '?') return String(Number(this.isOn) + (isChanging ? 2 : 0));
    if (isChanging) return 'ERR3';
    [this.isOn, this.changedAt] = [parameter === '1', this.calendar()];
    this.switches.push({ time: this.changedAt, isOn: this.isOn });
    return 'OK';
  }
}

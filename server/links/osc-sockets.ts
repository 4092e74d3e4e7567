import { createSocket, type Socket } from 'node:dgram';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { fromBuffer, type OscArgInput, type OscMessageInput, type OscPacketOutput, toBuffer } from 'osc-min';
import { InputError, messageOf } from '../../shared/errors.js';
import { Allowance } from '../allowance.js';

export interface Endpoint {
  host: string;
  port: number;
}

export type OscValue = string | number | boolean;

export interface OscMessage {
  address: string;
  args: OscValue[];
}

export interface LinkStatus extends Endpoint {
  kind: 'osc-in' | 'osc-out' | 'tuio-in' | 'tuio-out';
  surface?: string;
  /** Packets that came, or were sent. */
  packets: number;
  /** Packets and messages that were junk, were refused or could not be sent. */
  dropped: number;
  /** Why the last of those was. */
  lastDrop: string | null;
}

export type LinkName = Pick<LinkStatus, 'kind' | 'surface' | 'host' | 'port'>;

/** For each port. A lidar sends up to 200 frames a second. */
const PACKET_RATE = { perSecond: 1000, burst: 2000 };
const MOST_MESSAGES_PER_PACKET = 512;
const LOOKUP_MS = 30_000;
/** OSC's time tag for "at once". */
const NOW: [number, number] = [0, 1];

export const int = (value: number): OscArgInput => ({ type: 'integer', value });
export const text = (value: string): OscArgInput => ({ type: 'string', value: value.replaceAll('\0', '') });

/** The messages of a packet, in order. A bundle's time is not waited for, since senders' clocks are seldom right. */
export function messagesIn(bytes: Uint8Array): OscMessage[] {
  const flat = (packet: OscPacketOutput): OscMessage[] => {
    if (packet.oscType === 'bundle') return packet.elements.flatMap(flat);
    const args = packet.args.map(({ type, value }): OscValue => {
      // A float has seven digits, so a sender's 0.1 arrives as 0.10000000149.
      if (type === 'float') return Number(value.toPrecision(7));
      if (type === 'bigint') return Number(value);
      if (type === 'bang') return true;
      if (typeof value === 'object') throw new Error(`An argument is of the type ${type}.`);
      return value;
    });
    if (args.some((value) => typeof value === 'number' && !Number.isFinite(value)))
      throw new Error('An argument is not a finite number.');
    return [{ address: packet.address, args }];
  };
  const messages = flat(fromBuffer(bytes));
  if (messages.length === 0 || messages.length > MOST_MESSAGES_PER_PACKET)
    throw new Error(`A packet has 1 to ${MOST_MESSAGES_PER_PACKET} messages.`);
  return messages;
}

abstract class Link {
  readonly status: LinkStatus;

  constructor(name: LinkName) {
    this.status = { ...name, packets: 0, dropped: 0, lastDrop: null };
  }

  drop(reason: unknown): void {
    this.status.dropped++;
    this.status.lastDrop = messageOf(reason).slice(0, 300);
  }
}

/** A UDP port that takes OSC. What cannot be read or is not wanted is counted and dropped. */
export class OscListener extends Link {
  private socket: Socket | null = null;

  /** With `senders`, only packets from those addresses count. A handler that throws drops its message. */
  async listen(senders: string[], handle: (message: OscMessage, sender: string) => void): Promise<void> {
    const { host, port } = this.status;
    try {
      const { address, family } = await lookup(host);
      this.socket = createSocket(family === 6 ? 'udp6' : 'udp4').bind(port, address);
      await once(this.socket, 'listening');
    } catch (error) {
      const isTaken = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
      throw new InputError(
        `Cannot listen on UDP port ${port} of ${host}: ${isTaken ? 'another program or link has it.' : messageOf(error)}`,
      );
    }
    this.status.port = this.socket.address().port;
    const allowance = new Allowance(PACKET_RATE);
    this.socket.on('error', (error) => this.drop(error));
    this.socket.on('message', (bytes, { address }) => {
      const sender = address.replace(/^::ffff:/, '');
      this.status.packets++;
      if (senders.length > 0 && !senders.includes(sender)) return this.drop(`${sender} is not a listed sender.`);
      if (!allowance.take()) return this.drop(`More than ${PACKET_RATE.perSecond} packets a second.`);
      for (const message of this.read(bytes))
        try {
          handle(message, sender);
        } catch (error) {
          this.drop(error);
        }
    });
  }

  close(): void {
    this.socket?.close();
    this.socket = null;
  }

  private read(bytes: Uint8Array): OscMessage[] {
    try {
      return messagesIn(bytes);
    } catch (error) {
      this.drop(`A packet is not OSC that can be used: ${messageOf(error)}`);
      return [];
    }
  }
}

/** Sends OSC over UDP. Nobody need be listening, and a name that does not resolve yet is looked up again. */
export class OscSender extends Link {
  private target: { address: string; socket: Socket } | null = null;
  private readonly timer = setInterval(() => void this.connect(), LOOKUP_MS);
  private isClosed = false;

  async connect(): Promise<void> {
    try {
      const found = await lookup(this.status.host, { all: true });
      // Show software mostly listens on IPv4 alone, also where "localhost" means ::1 first.
      const { address, family } = found.find((each) => each.family === 4) ?? found[0];
      if (this.isClosed || address === this.target?.address) return;
      this.target?.socket.close();
      const socket = createSocket(family === 6 ? 'udp6' : 'udp4').on('error', (error) => this.drop(error));
      this.target = { address, socket };
    } catch (error) {
      this.drop(error);
    }
  }

  /** A list is sent as one bundle. */
  send(packet: OscMessageInput | OscMessageInput[]): void {
    if (!this.target) return void this.drop(`The name ${this.status.host} is not known.`);
    const { address, socket } = this.target;
    const bytes = toBuffer(Array.isArray(packet) ? { timetag: NOW, elements: packet } : packet);
    socket.send(bytes, this.status.port, address, (error) => (error ? this.drop(error) : this.status.packets++));
  }

  close(): void {
    this.isClosed = true;
    clearInterval(this.timer);
    this.target?.socket.close();
    this.target = null;
  }
}

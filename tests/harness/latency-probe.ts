import type { Page } from 'playwright-core';
import { WebSocket } from 'ws';
import { systemClock as clock } from '../../shared/devices/clock.js';
import type { Sensor } from '../../shared/devices/sensor.js';
import type { Feed } from '../../shared/protocol/feed.js';
import { upstreamSchema } from '../../shared/protocol/messages.js';
import { decode } from '../../shared/protocol/wire.js';

export const STAGES = [
  'perception, in the unit’s worker',
  'socket to the master, and tracking',
  'game, in its process',
  'socket to the unit',
  'socket to the page, and applying it',
] as const;

/** Follows each shot from outside the product, from the frame that shows it to the page. Shots must be far apart. */
export class LatencyProbe {
  /** For each shot, when its frame was received and when each stage ended. */
  private readonly marks: number[][] = [];
  private receivedAt = 0;

  watchSensor(sensor: Sensor): Sensor {
    const read = sensor.read.bind(sensor);
    sensor.read = async () => {
      // Copying draws the simulator's lazy images, which is the sensor's time and not ours.
      const frame = { ...(await read()) };
      this.receivedAt = clock.now();
      return frame;
    };
    return sensor;
  }

  /** Returns the function that stops it. */
  watchUplinks(): () => void {
    const { send } = WebSocket.prototype;
    const onSent = (bytes: Uint8Array, time: number): void => {
      const message = decode(upstreamSchema, bytes);
      if (message.type === 'observation' && message.shots.length > 0) this.marks.push([this.receivedAt, time]);
    };
    WebSocket.prototype.send = function (this: WebSocket, ...call: Parameters<typeof send>): void {
      const time = clock.now();
      send.apply(this, call);
      if (this.url) onSent(call[0] as Uint8Array, time);
    } as typeof send;
    return () => {
      WebSocket.prototype.send = send;
    };
  }

  watchFeeds(master: Feed, unit: Feed): void {
    for (const [feed, markOf] of [
      [master, { players: 2, delta: 3 }],
      [unit, { delta: 4 }],
    ] as [Feed, Record<string, number>][]) {
      const apply = feed.apply.bind(feed);
      feed.apply = (message) => {
        const latest = this.marks.at(-1);
        if (latest && latest.length === markOf[message.type]) latest.push(clock.now());
        return apply(message);
      };
    }
  }

  /** Call before the page loads. */
  async watchPage(page: Page): Promise<void> {
    await page.addInitScript(() => {
      const applied: number[] = [];
      Object.assign(window, { applied });
      const listen = window.WebSocket.prototype.addEventListener;
      window.WebSocket.prototype.addEventListener = function (this: EventTarget, type: string, handle: EventListener) {
        const timed = (event: Event): void => {
          handle(event);
          const time = (performance.timeOrigin + performance.now()) / 1000;
          const { data } = event as MessageEvent;
          if (data instanceof ArrayBuffer && new TextDecoder().decode(data).includes('delta')) applied.push(time);
        };
        listen.call(this, type, timed);
      } as typeof listen;
    });
  }

  /** Each stage's milliseconds, for every shot that changed the state. */
  async results(page: Page): Promise<number[][]> {
    const atPage = await page.evaluate(() => (window as unknown as { applied: number[] }).applied);
    return this.marks.flatMap((marks) => {
      const end = marks.length === STAGES.length && atPage.find((time) => time > marks[0]);
      return end ? [[...marks.slice(1), Math.max(end, marks[4])].map((time, i) => 1000 * (time - marks[i]))] : [];
    });
  }
}

import { setImmediate as turn } from 'node:timers/promises';

/** A clock that moves only when a test says so. */
export class ManualClock {
  time = 0;
  private sleepers = [];

  now = () => this.time;

  sleep = (seconds) => new Promise((wake) => this.sleepers.push({ at: this.time + seconds, wake }));

  /** Wakes each sleeper at its own time, and lets it run until it waits again. */
  async advance(seconds) {
    const end = this.time + seconds;
    for (;;) {
      await turn();
      const [next] = this.sleepers.sort((a, b) => a.at - b.at);
      if (!next || next.at > end) break;
      this.time = next.at;
      this.sleepers.shift().wake();
    }
    this.time = end;
  }
}

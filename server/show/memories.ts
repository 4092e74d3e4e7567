import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '../../shared/errors.js';
import type { Problem } from '../../shared/rig/report.js';
import { readKept, writeKept } from '../site/kept-store.js';
import type { SetAside } from '../site/set-aside.js';
import type { Site } from '../site/site.js';
import { Turns } from '../turns.js';
import { GameMemory } from './game/game-memory.js';

/** A change is written at once, and those that follow it within this time are written together. */
const REST_MS = 500;

/** Keeps each experience's settings and saved data with the site. */
export class Memories {
  private readonly opened = new Map<string, Promise<GameMemory>>();
  /** By name: the memory, and what the disk holds of it as JSON. */
  private readonly known = new Map<string, { memory: GameMemory; written: string }>();
  private readonly turns = new Turns();
  private isWriting = false;
  private hasChanged = false;
  private failure: string | null = null;

  constructor(
    private readonly site: Site,
    private readonly setAside: SetAside,
  ) {}

  get alerts(): Problem[] {
    if (!this.failure) return [];
    const message = `A game’s settings or scores are not saved. ${this.failure}`;
    const remedy = 'They are kept in memory, and saved at their next change.';
    return [{ code: 'not-saved', severity: 'warn', devices: [], message, remedy }];
  }

  of(name: string): Promise<GameMemory> {
    const opening = this.opened.get(name) ?? this.open(name);
    this.opened.set(name, opening);
    return opening;
  }

  /** Settles when all that is known is on the disk, or has failed to get there. */
  flush(): Promise<void> {
    return this.turns.take(async () => {
      try {
        for (const [name, entry] of this.known) {
          const { kept } = entry.memory;
          const text = JSON.stringify(kept);
          if (text !== entry.written) await writeKept(this.site, name, kept);
          entry.written = text;
        }
        this.failure = null;
      } catch (error) {
        this.failure = messageOf(error);
      }
    });
  }

  private async open(name: string): Promise<GameMemory> {
    const kept = await readKept(this.site, name, this.setAside).catch((error: unknown) => {
      this.opened.delete(name);
      throw error;
    });
    const memory = new GameMemory(kept, () => void this.writeSoon());
    this.known.set(name, { memory, written: JSON.stringify(kept) });
    return memory;
  }

  private async writeSoon(): Promise<void> {
    this.hasChanged = true;
    if (this.isWriting) return;
    this.isWriting = true;
    while (this.hasChanged) {
      this.hasChanged = false;
      await this.flush();
      await delay(REST_MS, null, { ref: false });
    }
    this.isWriting = false;
  }
}

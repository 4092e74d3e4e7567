import { rename } from 'node:fs/promises';
import { basename } from 'node:path';
import type { Logger } from 'pino';
import { messageOf } from '../../shared/errors.js';
import type { Problem } from '../../shared/rig/report.js';
import { NewerFormatError } from './versioned-json.js';

/** Moves damaged files out of the way, so that a room plays without them, and keeps an alert for each. */
export class SetAside {
  private readonly found = new Map<string, Problem>();

  constructor(private readonly log: Pick<Logger, 'warn'>) {}

  get alerts(): Problem[] {
    return [...this.found.values()];
  }

  /** Null if the file was damaged. `loss` says what that costs. A later release's file is not damaged, and is refused. */
  async unlessDamaged<T>(path: string, loss: string, read: () => Promise<T>): Promise<T | null> {
    try {
      return await read();
    } catch (error) {
      if (error instanceof NewerFormatError) throw error;
      const aside = `${path}.damaged-${new Date().toISOString().replace(/\D/g, '')}`;
      const where = await rename(path, aside).then(
        () => `It was set aside as ${basename(aside)}.`,
        () => 'It could not be set aside.',
      );
      const message = `${messageOf(error).replace(/\.?$/, '.')} ${where}`;
      const remedy = `${loss} To get it back, stop the master and put a sound copy in its place.`;
      this.found.set(path, { code: 'file-damaged', severity: 'warn', devices: [], message, remedy });
      this.log.warn({ code: 'file-damaged' }, message);
      return null;
    }
  }
}

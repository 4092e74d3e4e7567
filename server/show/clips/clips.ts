import { join } from 'node:path';
import type { Clock } from '../../../shared/devices/clock.js';
import { InputError, messageOf, RefusedError } from '../../../shared/errors.js';
import { captureBody } from '../../../shared/motion/capture-body.js';
import type { Feed } from '../../../shared/protocol/feed.js';
import type { ClipsOverview } from '../../../shared/protocol/overview.js';
import { Turns } from '../../turns.js';
import { ClipLibrary } from './clip-library.js';
import { ClipRecorder, LONGEST_SECONDS } from './clip-recorder.js';
import { lossesOf, type Take, TakeFolder } from './take.js';

const KEEP_INTERVAL_MS = 1000;

/** A site's clips, and the one that is being recorded. A take that ends in any way is saved, and says what it lacks. */
export class Clips {
  readonly library: ClipLibrary;
  /** What the last take lost, or why it ended by itself. */
  note: string | null = null;
  private recorder: ClipRecorder | null = null;
  private timer: NodeJS.Timeout | undefined;
  private readonly unfinished: TakeFolder;
  private readonly turns = new Turns();

  private constructor(
    folder: string,
    private readonly feed: Pick<Feed, 'players'>,
    private readonly clock: Pick<Clock, 'now'>,
  ) {
    this.library = new ClipLibrary(folder);
    this.unfinished = new TakeFolder(join(folder, '.recording'));
  }

  static async open(folder: string, feed: Pick<Feed, 'players'>, clock: Pick<Clock, 'now'>): Promise<Clips> {
    const clips = new Clips(folder, feed, clock);
    const take = await clips.unfinished.read();
    if (take) await clips.saveUnasked(take, `The master restarted while "${take.name}" was being recorded.`);
    return clips;
  }

  get overview(): ClipsOverview {
    return { recording: this.recorder?.progress ?? null, note: this.note };
  }

  record(name: string): Promise<void> {
    return this.turns.take(async () => {
      if (this.recorder) throw new RefusedError('A clip is being recorded already.');
      this.library.checkNew(name);
      await this.unfinished.clear();
      await this.unfinished.keep({ name, seconds: 0, samples: [] });
      this.note = null;
      this.recorder = new ClipRecorder(name, this.feed, this.clock);
      this.timer = setInterval(() => this.turns.take(() => this.review()), KEEP_INTERVAL_MS).unref();
    });
  }

  /** If the clip cannot be written, the take stays, and this can be tried again. */
  finish(): Promise<void> {
    return this.turns.take(async () => {
      if (!this.recorder) throw new RefusedError('No clip is being recorded.');
      const { take } = this.stop(this.recorder);
      const news = await this.save(take);
      this.note = news.length > 1 ? news.join(' ') : null;
    });
  }

  /** Keeps the name of the take for the take. */
  requireNotRecording(name: string): void {
    if (name.toLowerCase() === this.recorder?.take.name.toLowerCase())
      throw new InputError(`A clip named "${name}" is being recorded. Choose another name.`);
  }

  /** The next start makes a clip of what is under way. */
  close(): Promise<void> {
    return this.turns.take(async () => {
      if (this.recorder) await this.unfinished.keep(this.stop(this.recorder).take).catch(() => {});
    });
  }

  private stop(recorder: ClipRecorder): ClipRecorder {
    clearInterval(this.timer);
    recorder.stop();
    return recorder;
  }

  private async review(): Promise<void> {
    if (!this.recorder) return;
    const { take } = this.recorder;
    // What cannot be written now goes with the next second.
    await this.unfinished.keep(take).catch(() => {});
    if (take.seconds < LONGEST_SECONDS) return;
    await this.saveUnasked(this.stop(this.recorder).take, `A recording ends after ${LONGEST_SECONDS / 60} minutes.`);
  }

  private async saveUnasked(take: Take, cause: string): Promise<void> {
    this.note = [cause, ...(await this.save(take).catch((error: unknown) => [messageOf(error)]))].join(' ');
  }

  private async save(take: Take): Promise<string[]> {
    const isEmpty = take.samples.length < 2;
    if (!isEmpty) await this.library.add(take.name, captureBody(take.samples));
    this.recorder = null;
    await this.unfinished.clear();
    if (isEmpty) throw new RefusedError('Nobody was tracked while recording, so there is no clip.');
    return [`"${take.name}" is saved.`, ...lossesOf(take)];
  }
}

import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { type Remote, wrap } from 'comlink';
import { threadEndpoint } from '../shared/protocol/thread-endpoint.js';
import { builtPath } from './package-paths.js';

/** A thread for work that would hold up the master's own. Its memory goes with it. */
export class WorkThread<Work> {
  private readonly worker: Worker;
  private readonly remote: Remote<Work>;
  private readonly ended: Promise<never>;

  /** `script` is a built file that exposes `Work` through comlink. */
  constructor(script: string) {
    this.worker = new Worker(builtPath(script));
    this.remote = wrap<Work>(threadEndpoint(this.worker));
    this.ended = once(this.worker, 'exit').then(() => Promise.reject(new Error('A thread stopped unexpectedly.')));
    this.ended.catch(() => {});
  }

  run<T>(job: (work: Remote<Work>) => Promise<T>): Promise<T> {
    return Promise.race([job(this.remote), this.ended]);
  }

  async close(): Promise<void> {
    await this.worker.terminate();
  }
}

const TICKS_PER_SECOND = 4;

/** Rejects with `complaint` unless `work` ends in time. Counting ticks keeps a pause of this process from being blamed on it. */
export function within<T>(seconds: number, work: Promise<T>, complaint: string): Promise<T> {
  return new Promise((resolve, reject) => {
    let ticks = 0;
    const timer = setInterval(() => {
      if (++ticks < seconds * TICKS_PER_SECOND) return;
      clearInterval(timer);
      reject(new Error(complaint));
    }, 1000 / TICKS_PER_SECOND);
    Promise.resolve(work)
      .then(resolve, reject)
      .finally(() => clearInterval(timer));
  });
}

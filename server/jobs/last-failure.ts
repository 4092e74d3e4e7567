import { downDevices } from '../units/device-faults.js';
import type { UnitLink } from '../units/unit-link.js';
import type { Units } from '../units/units.js';

const isWorking = (link: UnitLink): boolean => link.connected && downDevices(link).length === 0;

/** Why the last job with the projectors failed. If units fell out during it, that is an error only until they are back. */
export class LastFailure {
  private last: { message: string; lost: string[] } | null = null;

  constructor(private readonly units: Pick<Units, 'linkOf'>) {}

  get error(): string | null {
    return this.last && !this.isOver ? this.last.message : null;
  }

  /** What takes the error's place once its cause has gone. */
  get recovery(): string | null {
    if (!this.last || !this.isOver) return null;
    return `The last attempt stopped because ${this.last.lost.join(' and ')} fell out. That is over, so try it again.`;
  }

  /** Call before a job, with the units that it gets. The result notes its failure. */
  watch(links: UnitLink[]): (message: string) => void {
    this.clear();
    const working = links.filter(isWorking);
    return (message) =>
      this.note(
        message,
        working.filter((link) => !isWorking(link)).map(({ name }) => name),
      );
  }

  note(message: string, lost: string[] = []): void {
    this.last = { message, lost };
  }

  clear(): void {
    this.last = null;
  }

  /** A unit that has been removed is not waited for. */
  private get isOver(): boolean {
    const links = this.last?.lost.map((name) => this.units.linkOf(name)) ?? [];
    return links.length > 0 && links.every((link) => !link || isWorking(link));
  }
}

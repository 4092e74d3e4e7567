import type { ControllerReading } from '../../../shared/game/controller.js';

const MOST_CONTROLLERS = 16;
/** Four gamepads, a keyboard and a touch pad. One page cannot take every seat. */
const MOST_ON_A_PAGE = 6;

/** Numbers the controllers of all pages, giving each new one the lowest free number. */
export class ControllerSeats {
  private readonly seats = new Map<number, { page: object; slot: number; reading: ControllerReading }>();

  /** A null reading means that the controller has gone. */
  constructor(private readonly onChange: (id: number, reading: ControllerReading | null) => void) {}

  read(page: object, slot: number, reading: ControllerReading | null): void {
    let id = [...this.seats].find(([, seat]) => seat.page === page && seat.slot === slot)?.[0];
    if (id === undefined && !reading) return;
    if (id === undefined && [...this.seats.values()].filter((seat) => seat.page === page).length >= MOST_ON_A_PAGE)
      return;
    if (id === undefined) for (id = 1; this.seats.has(id); ) id++;
    if (id > MOST_CONTROLLERS) throw new Error(`A room takes at most ${MOST_CONTROLLERS} controllers.`);
    if (reading) this.seats.set(id, { page, slot, reading });
    else this.seats.delete(id);
    this.onChange(id, reading);
  }

  leave(page: object): void {
    for (const seat of [...this.seats.values()]) if (seat.page === page) this.read(page, seat.slot, null);
  }

  /** Tells a game that has just started what is plugged in. */
  repeat(): void {
    for (const [id, { reading }] of this.seats) this.onChange(id, reading);
  }
}

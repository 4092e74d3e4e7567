import type { Logger } from 'pino';
import type { ServeOptions } from '../server/master.js';
import type { Master } from '../server/web/master-parts.js';
import { systemClock as clock } from '../shared/devices/clock.js';
import { messageOf } from '../shared/errors.js';
import type { Status } from '../shared/protocol/messages.js';
import type { Installation } from '../simulator/optics/true-devices.js';
import { Simulation } from '../simulator/world/simulation.js';

const WATCH_SECONDS = 0.1;
const SECONDS_BETWEEN_CALIBRATIONS = 2;

/** A simulated room that a master serves. Units join it from their own processes, with the devices `sim:1`, `sim:2` and so on. */
export class SimulatedRoom {
  readonly names: string[];
  private readonly simulation: Simulation;

  constructor(installation: Installation) {
    this.simulation = new Simulation(installation, clock);
    this.names = installation.units.map(({ name }) => name);
  }

  get serveOptions(): Pick<ServeOptions, 'sockets' | 'homePage'> {
    return { sockets: { '/simulator': (socket) => this.simulation.accept(socket) }, homePage: 'demo.html' };
  }

  unitsIn(master: Master): Status['units'] {
    return master.status.units.filter(({ name }) => this.names.includes(name));
  }

  /** As in a real room, the player keeps out while it calibrates and while the sensors learn it empty. Then they stand still, since a stray step would play the game. */
  attach(master: Master): void {
    master.units.expect(this.names);
    setInterval(() => {
      if (master.runner.current?.mode || !master.model.room) this.simulation.leave();
      else if (this.unitsIn(master).every(({ tracking }) => tracking)) this.simulation.enter({ strolls: false });
    }, 1000 * WATCH_SECONDS);
  }

  /** A kept site may remember units that this room does not have. */
  calibrate(master: Master): ReturnType<Master['jobs']['calibrate']> {
    return master.jobs.calibrate({
      without: master.status.units.map(({ name }) => name).filter((name) => !this.names.includes(name)),
    });
  }

  /** Does the installer's part: calibrates once all units are there, unless the site has a room. */
  async install(master: Master, log: Logger): Promise<void> {
    for (; !master.model.room; await clock.sleep(SECONDS_BETWEEN_CALIBRATIONS)) {
      if (!this.unitsIn(master).every(({ connected }) => connected)) continue;
      try {
        log.info('Calibrating the simulated room.');
        return log.info(`The verdict is ${(await this.calibrate(master)).verdict}.`);
      } catch (error) {
        log.warn(messageOf(error));
      }
    }
  }
}

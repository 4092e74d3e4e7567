import { InputError } from '../../shared/errors.js';
import { declared, type Setting } from '../../shared/game/controls.js';
import type { Output } from '../../shared/protocol/messages.js';
import type { Controls } from '../show/controls.js';
import type { Library } from '../show/library/library.js';
import type { Show } from '../show/show.js';
import type { OscMessage, OscValue } from './osc-sockets.js';

export interface CueTargets {
  show: Pick<Show, 'play' | 'stop' | 'started'>;
  library: Pick<Library, 'requireOffered'>;
  controls: Pick<Controls, 'change' | 'report'>;
  setOutput(change: Partial<Output>): Promise<void>;
  /** Someone has started or steered a game. */
  onActivity(): void;
}

const MOST_WAITING = 64;

/** Senders mix ints, floats and text, and a cue list may hold "0.5" for 0.5. */
function numberFrom(value: OscValue | undefined): number {
  const number = value === undefined || value === '' ? Number.NaN : Number(value);
  if (!Number.isFinite(number)) throw new InputError('It needs a number.');
  return number;
}

const isOn = (value: OscValue | undefined): boolean =>
  value === 'true' || (value !== 'false' && numberFrom(value) !== 0);

/** A button sends 1 when it is pressed and 0 when it is let go. */
const isRelease = (value: OscValue | undefined): boolean => value === 0 || value === false;

function valueFor(setting: Setting, value: OscValue): OscValue {
  if (setting.type === 'number') return numberFrom(value);
  if (setting.type === 'boolean') return isOn(value);
  if (setting.type !== 'choice') return String(value);
  const named = setting.options.find((option) => String(option) === String(value));
  const isPlace = typeof value === 'number' && setting.options.every((option) => typeof option === 'string');
  return named ?? (isPlace ? setting.options[value] : value) ?? value;
}

/** Obeys `/roomlight/…` messages. Light and sound change at once, and all else happens in the order of its arrival. */
export class OscCues {
  private readonly waiting: { key: string | null; run(): Promise<void> }[] = [];
  private isWorking = false;

  constructor(
    private readonly targets: CueTargets,
    private readonly onRefusal: (reason: string) => void,
  ) {}

  take({ address, args: [value] }: OscMessage): void {
    const refuse = (error: unknown): void => this.onRefusal(`${address}: ${(error as Error).message}`);
    try {
      this.obey(address, value, refuse);
    } catch (error) {
      refuse(error);
    }
  }

  close(): void {
    this.waiting.length = 0;
  }

  private obey(address: string, value: OscValue | undefined, refuse: (error: unknown) => void): void {
    const { show, library, controls, setOutput, onActivity } = this.targets;
    const [, verb, name] = address.match(/^\/roomlight\/(\w+)(?:\/(.+))?$/) ?? [];
    const inTurn = (key: string | null, run: () => Promise<void>): void =>
      this.enqueue(key, () => run().then(onActivity, refuse));
    const form = name === undefined ? verb : `${verb}/NAME`;
    if (form === 'brightness' || form === 'volume')
      setOutput({ [form]: Math.min(1, Math.max(0, numberFrom(value))) }).catch(refuse);
    else if (form === 'blackout') setOutput({ blackout: isOn(value) }).catch(refuse);
    else if (form === 'play') {
      if (value === undefined) throw new InputError('It needs the name of an experience.');
      library.requireOffered(String(value));
      inTurn('show', () => show.play(String(value)));
    } else if (form === 'stop') {
      if (!isRelease(value)) inTurn('show', () => show.stop());
    } else if (form === 'action/NAME') {
      if (!isRelease(value)) inTurn(null, () => controls.change({ action: name }));
    } else if (form === 'setting/NAME') {
      if (value === undefined) throw new InputError('It needs a value.');
      inTurn(address, async () => {
        await show.started;
        const setting = declared((await controls.report()).declaration.settings, 'setting', name);
        await controls.change({ settings: { [name]: valueFor(setting, value) } });
      });
    } else throw new InputError('Roomlight does not take that address.');
  }

  /** A cue replaces a waiting one of its key, unless an action or a change of game has come between them. */
  private enqueue(key: string | null, run: () => Promise<void>): void {
    const lastStep = this.waiting.findLastIndex((each) => each.key === null || each.key === 'show');
    const from = key === 'show' ? this.waiting.length - 1 : lastStep + 1;
    const same = key === null ? undefined : this.waiting.find((each, i) => i >= from && each.key === key);
    if (same) same.run = run;
    else if (this.waiting.length < MOST_WAITING) this.waiting.push({ key, run });
    else throw new InputError(`More than ${MOST_WAITING} cues are waiting.`);
    void this.work();
  }

  private async work(): Promise<void> {
    if (this.isWorking) return;
    this.isWorking = true;
    for (let next = this.waiting.shift(); next; next = this.waiting.shift()) await next.run();
    this.isWorking = false;
  }
}

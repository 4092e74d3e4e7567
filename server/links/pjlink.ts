import { createHash } from 'node:crypto';
import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import type { NetworkProjector, ProjectorStatus } from '../../shared/protocol/schedule.js';

/** For a whole visit. The standard gives a projector two seconds for each answer. */
const TIMEOUT_MS = 10_000;
const MOST_BYTES = 4096;
const POWER_STATES = ['off', 'on', 'cooling', 'warming'] as const;
/** In the order of the digits of ERST. */
const PARTS = ['fan', 'lamp', 'temperature', 'cover', 'filter', 'other'];

export type Reading = Pick<ProjectorStatus, 'power' | 'error'> & Partial<Pick<ProjectorStatus, 'lampHours' | 'faults'>>;
type Ask = (command: string, parameter: string) => Promise<string>;

/** Switches a projector if it is not as wanted, and reads its state. What it will not say just now is left out. */
export function visitProjector(projector: NetworkProjector, wantsOn: boolean | null): Promise<Reading> {
  return inSession(projector, async (ask) => {
    const readPower = async (): Promise<Reading['power']> => POWER_STATES[Number(await ask('POWR', '?'))] ?? 'unknown';
    let power = await readPower();
    let error: string | null = null;
    // While it warms or cools it takes no command, and gets it at a later visit.
    if (wantsOn !== null && power === (wantsOn ? 'off' : 'on')) {
      const answer = await ask('POWR', wantsOn ? '1' : '0');
      if (answer === 'OK') power = await readPower();
      else if (answer !== 'ERR3') error = `It refuses to be switched ${wantsOn ? 'on' : 'off'} (${answer}).`;
    }
    const [lamps, errors] = [await ask('LAMP', '?'), await ask('ERST', '?')];
    return {
      power,
      error,
      ...(/^\d+ [01]( \d+ [01])*$/.test(lamps) && {
        lampHours: lamps.split(' ').flatMap((word, i) => (i % 2 === 0 ? [Number(word)] : [])),
      }),
      ...(/^[012]{6}$/.test(errors) && {
        faults: PARTS.flatMap((part, i) =>
          errors[i] === '0' ? [] : [{ part, severity: errors[i] === '1' ? ('warn' as const) : ('fail' as const) }],
        ),
      }),
    };
  });
}

/** One connection of PJLink class 1. Projectors close idle ones, and many take only one at a time, so none is kept. */
async function inSession<T>({ host, port, password }: NetworkProjector, work: (ask: Ask) => Promise<T>): Promise<T> {
  const socket = connect({ host, port });
  const timer = setTimeout(() => socket.destroy(new Error('It does not answer.')), TIMEOUT_MS);
  const lines = createInterface({ input: socket, crlfDelay: TIMEOUT_MS })[Symbol.asyncIterator]();
  const ended = new Promise<never>((_, reject) => {
    socket.on('error', ({ code, message }: NodeJS.ErrnoException) =>
      reject(new Error(code ? `It cannot be reached (${code}).` : message)),
    );
    socket.on('close', () => reject(new Error('It has closed the connection.')));
  });
  ended.catch(() => {});
  socket.on('data', () => socket.bytesRead > MOST_BYTES && socket.destroy(new Error('It does not speak PJLink.')));
  const nextLine = async (): Promise<string> => {
    const { done, value } = await Promise.race([ended, lines.next()]).catch(() => ended);
    const line = done ? await ended : value.replaceAll('\0', '').trim();
    if (/^PJLINK ERRA$/i.test(line)) throw new Error('It does not accept the password.');
    return line || nextLine();
  };
  try {
    const greeting = (await nextLine()).match(/^PJLINK (?:0|1 (\w+))$/i);
    if (!greeting) throw new Error('It does not speak PJLink.');
    const [, salt] = greeting;
    let digest = salt ? createHash('md5').update(`${salt}${password}`).digest('hex') : '';
    return await work(async (command, parameter) => {
      socket.write(`${digest}%1${command} ${parameter}\r`);
      digest = '';
      for (;;) {
        const line = (await nextLine()).toUpperCase();
        if (line.startsWith(`%1${command}=`)) return line.slice(`%1${command}=`.length) || 'ERR';
      }
    });
  } finally {
    clearTimeout(timer);
    socket.destroy();
  }
}

import { type ChildProcess, fork } from 'node:child_process';
import { createRequire } from 'node:module';
import type { Clock } from '../../../shared/devices/clock.js';
import { checkStreams, type Sensor, type SensorInfo } from '../../../shared/devices/sensor.js';
import { InputError } from '../../../shared/errors.js';
import { sensorInfoSchema } from '../../../shared/protocol/messages.js';
import { describeIssue } from '../../../shared/validation.js';
import { within } from './patience.js';
import { type DriverReply, type DriverRequest, machineSeconds } from './process-messages.js';

export interface SensorProcessOptions {
  /** The URL of a module whose default export is a `SensorDriver`. */
  module: string;
  argument: string;
  clock: Clock;
  /** Added to this process's environment. */
  env?: NodeJS.ProcessEnv;
  /** What the driver or its library prints. */
  onOutput?(text: string): void;
  /** The process ended without being closed. */
  onLost?(error: Error): void;
}

const PATIENCE_SECONDS = { open: 20, close: 2 };
const LAST_WORDS_LENGTH = 2000;

/** One process of a driver, from its start to its end. */
class DriverProcess {
  info!: SensorInfo;
  hasStreamed = false;
  private readonly child: ChildProcess;
  private readonly exited: Promise<void>;
  private readonly pending = new Map<number, { resolve(reply: DriverReply): void; reject(error: Error): void }>();
  private nextId = 0;
  private ending: Error | null = null;

  private constructor(private readonly options: SensorProcessOptions) {
    this.child = fork(createRequire(import.meta.url).resolve('#dist/client/node/drivers/sensor-child.js'), {
      env: { ...process.env, ...options.env },
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
    });
    let lastWords = '';
    for (const stream of [this.child.stdout, this.child.stderr])
      stream?.setEncoding('utf8').on('data', (text: string) => options.onOutput?.(text.trimEnd()));
    this.child.stderr?.on('data', (text: string) => (lastWords = (lastWords + text).slice(-LAST_WORDS_LENGTH)));
    this.child.on('message', (reply: DriverReply) => this.pending.get(reply.id)?.resolve(reply));
    this.exited = new Promise<string>((resolve) => {
      this.child.on('error', (error) => resolve(error.message));
      this.child.on('exit', (code, signal) => resolve(signal ?? `status ${code}`));
    }).then((cause) => {
      if (this.ending) return;
      const said = lastWords.split('\n').findLast((line) => /error|assert|fail/i.test(line) && !/^\s+at /.test(line));
      const error = new Error(`The driver’s process ended (${cause}).${said ? ` It said: ${said.trim()}` : ''}`);
      this.end(error);
      if (this.hasStreamed) options.onLost?.(error);
    });
  }

  static async open(options: SensorProcessOptions): Promise<DriverProcess> {
    const driver = new DriverProcess(options);
    try {
      const opened = driver.ask({ call: 'open', module: options.module, argument: options.argument });
      await within(PATIENCE_SECONDS.open, opened, 'The sensor does not answer. Check its cable and power.');
      return driver;
    } catch (error) {
      await driver.close();
      throw error;
    }
  }

  async ask(request: DriverRequest): Promise<DriverReply> {
    if (this.ending) throw this.ending;
    const id = this.nextId++;
    const reply = await new Promise<DriverReply>((resolve, reject) => {
      this.pending.set(id, { resolve, reject });
      this.child.send({ id, ...request }, () => {});
    }).finally(() => this.pending.delete(id));
    if (reply.error) throw new (reply.error.name === 'InputError' ? InputError : Error)(reply.error.message);
    if (reply.info) {
      const { data, error } = sensorInfoSchema.safeParse(reply.info);
      if (error) throw new InputError(`The info from ${this.options.module} is not valid: ${describeIssue(error)}`);
      this.info = data;
    }
    return reply;
  }

  async close(): Promise<void> {
    this.end(new Error('The sensor is not started.'));
    if (this.child.connected) this.child.disconnect();
    const timer = setTimeout(() => this.child.kill('SIGKILL'), 1000 * PATIENCE_SECONDS.close);
    await this.exited;
    clearTimeout(timer);
  }

  private end(reason: Error): void {
    this.ending = reason;
    for (const { reject } of this.pending.values()) reject(reason);
  }
}

/** Opens a driver's sensor in a process of its own. A driver that cannot change its streams gets a new process for them. */
export async function openSensorProcess(options: SensorProcessOptions): Promise<Sensor> {
  let driver = await DriverProcess.open(options);
  let isClosed = false;
  return {
    get info() {
      return driver.info;
    },
    async start(streams) {
      checkStreams(driver.info, streams);
      const { hasStreamed } = driver;
      driver.hasStreamed = false;
      try {
        await driver.ask({ call: 'start', streams });
      } catch (error) {
        if (!hasStreamed || isClosed) throw error;
        await driver.close();
        driver = await DriverProcess.open(options);
        if (isClosed) await driver.close();
        await driver.ask({ call: 'start', streams });
      }
      driver.hasStreamed = true;
    },
    async read() {
      const { frame } = await driver.ask({ call: 'read' });
      if (!frame) throw new Error(`The driver of the ${driver.info.product} returned no frame.`);
      return { ...frame, time: options.clock.now() - (machineSeconds() - frame.time) };
    },
    holdExposure: async (seconds) => (await driver.ask({ call: 'holdExposure', seconds })).isHeld === true,
    close() {
      isClosed = true;
      return driver.close();
    },
  };
}

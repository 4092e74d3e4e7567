#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command, CommanderError, Option } from 'commander';
import { exitStatusOf, messageOf } from '../shared/errors.js';
import { collect, httpUrl, integer, seconds } from './arguments.js';

const DEFAULT_PORT = 7420;

const { version, description } = createRequire(import.meta.url)('roomlight/package.json');
const program = new Command('roomlight')
  .description(description)
  .version(version)
  .exitOverride()
  .showHelpAfterError('Add --help for usage.');

const json = (): Option => new Option('--json', 'print the result as JSON');
const site = (): Option =>
  new Option('--site <dir>', 'the folder with the capture, the rig and the room').makeOptionMandatory();
const master = (): Option =>
  new Option('--master <url>', 'the master’s address')
    .argParser(httpUrl)
    .default(httpUrl(`127.0.0.1:${DEFAULT_PORT}`), `http://127.0.0.1:${DEFAULT_PORT}`);
const port = (): Option =>
  new Option('--port <port>', 'the port to listen on; 0 picks a free one')
    .argParser(integer(0, 65535))
    .default(DEFAULT_PORT);
const experience = (): Option => new Option('--experience <name-or-path>', 'what to play').default('whack-a-mole');
const seed = (): Option =>
  new Option('--seed <n>', 'makes chance repeatable').argParser(integer(0, 2 ** 31 - 1)).default(1);

// Each command's code is loaded only when it runs, which keeps the quick ones quick.

program
  .command('demo')
  .description('calibrate a simulated room, then play in it')
  .option('--units <n>', 'how many projector and sensor units, 1 to 6', integer(1, 6), 3)
  .option('--room <name>', 'the simulated room', 'living-room')
  .addOption(
    new Option('--sensor <kind>', 'the simulated sensor').choices(['kinect-v2', 'kinect-v1']).default('kinect-v2'),
  )
  .addOption(seed())
  .addOption(experience())
  .addOption(port())
  .option('--site <dir>', 'keep the capture, rig and room in this folder')
  .option('--no-open', 'do not open a browser')
  .action(async (options) => (await import('./commands/demo.js')).demo(options));

program
  .command('master')
  .description('run the master of a real room')
  .addOption(site())
  .option('--host <host>', 'the address to listen on', '127.0.0.1')
  .addOption(port())
  .addOption(experience())
  .action(async (options) => (await import('./commands/master.js')).master(options));

program
  .command('unit')
  .description('run this computer’s sensors and projectors')
  .addOption(master())
  .requiredOption('--name <name>', 'the unit’s name')
  .option('--sensor <driver>', 'a sensor: kinect-v2 (repeatable)', collect, [])
  .option(
    '--display <id>',
    'a projector, by its top-left corner on the desktop, such as 1920,0 (repeatable)',
    collect,
    [],
  )
  .action(async (options) => (await import('./commands/unit.js')).unit(options));

const remote = (usage: string, summary: string): Command =>
  program.command(usage).description(summary).addOption(master()).addOption(json());
remote('status', 'show what a master is doing').action(async (options) =>
  (await import('./commands/remote.js')).status(options),
);
remote('calibrate', 'calibrate a master’s room').action(async (options) =>
  (await import('./commands/remote.js')).calibrate(options),
);
remote('scan', 'rebuild the room after furniture has moved').action(async (options) =>
  (await import('./commands/remote.js')).scan(options),
);
remote('play <name-or-path>', 'start an experience').action(async (name, options) =>
  (await import('./commands/remote.js')).play(name, options),
);

program
  .command('solve <capture>')
  .description('calibrate from a saved capture: ours, or a RoomAlive Toolkit folder or its XML')
  .addOption(site())
  .addOption(json())
  .action(async (capture, options) => (await import('./commands/solve.js')).solve(capture, options));

program
  .command('export')
  .description('write the rig in another tool’s format')
  .addOption(site())
  .addOption(new Option('--format <format>', 'the format').choices(['toolkit']).makeOptionMandatory())
  .requiredOption('--out <file>', 'the file to write')
  .addOption(json())
  .action(async (options) => (await import('./commands/export.js')).exportSite(options));

program
  .command('room')
  .description('list the room’s surfaces')
  .addOption(site())
  .addOption(json())
  .action(async (options) => (await import('./commands/room.js')).room(options));

program
  .command('render <name-or-path>')
  .description('play for a while, then write each projector’s frame and the player’s view as PNGs')
  .addOption(site())
  .option('--at <seconds>', 'the moment to draw, up to an hour in', seconds(3600), 5)
  .requiredOption('--out <dir>', 'the folder to write to')
  .addOption(seed())
  .addOption(json())
  .action(async (name, options) => (await import('./commands/render.js')).render(name, options));

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : 2);
  const status = exitStatusOf(error);
  console.error(status === 1 && error instanceof Error ? error.stack : `roomlight: ${messageOf(error)}`);
  process.exit(status);
}

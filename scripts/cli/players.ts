import { type Command, InvalidArgumentError, Option } from 'commander';
import { integer, seconds } from './arguments.js';
import { collect, json, master, pairingFile } from './options.js';

const DECIMAL = /^\s*-?(\d+\.?\d*|\.\d+)\s*$/;
const SECONDS_PER_DAY = 86_400;

function between(low: number, high: number): (text: string) => number {
  return (text) => {
    if (!DECIMAL.test(text) || Number(text) < low || Number(text) > high)
      throw new InvalidArgumentError(`Give a number from ${low} to ${high}, with a decimal point if need be.`);
    return Number(text);
  };
}

function intrinsics(text: string): number[] {
  const parts = text.split(',');
  if (
    parts.length !== 4 ||
    !parts.every((part) => DECIMAL.test(part)) ||
    parts.slice(0, 2).some((part) => Number(part) < 50 || Number(part) > 5000)
  )
    throw new InvalidArgumentError('Give fx,fy,cx,cy in pixels, with decimal points, such as 575.8,575.8,319.5,239.5.');
  return parts.map(Number);
}

export function addPlayerCommands(program: Command): void {
  program
    .command('unit')
    .description('run this computer’s sensors and projectors')
    .addOption(master())
    .requiredOption('--name <name>', 'the unit’s name')
    .option('--pair <code>', 'join with a code from "roomlight pair"; needed once, off loopback')
    .addOption(pairingFile('join with the code in the master’s pairing file'))
    .addOption(
      new Option('--state <dir>', 'where the unit keeps its token and its sensor’s lenses').env('ROOMLIGHT_STATE'),
    )
    .option(
      '--sensor <driver>',
      'a sensor: k4a, realsense, kinect-v2, kinect-v1, replay:FILE, or your own driver’s .js file (repeatable)',
      collect,
      [],
    )
    .option(
      '--display <id>',
      'a projector, by a name from "roomlight displays" or its top-left corner, such as 1920,0 (repeatable)',
      collect,
      [],
    )
    .option('--health-port <port>', 'answer /healthz on this loopback port', integer(1, 65535))
    .option('--record <dir>', 'also record every sensor into this folder')
    .action(async (options) => (await import('../commands/unit.js')).unit(options));

  program
    .command('record')
    .description('record one sensor’s depth, infrared and joints, without loss')
    .requiredOption('--sensor <driver>', 'as for unit')
    .addOption(master().hideHelp())
    .requiredOption('--out <file>', 'the new recording')
    .option('--seconds <seconds>', 'stop after this long', seconds(SECONDS_PER_DAY))
    .addOption(json())
    .action(async (options) => (await import('../commands/record.js')).record(options));

  program
    .command('track <recording>')
    .description('find players, touches and balls in a recording, or in a folder of 16-bit PNGs')
    .option('--intrinsics <fx,fy,cx,cy>', 'the depth lens; a Kinect’s usual one otherwise', intrinsics)
    .option('--fps <n>', 'the frame rate of a folder of images', between(0.1, 1000), 30)
    .option('--depth-scale <n>', 'the images’ units per metre (default: 1000)', between(10, 100_000))
    .option('--overlay <dir>', 'draw what is found on each frame, into this folder')
    .addOption(json())
    .action(async (path, options) => (await import('../commands/track.js')).track(path, options));

  const clip = program.command('clip').description('list, import and edit motion clips');
  clip
    .command('list [file-or-folder]')
    .description('describe a clip, or those in a folder')
    .addOption(json())
    .action(async (path, options) => (await import('../commands/clip.js')).list(path ?? '.', options));
  const edit = (operation: 'import' | 'trim' | 'resample' | 'mirror', summary: string): Command =>
    clip
      .command(`${operation} <file>`)
      .description(summary)
      .requiredOption('--out <file>', 'where to write it, as .rlclip or .json')
      .addOption(json())
      .action(async (path, options) => (await import('../commands/clip.js')).edit(operation, path, options));
  edit('import', 'convert a Kinect joint CSV, or a clip in the other format');
  edit('trim', 'keep a part')
    .option('--from <seconds>', 'where the part begins', seconds(SECONDS_PER_DAY), 0)
    .option('--to <seconds>', 'where it ends', seconds(SECONDS_PER_DAY));
  edit('resample', 'change the frame rate or the speed')
    .option('--fps <n>', 'frames a second', between(1, 240), 30)
    .option('--speed <factor>', 'how many times as fast', between(0.1, 10), 1);
  edit('mirror', 'swap left and right');
}

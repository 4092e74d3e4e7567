import { type Command, Option } from 'commander';
import { integer, seconds, triple } from './arguments.js';
import { json, port, seed, site } from './options.js';

/** Beside a master's, so that both can run. */
const DEV_PORT = 7430;
const MOST_PLAYERS = 16;

export function addContentCommands(program: Command): void {
  const room = (summary: string): Option => new Option('--room <name>', summary).conflicts('site');
  const players = (): Option =>
    new Option('--players <n>', 'this many simulated players, adults and children').argParser(integer(1, MOST_PLAYERS));

  program
    .command('new <dir>')
    .description('make a small working experience, with a test and types for your editor')
    .addOption(json())
    .action(async (dir, options) => (await import('../commands/new.js')).create(dir, options));

  program
    .command('dev <name-or-path>')
    .description('play an experience in a page with simulated players, and reload it whenever you save')
    .addOption(site().makeOptionMandatory(false))
    .addOption(room('a sample room, or a file that import reads as a room'))
    .addOption(players())
    .addOption(seed())
    .addOption(port().default(DEV_PORT))
    .option('--no-open', 'do not open a browser')
    .action(async (name, options) => (await import('../commands/dev.js')).dev(name, options));

  program
    .command('test <dir>')
    .description('run an experience’s own tests, which are written for node:test')
    .action(async (dir) => (await import('../commands/test.js')).test(dir));

  program
    .command('check <name-or-path>')
    .description('let bots play an experience in every sample room, run its view, and fail on any fault')
    .addOption(site().makeOptionMandatory(false))
    .addOption(room('only this sample room, or a file that import reads as a room'))
    .option('--no-view', 'check only the logic, which needs no browser')
    .option('--seconds <seconds>', 'how long they play in each room (default: 90)', seconds(3600))
    .addOption(players())
    .addOption(seed())
    .addOption(json())
    .action(async (name, options) => (await import('../commands/check.js')).check(name, options));

  program
    .command('place <layout.json>')
    .description('lay items out in the room')
    .addOption(site())
    .addOption(seed())
    .option('--save', 'store the layout with the site, for games to use')
    .addOption(json())
    .action(async (path, options) => (await import('../commands/place.js')).place(path, options));

  program
    .command('render <name-or-path>')
    .description('play for a while, then write each projector’s frame and the player’s view as PNGs')
    .addOption(site().makeOptionMandatory(false))
    .addOption(room('a sample room, or a file that import reads as a room'))
    .option('--at <seconds>', 'the moment to draw, up to an hour in', seconds(3600), 5)
    .option('--eye <x,y,z>', 'where the player’s head is', triple)
    .option('--look-at <x,y,z>', 'what viewer.png looks at', triple)
    .option('--lights-on', 'show the room in viewer.png with its lights on')
    .addOption(players())
    .requiredOption('--out <dir>', 'the folder to write to')
    .addOption(seed())
    .addOption(json())
    .action(async (name, options) => (await import('../commands/render.js')).render(name, options));
}

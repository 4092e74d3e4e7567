import { type Command, Option } from 'commander';
import { seconds } from './arguments.js';
import { json, seed, site } from './options.js';

export function addContentCommands(program: Command): void {
  const room = (summary: string): Option => new Option('--room <name>', summary).conflicts('site');

  program
    .command('check <name-or-path>')
    .description('let bots play an experience in every sample room, and fail on any fault')
    .addOption(site().makeOptionMandatory(false))
    .addOption(room('only this sample room'))
    .option('--seconds <seconds>', 'how long they play in each room (default: 90)', seconds(3600))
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
    .addOption(site())
    .option('--at <seconds>', 'the moment to draw, up to an hour in', seconds(3600), 5)
    .requiredOption('--out <dir>', 'the folder to write to')
    .addOption(seed())
    .addOption(json())
    .action(async (name, options) => (await import('../commands/render.js')).render(name, options));
}

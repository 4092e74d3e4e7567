import type { Command } from 'commander';
import { collect, master } from './options.js';

export function addPlayerCommands(program: Command): void {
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
    .action(async (options) => (await import('../commands/unit.js')).unit(options));
}

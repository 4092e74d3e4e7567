import { type Command, Option } from 'commander';
import { collect, json, master } from './options.js';

export function addDoctorCommands(program: Command): void {
  program
    .command('doctor')
    .description('check this computer’s drivers, sensors, displays, browser and way to the master')
    .addOption(master())
    .option('--name <name>', 'check that this unit is paired')
    .addOption(new Option('--state <dir>', 'as for unit').env('ROOMLIGHT_STATE'))
    .option('--sensor <driver>', 'check this sensor instead of looking for each kind (repeatable)', collect, [])
    .option('--display <id>', 'check this display instead of all (repeatable)', collect, [])
    .addOption(json())
    .action(async (options, command: Command) =>
      (await import('../commands/doctor.js')).doctor(options, command.getOptionValueSource('master') !== 'default'),
    );
  program
    .command('displays')
    .description('list this computer’s displays, by the names that --display takes')
    .addOption(json())
    .action(async (options) => (await import('../commands/doctor.js')).displays(options));
}

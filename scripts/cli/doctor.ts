import { type Command, Option } from 'commander';
import { SENSOR_KINDS } from '../../simulator/optics/true-devices.js';
import { integer, notEmpty } from './arguments.js';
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
    .command('field-test')
    .description('measure one sensor and one projector on a real wall, and write a file that solve and track replay')
    .option('--sensor <driver>', 'as for unit')
    .option('--display <id>', 'the projector, as for unit')
    .addOption(
      new Option('--simulate [profile]', 'try it on a simulated unit instead')
        .choices(SENSOR_KINDS)
        .preset('femto')
        .conflicts(['sensor', 'display']),
    )
    .option('--out <file>', 'the new file', notEmpty, 'field-test.rlrec')
    .option('--touches <n>', 'how many crosses to press', integer(1, 30), 10)
    .option('--images', 'consent to camera images in the file; without either flag a terminal is asked')
    .option('--no-images', 'keep them out')
    .addOption(new Option('--state <dir>', 'as for unit').env('ROOMLIGHT_STATE'))
    .addOption(json())
    .action(async (options) => (await import('../commands/field-test.js')).fieldTest(options));
  program
    .command('displays')
    .description('list this computer’s displays, by the names that --display takes')
    .addOption(json())
    .action(async (options) => (await import('../commands/doctor.js')).displays(options));
}

import type { Command } from 'commander';
import { integer } from './arguments.js';
import { json, remoteCommand, site, without } from './options.js';

export function addCalibrationCommands(program: Command): void {
  program
    .command('solve <capture>')
    .description('calibrate from a saved capture: ours, a field test’s file, or a RoomAlive Toolkit folder or its XML')
    .addOption(site())
    .addOption(without())
    .option('--report <file>', 'also write the HTML report here, even if the calibration fails')
    .option(
      '--threads <n>',
      'how many extra threads decode and fit; by default, up to 4 if there are cores for them',
      integer(0, 16),
    )
    .addOption(json())
    .action(async (capture, options) => (await import('../commands/solve.js')).solve(capture, options));

  remoteCommand(program, 'rollback', 'go back to an earlier calibration; running it again undoes that')
    .option('--steps <n>', 'how many calibrations back', integer(1, 100), 1)
    .addOption(site().makeOptionMandatory(false).conflicts('master'))
    .action(async (options) => (await import('../commands/remote.js')).rollback(options));
}

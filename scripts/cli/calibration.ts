import type { Command } from 'commander';
import { json, site } from './options.js';

export function addCalibrationCommands(program: Command): void {
  program
    .command('solve <capture>')
    .description('calibrate from a saved capture: ours, or a RoomAlive Toolkit folder or its XML')
    .addOption(site())
    .addOption(json())
    .action(async (capture, options) => (await import('../commands/solve.js')).solve(capture, options));
}

#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { exitStatusOf, messageOf } from '../shared/errors.js';
import { addAccessCommands } from './cli/access.js';
import { addCalibrationCommands } from './cli/calibration.js';
import { addContentCommands } from './cli/content.js';
import { addDoctorCommands } from './cli/doctor.js';
import { addPlanCommand } from './cli/planning.js';
import { addPlayerCommands } from './cli/players.js';
import { addRoomCommands } from './cli/room.js';
import { addRunningCommands } from './cli/running.js';

const { version, description } = createRequire(import.meta.url)('roomlight/package.json');
const program = new Command('roomlight')
  .description(description)
  .version(version)
  .exitOverride()
  .showHelpAfterError('Add --help for usage.');

// These only declare commands. Each one's code is loaded when it runs, which keeps the quick ones quick.
for (const addCommands of [
  addRunningCommands,
  addAccessCommands,
  addPlayerCommands,
  addDoctorCommands,
  addCalibrationCommands,
  addRoomCommands,
  addPlanCommand,
  addContentCommands,
])
  addCommands(program);

// A reader such as `head` may stop listening, which must not change the exit status.
for (const stream of [process.stdout, process.stderr])
  stream.on('error', ({ code }: NodeJS.ErrnoException) => {
    if (stream === process.stdout && code !== 'EPIPE') process.exitCode = 2;
  });

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : 2);
  const status = exitStatusOf(error);
  console.error(status === 1 && error instanceof Error ? error.stack : `roomlight: ${messageOf(error)}`);
  process.exit(status);
}

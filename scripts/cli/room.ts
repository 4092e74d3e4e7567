import { type Command, Option } from 'commander';
import { json, site } from './options.js';

export function addRoomCommands(program: Command): void {
  program
    .command('import <file>')
    .description('take a rig from a RoomAlive Toolkit XML file')
    .addOption(site())
    .addOption(json())
    .action(async (file, options) => (await import('../commands/import.js')).importFile(file, options));

  program
    .command('export')
    .description('write the rig in another tool’s format')
    .addOption(site())
    .addOption(new Option('--format <format>', 'the format').choices(['toolkit']).makeOptionMandatory())
    .requiredOption('--out <file>', 'the file to write')
    .addOption(json())
    .action(async (options) => (await import('../commands/export.js')).exportSite(options));

  program
    .command('room')
    .description('list the room’s surfaces')
    .addOption(site())
    .addOption(json())
    .action(async (options) => (await import('../commands/room.js')).room(options));
}

import { type Command, Option } from 'commander';
import { between, triple } from './arguments.js';
import { json, site } from './options.js';

export function addRoomCommands(program: Command): void {
  const command = (usage: string, description: string): Command =>
    program.command(usage).description(description).addOption(site()).addOption(json());

  command(
    'import <file>',
    'take a room from a RoomPlan or Quest scan, a mesh, a point cloud or a GeoJSON plan, or a rig from a Toolkit XML file',
  )
    .addOption(
      new Option('--units <unit>', 'the unit of a mesh, a cloud or a plan (default: m)').choices([
        'm',
        'cm',
        'mm',
        'in',
        'ft',
      ]),
    )
    .addOption(
      new Option('--up <axis>', 'the axis of a mesh or a cloud that points up (default: y)').choices(['y', 'z']),
    )
    .option('--height <metres>', 'the height of a plan’s walls (default: 2.5)', between(1, 30))
    .option('--room <name-or-number>', 'take one room of a file that has several')
    .option('--level <name>', 'take this storey of a file that has several')
    .action(async (file, options) => (await import('../commands/import.js')).importFile(file, options));

  command(
    'sample <name>',
    'take a generated room: living-room, l-shape, tiny-bedroom, pillared-hall or bare-box',
  ).action(async (name, options) => (await import('../commands/import.js')).importSample(name, options));

  command('export', 'write the rig or the room in another tool’s format')
    .addOption(
      new Option('--format <format>', 'the format').choices(['toolkit', 'gltf', 'obj', 'ply']).makeOptionMandatory(),
    )
    .requiredOption('--out <file>', 'the file to write; glTF is binary if it ends in .glb')
    .action(async (options) => (await import('../commands/export.js')).exportSite(options));

  command('room', 'list the room’s surfaces, doors, windows and tags')
    .option('--map', 'draw the floor map too')
    .action(async (options) => (await import('../commands/room.js')).room(options));

  command('tag <name>', 'mark a place as fragile, keep-out, door, window, or with a name of your own')
    .option('--surface <id>', 'the place is this surface')
    .option('--centre <x,y,z>', 'the place is a box with this centre', triple)
    .option('--size <width,height,depth>', 'the box’s size', triple)
    .option('--yaw-degrees <angle>', 'the box’s turn about +Y', between(-360, 360), 0)
    .option('--label <label>', 'relabel the surfaces there as floor, wall, ceiling, table, seat or other')
    .action(async (name, options) => (await import('../commands/correct-room.js')).tag(name, options));

  command('untag <name>', 'remove every tag of this name').action(async (name, options) =>
    (await import('../commands/correct-room.js')).untag(name, options),
  );

  command('level', 'correct which way is up')
    .option('--floor <id>', 'the surface that is really the floor')
    .option('--up <x,y,z>', 'the direction that is really up', triple)
    .action(async (options) => (await import('../commands/correct-room.js')).level(options));
}

import { type Command, InvalidArgumentError, Option } from 'commander';
import { messageOf } from '../../shared/errors.js';
import { type ProjectorModel, parseProjector } from '../../shared/planning/hardware.js';
import { MAX_AMBIENT_LUX, MAX_UNITS, MOUNT_HEIGHT_M, MOUNTINGS, PLAYED_LABELS } from '../../shared/planning/request.js';
import { SENSOR_NAMES } from '../../shared/room/sensor-makes.js';
import { between, integer, notEmpty } from './arguments.js';
import { json, seed, site } from './options.js';

function projector(text: string): ProjectorModel {
  try {
    return parseProjector(text);
  } catch (error) {
    throw new InvalidArgumentError(messageOf(error));
  }
}

function labels(text: string): string[] {
  const words = text.split(',').map((word) => word.trim().toLowerCase().replace(/s$/, ''));
  if (!words.every((word) => PLAYED_LABELS.some((label) => label === word)))
    throw new InvalidArgumentError(`Give any of ${PLAYED_LABELS.join(', ')}, with commas between them.`);
  return [...new Set(words)];
}

export function addPlanCommand(program: Command): void {
  program
    .command('plan')
    .description('find how many units a room needs, and where they hang')
    .addOption(site())
    .addOption(new Option('--sensor <profile>', 'the depth sensor (default: kinect-v2)').choices(SENSOR_NAMES))
    .option(
      '--projector <WxH:throw:lumens>',
      'pixels, throw ratio and lumens, then the lens offset in per cent if it has one (default: 1920x1080:0.5:3000)',
      projector,
    )
    .option('--units <n>', `how many, 1 to ${MAX_UNITS} (default: as many as are needed)`, integer(1, MAX_UNITS))
    .option('--on <surfaces>', `what is played on, of ${PLAYED_LABELS.join(', ')} (default: floor,wall)`, labels)
    .addOption(new Option('--mount <where>', 'where units may hang (default: ceiling)').choices(MOUNTINGS))
    .option(
      '--height <metres>',
      'of the lenses above the floor (default: as high as the ceiling and the sensor’s range allow)',
      between(MOUNT_HEIGHT_M.min, MOUNT_HEIGHT_M.max),
    )
    .option('--ambient-lux <lux>', 'the room’s own light during play (default: 50)', between(1, MAX_AMBIENT_LUX))
    .option('--room <id>', 'one room of a floor plan that has several (default: the largest)', notEmpty)
    .addOption(seed())
    .option('--save', 'keep the plan as the site’s rig, unless that has been calibrated')
    .addOption(
      new Option('--saved', 'show the saved plan instead of making one').conflicts([
        'sensor',
        'projector',
        'units',
        'on',
        'mount',
        'height',
        'ambientLux',
        'room',
        'save',
      ]),
    )
    .option('--sheet <file.html>', 'write the hanging sheet with its maps, to print', notEmpty)
    .addOption(json())
    .action(async (options) => (await import('../commands/plan.js')).plan(options));
}

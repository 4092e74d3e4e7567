import { type Command, Option } from 'commander';
import { MAX_UNITS } from '../../shared/planning/request.js';
import { SENSOR_KINDS } from '../../simulator/optics/true-devices.js';
import { httpUrl, integer, notEmpty } from './arguments.js';
import { endpoint, ipAddress, listOf, onSurface } from './endpoints.js';
import { experience, pairingFile, port, remoteCommand, seed, site, without } from './options.js';

export function addRunningCommands(program: Command): void {
  program
    .command('demo')
    .description('calibrate a simulated room, then play in it')
    .option(
      '--units <n>',
      `how many projector and sensor units: 1 to 6 in a simulated room (default: 3), or up to ${MAX_UNITS} in your own (default: as planned)`,
      integer(1, MAX_UNITS),
    )
    .option(
      '--room <name-or-path>',
      'a simulated or a sample room, a room’s file, or a site (default: living-room)',
      notEmpty,
    )
    .addOption(
      new Option('--sensor <kind>', 'the simulated sensor (default: as planned, or kinect-v2)').choices(SENSOR_KINDS),
    )
    .addOption(seed())
    .addOption(experience())
    .addOption(port())
    .option(
      '--site <dir>',
      'keep the capture, rig and room in this folder; or simulate its imported room and planned units',
      notEmpty,
    )
    .option('--rehearse', 'do not calibrate: open the console, to go through the set-up yourself')
    .option('--no-open', 'do not open a browser')
    .action(async (options) => (await import('../commands/demo.js')).demo(options));

  program
    .command('master')
    .description('run the master of a real room')
    .addOption(site())
    .option('--host <host>', 'the address to listen on', notEmpty, '127.0.0.1')
    .addOption(port())
    .option('--experience <name-or-path>', 'what to play (default: what was chosen last, or whack-a-mole)')
    .option('--tls', 'encrypt, with a certificate that the master makes and units pin')
    .option('--tls-cert <file>', 'encrypt, with this certificate in PEM')
    .option('--tls-key <file>', 'that certificate’s key')
    .option(
      '--public-url <url>',
      'an address at which a name, a proxy or a forwarded port leads here (repeatable)',
      (text: string, earlier: URL[]) => [...earlier, httpUrl(text)],
      [],
    )
    .addOption(pairingFile('a file with a lasting pairing code, which is made if it is missing'))
    .option(
      '--osc <[host:]port>',
      'take OSC cues on this UDP port, from this computer unless a host is given',
      endpoint('listen'),
    )
    .option(
      '--osc-out <host:port>',
      'send players, touches and the game’s events as OSC (repeatable)',
      listOf(endpoint('send')),
    )
    .option(
      '--tuio-in <surface=[host:]port>',
      'take TUIO cursors as touches on a surface (repeatable)',
      listOf(onSurface(endpoint('listen'))),
    )
    .option(
      '--tuio-out <surface=host:port>',
      'send a surface’s touches as TUIO cursors (repeatable)',
      listOf(onSurface(endpoint('send'))),
    )
    .option('--links-from <address>', 'take OSC and TUIO only from this IP address (repeatable)', listOf(ipAddress))
    .option('--require-token', 'ask for a token on loopback too')
    .option(
      '--simulate <units>',
      'serve a simulated room, for this many units with devices sim:1, sim:2 and so on',
      integer(0, 6),
    )
    .option('--rehearse', 'with --simulate, leave the first calibration to you')
    .action(async (options) => (await import('../commands/master.js')).master(options));

  const remote = (usage: string, summary: string): Command => remoteCommand(program, usage, summary);
  remote('status', 'show what a master is doing').action(async (options) =>
    (await import('../commands/remote.js')).status(options),
  );
  remote('calibrate', 'calibrate a master’s room')
    .option('--unit <name>', 'redo this unit alone, keeping the others and the world as they are')
    .addOption(without())
    .action(async (options) => (await import('../commands/remote.js')).calibrate(options));
  remote('scan', 'rebuild the room after furniture has moved').action(async (options) =>
    (await import('../commands/remote.js')).scan(options),
  );
  remote('self-check', 'find projectors that have shifted, and mend them if that is allowed').action(async (options) =>
    (await import('../commands/remote.js')).selfCheck(options),
  );
  remote('install <path>', 'bundle an experience’s folder, or take a .rlpack file, and install it on a master')
    .option('--name <name>', 'install it under this name (default: the folder’s)', notEmpty)
    .option('--out <file>', 'write a .rlpack file instead, for a master that you cannot reach', notEmpty)
    .option('--no-picture', 'do not draw a picture for an experience that has none')
    .action(async (path, options) => (await import('../commands/install.js')).install(path, options));
  remote('library', 'list what is installed on a master').action(async (options) =>
    (await import('../commands/install.js')).library(options),
  );
  remote('revert <name>', 'put an installed experience back to its previous version').action(async (name, options) =>
    (await import('../commands/install.js')).revert(name, options),
  );
  remote('uninstall <name>', 'remove an installed experience').action(async (name, options) =>
    (await import('../commands/install.js')).uninstall(name, options),
  );
  remote('play <name-or-path>', 'start an experience').action(async (name, options) =>
    (await import('../commands/remote.js')).play(name, options),
  );
}

import { type Command, Option } from 'commander';
import { json, remoteCommand, site } from './options.js';

export function addAccessCommands(program: Command): void {
  program
    .command('link')
    .description('show the link that signs a browser in to the console; run it on the master’s computer')
    .addOption(site())
    .option('--player', 'the players’ link instead, which can only send controller input')
    .addOption(
      new Option('--staff', 'the staff’s link instead, which can choose, start, stop and control games').conflicts(
        'player',
      ),
    )
    .option('--renew', 'replace the link, signing out everyone who has the old one')
    .addOption(json())
    .action(async (options) => (await import('../commands/access.js')).link(options));
  remoteCommand(program, 'pair', 'get a code with which units on other computers can join').action(async (options) =>
    (await import('../commands/access.js')).pair(options),
  );
  remoteCommand(program, 'revoke <unit>', 'withdraw a unit’s token').action(async (unit, options) =>
    (await import('../commands/access.js')).revoke(unit, options),
  );
}

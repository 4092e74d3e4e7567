import { type Command, Option } from 'commander';
import { DEFAULT_EXPERIENCE } from '../../server/show/game/catalogue.js';
import { httpUrl, integer, notEmpty } from './arguments.js';

const DEFAULT_PORT = 7420;

export const json = (): Option => new Option('--json', 'print the result as JSON');
export const site = (): Option =>
  new Option('--site <dir>', 'the folder with the capture, the rig and the room')
    .argParser(notEmpty)
    .makeOptionMandatory();
export const master = (): Option =>
  new Option('--master <url>', 'the master’s address')
    .argParser(httpUrl)
    .default(httpUrl(`127.0.0.1:${DEFAULT_PORT}`), `http://127.0.0.1:${DEFAULT_PORT}`);

/** Declares a command that asks a master and reports its answer. */
export const remoteCommand = (program: Command, usage: string, summary: string): Command =>
  program
    .command(usage)
    .description(summary)
    .addOption(master())
    .addOption(new Option('--token <token>', 'the console’s token or link, off loopback').env('ROOMLIGHT_TOKEN'))
    .addOption(new Option('--fingerprint <sha256>', 'trust this certificate').env('ROOMLIGHT_FINGERPRINT'))
    .addOption(json());

export const pairingFile = (summary: string): Option =>
  new Option('--pairing-file <file>', summary).env('ROOMLIGHT_PAIRING_FILE');
export const port = (): Option =>
  new Option('--port <port>', 'the port to listen on; 0 picks a free one')
    .argParser(integer(0, 65535))
    .default(DEFAULT_PORT);
export const experience = (): Option =>
  new Option('--experience <name-or-path>', 'what to play').default(DEFAULT_EXPERIENCE);
export const seed = (): Option =>
  new Option('--seed <n>', 'makes chance repeatable').argParser(integer(0, 2 ** 31 - 1)).default(1);

export const collect = (value: string, earlier: string[]): string[] => [...earlier, value];

export const without = (): Option =>
  new Option('--without <name>', 'leave out a unit or a device, or sensor:NAME or projector:NAME (repeatable)')
    .argParser(collect)
    .default([], 'none');

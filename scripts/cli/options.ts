import { Option } from 'commander';
import { httpUrl, integer } from './arguments.js';

const DEFAULT_PORT = 7420;

export const json = (): Option => new Option('--json', 'print the result as JSON');
export const site = (): Option =>
  new Option('--site <dir>', 'the folder with the capture, the rig and the room').makeOptionMandatory();
export const master = (): Option =>
  new Option('--master <url>', 'the master’s address')
    .argParser(httpUrl)
    .default(httpUrl(`127.0.0.1:${DEFAULT_PORT}`), `http://127.0.0.1:${DEFAULT_PORT}`);
export const port = (): Option =>
  new Option('--port <port>', 'the port to listen on; 0 picks a free one')
    .argParser(integer(0, 65535))
    .default(DEFAULT_PORT);
export const experience = (): Option =>
  new Option('--experience <name-or-path>', 'what to play').default('whack-a-mole');
export const seed = (): Option =>
  new Option('--seed <n>', 'makes chance repeatable').argParser(integer(0, 2 ** 31 - 1)).default(1);

export const collect = (value: string, earlier: string[]): string[] => [...earlier, value];

export const without = (): Option =>
  new Option('--without <name>', 'leave out a unit or a device, or sensor:NAME or projector:NAME (repeatable)')
    .argParser(collect)
    .default([], 'none');

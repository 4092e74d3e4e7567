import { existsSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir, machine } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { InputError, messageOf } from '../../../shared/errors.js';

/** An address in C. */
export type Pointer = bigint;

// biome-ignore lint/suspicious/noExplicitAny: a C prototype in a string gives TypeScript nothing to check.
export type NativeFunction = (...values: any[]) => any;

/** The part of koffi that is used. It is optional, so its own types may be absent. */
export interface Koffi {
  load(path: string): { func(prototype: string): NativeFunction };
  struct(name: string, members: Record<string, unknown>): unknown;
  array(type: string, length: number): unknown;
  proto(prototype: string): unknown;
  register(callback: NativeFunction, type: string): Pointer;
  view(pointer: Pointer, bytes: number): ArrayBuffer;
}

export interface NativeLibrary {
  name: string;
  /** The environment variable that gives its path. */
  setting: string;
  /** Its file's name, without the prefix, the ending and the version that each system adds. */
  stem: string;
  /** Where its installers put it on Windows. */
  windowsFolders: string[];
  /** It loads further libraries by their bare names, and they lie in its own folder. */
  hasCompanions?: boolean;
  howToInstall: string;
}

export const FREENECT: NativeLibrary = {
  name: 'libfreenect',
  setting: 'ROOMLIGHT_FREENECT',
  stem: 'freenect',
  windowsFolders: [],
  howToInstall:
    'Install the package libfreenect0.5 on Debian or Ubuntu, or libfreenect from Homebrew. On Windows, build it from source',
};

export const REALSENSE: NativeLibrary = {
  name: 'librealsense',
  setting: 'ROOMLIGHT_REALSENSE',
  stem: 'realsense2',
  windowsFolders: ['C:\\Program Files (x86)', join(homedir(), 'Documents')].flatMap((parent) =>
    ['RealSense SDK 2.0', 'Intel RealSense SDK 2.0'].map((sdk) => join(parent, sdk, 'bin', 'x64')),
  ),
  howToInstall: 'Install the RealSense SDK 2.0, or librealsense from conda-forge',
};

export const K4A: NativeLibrary = {
  name: 'The k4a library',
  setting: 'ROOMLIGHT_K4A',
  stem: 'k4a',
  windowsFolders: ['1.4.2', '1.4.1'].map(
    (version) => `C:\\Program Files\\Azure Kinect SDK v${version}\\sdk\\windows-desktop\\amd64\\release\\bin`,
  ),
  hasCompanions: true,
  howToInstall: 'Install Orbbec’s K4A Wrapper for a Femto, or Microsoft’s Sensor SDK for an Azure Kinect',
};

/** Without its development package, a library on Linux has only names that end in its version. The newest comes first. */
function versionedFiles(stem: string): string[] {
  const usual = ['/usr/local/lib', '/usr/lib'].flatMap((lib) => [lib, `${lib}64`, join(lib, `${machine()}-linux-gnu`)]);
  const folders = [...(process.env.LD_LIBRARY_PATH?.split(delimiter) ?? []), ...usual];
  return folders
    .filter((folder) => existsSync(folder))
    .flatMap((folder) =>
      readdirSync(folder)
        .filter((file) => file === `lib${stem}.so` || file.startsWith(`lib${stem}.so.`))
        .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
        .map((file) => join(folder, file)),
    );
}

/** The files that a library may be, the likeliest first. A bare name is for the system to look up. */
function candidateFiles({ setting, stem, windowsFolders }: NativeLibrary): string[] {
  const given = process.env[setting];
  if (given) return [given];
  if (process.platform === 'win32') return ['', ...windowsFolders].map((folder) => join(folder, `${stem}.dll`));
  if (process.platform === 'darwin')
    return ['', '/opt/homebrew/lib', '/usr/local/lib'].map((folder) => join(folder, `lib${stem}.dylib`));
  return [...versionedFiles(stem), `lib${stem}.so`];
}

export function loadKoffi(): Koffi {
  try {
    return createRequire(import.meta.url)('koffi');
  } catch {
    throw new InputError('This needs the optional package koffi. Run "npm install" without --omit=optional.');
  }
}

export function loadLibrary(library: NativeLibrary): ReturnType<Koffi['load']> {
  const { name, setting, howToInstall } = library;
  const koffi = loadKoffi();
  let complaint: string | undefined;
  for (const file of candidateFiles(library)) {
    try {
      return koffi.load(file);
    } catch (error) {
      const whose = process.env[setting] ? `${setting} is set to` : existsSync(file) && `${name} is at`;
      if (whose) complaint ??= `${whose} ${file}, which cannot be loaded: ${messageOf(error)}`;
    }
  }
  throw new InputError(
    complaint ?? `${name} was not found. ${howToInstall}, and set ${setting} to its file if it is in no usual place.`,
  );
}

/** What a process needs in order to load the library. One from conda needs the newer C++ runtime beside it, ahead of Node's. */
export function environmentFor(library: NativeLibrary): NodeJS.ProcessEnv {
  const file = candidateFiles(library).find((each) => existsSync(each));
  if (!file) return {};
  const ahead = (name: string, value: string): NodeJS.ProcessEnv => ({
    [name]: [value, process.env[name]].filter(Boolean).join(delimiter),
  });
  const folder = dirname(resolve(file));
  if (library.hasCompanions) return ahead(process.platform === 'win32' ? 'PATH' : 'LD_LIBRARY_PATH', folder);
  const runtime = join(folder, 'libstdc++.so.6');
  return process.env[library.setting] && existsSync(runtime) ? ahead('LD_PRELOAD', runtime) : {};
}

/** A copy of memory that belongs to a library. */
export const copyFrom = (pointer: Pointer, bytes: number): ArrayBuffer => loadKoffi().view(pointer, bytes).slice(0);

/** Calls `step`, which waits briefly inside a library, over and over. Returns what stops it. */
export function pump(step: () => void, onError: (error: Error) => void): () => void {
  let next = setImmediate(function turn() {
    try {
      step();
      next = setImmediate(turn);
    } catch (error) {
      onError(error as Error);
    }
  });
  return () => clearImmediate(next);
}

export function bindAll<Name extends string>(
  prototypes: Record<Name, string>,
  bind: (prototype: string) => NativeFunction,
): Record<Name, NativeFunction> {
  const entries = Object.entries<string>(prototypes).map(([name, prototype]) => [name, bind(prototype)]);
  return Object.fromEntries(entries);
}

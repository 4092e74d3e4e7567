import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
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
  /** Its file's names on each system, the likeliest first. */
  files: Partial<Record<NodeJS.Platform, string[]>>;
  howToInstall: string;
}

export const FREENECT: NativeLibrary = {
  name: 'libfreenect',
  setting: 'ROOMLIGHT_FREENECT',
  files: {
    linux: ['libfreenect.so.0.5', 'libfreenect.so.0', 'libfreenect.so'],
    darwin: ['libfreenect.dylib', '/opt/homebrew/lib/libfreenect.dylib'],
    win32: ['freenect.dll'],
  },
  howToInstall: 'Install the package libfreenect0.5 on Debian or Ubuntu, or libfreenect from Homebrew',
};

export const REALSENSE: NativeLibrary = {
  name: 'librealsense',
  setting: 'ROOMLIGHT_REALSENSE',
  files: {
    linux: ['librealsense2.so', 'librealsense2.so.2.56'],
    darwin: ['librealsense2.dylib', '/opt/homebrew/lib/librealsense2.dylib'],
    win32: ['realsense2.dll', 'C:\\Program Files (x86)\\Intel RealSense SDK 2.0\\bin\\x64\\realsense2.dll'],
  },
  howToInstall: 'Install the RealSense SDK 2.0, or librealsense from conda-forge',
};

export function loadKoffi(): Koffi {
  try {
    return createRequire(import.meta.url)('koffi');
  } catch {
    throw new InputError('This needs the optional package koffi. Run "npm install" without --omit=optional.');
  }
}

export function loadLibrary({ name, setting, files, howToInstall }: NativeLibrary): ReturnType<Koffi['load']> {
  const koffi = loadKoffi();
  const given = process.env[setting];
  for (const file of given ? [given] : (files[process.platform] ?? [])) {
    try {
      return koffi.load(file);
    } catch (error) {
      if (given) throw new InputError(`${setting} is set to ${given}, which cannot be loaded: ${messageOf(error)}`);
    }
  }
  throw new InputError(
    `${name} was not found. ${howToInstall}, and set ${setting} to its file if it is in no usual place.`,
  );
}

/** What a process needs in order to load the library. One from conda needs the newer C++ runtime beside it, ahead of Node's. */
export function environmentFor({ setting }: NativeLibrary): NodeJS.ProcessEnv {
  const given = process.env[setting];
  const runtime = given && process.platform === 'linux' && join(dirname(given), 'libstdc++.so.6');
  return runtime && existsSync(runtime) ? { LD_PRELOAD: `${runtime} ${process.env.LD_PRELOAD ?? ''}` } : {};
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

import type { Declaration, FileSetting, Introduction, SettingValue } from '../game/controls.js';
import type { ShaderInput } from '../shows/isf-header.js';
import type { ShowFile } from '../shows/show-file.js';

// What the master's HTTP API says about experiences and their controls, and how one is sent to it.

export const PACKAGE_LIMITS = { bytes: 16 * 2 ** 30, files: 20_000, headBytes: 4 * 2 ** 20 };
export const PACKAGE_EXTENSION = '.rlpack';
/** A file that staff give to a setting. */
export const MAX_SETTING_FILE_BYTES = 4 * 2 ** 30;
const SETTING_FILE_ENDINGS = 'png jpg jpeg webp mp3 ogg wav m4a mp4 webm glb'.split(' ');

/** What staff may upload for a setting: nothing that a browser would run. */
export function endingsFor({ accept }: FileSetting): string[] {
  const wanted = accept?.map((ending) => ending.replace(/^\./, '').toLowerCase().replace('jpeg', 'jpg'));
  return SETTING_FILE_ENDINGS.filter((ending) => wanted?.includes(ending.replace('jpeg', 'jpg')) ?? true);
}

export interface PackedFile {
  /** Within the experience's folder, with forward slashes. */
  path: string;
  size: number;
  sha256?: string;
}

/** A package is this line, and then the bytes of its files, one after another. So neither side holds it in memory. */
export function packageHead(name: string, files: PackedFile[]): string {
  return `${JSON.stringify({ format: 'roomlight-package', version: 1, name, files })}\n`;
}

export interface InstalledVersion {
  /** Counts the installs under one name. */
  number: number;
  /** In ISO 8601. */
  installedAt: string;
  bytes: number;
}

export interface InstalledExperience {
  name: string;
  current: InstalledVersion;
  previous: InstalledVersion | null;
}

/** An experience that staff can choose. */
export interface Offer extends Pick<Introduction, 'title' | 'summary' | 'language'> {
  name: string;
  /** The address of its picture, which changes when the picture may have. */
  picture: string;
}

export interface ControlsReport {
  experience: string;
  settings: Record<string, SettingValue>;
  actions: string[];
  saved: object;
  declaration: Declaration;
}

/** All that the staff page shows. */
export interface StaffView {
  state: 'playing' | 'starting' | 'paused' | 'stopped' | 'busy' | 'failed';
  offers: Offer[];
  controls: Omit<ControlsReport, 'saved'>;
  output: { volume: number; blackout: boolean };
  isWarming: boolean;
  /** False while no calibrated projector is online. */
  canShow: boolean;
}

/** A show of the library, as the Show screen edits it. */
export interface EditedShow {
  name: string;
  show: ShowFile;
  /** Its assets, and the shaders that come with Roomlight. */
  files: string[];
  /** The inputs of each of those files that is a shader. */
  shaders: Record<string, ShaderInput[]>;
}

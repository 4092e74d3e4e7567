import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { loadKoffi, type NativeFunction } from '../native-library.js';

/** Its place and size are in the desktop's units: pixels, but points on macOS. */
export interface Display {
  id: string;
  x: number;
  y: number;
  width: number;
  height: number;
  /** Pixels for each unit. */
  scale: number;
  isPrimary: boolean;
  /** The size that it asks for, where the system tells. */
  native?: { width: number; height: number };
}

const COMMAND_TIMEOUT_MS = 10_000;

async function run(command: string, ...args: string[]): Promise<string> {
  return (await promisify(execFile)(command, args, { timeout: COMMAND_TIMEOUT_MS })).stdout;
}

/** From `xrandr --listactivemonitors`, with the preferred modes in `xrandr --current`. */
export function parseXrandr(monitors: string, outputs: string): Display[] {
  const MONITOR = /^ *\d+: \+?(\*?)(\S+) (\d+)\/\d+x(\d+)\/\d+\+(-?\d+)\+(-?\d+)/gm;
  return [...monitors.matchAll(MONITOR)].map(([, star, id, width, height, x, y]) => {
    const modes = outputs.split(/^(?=\S)/m).find((block) => block.startsWith(`${id} `));
    const preferred = modes?.match(/^ +(\d+)x(\d+).*\d[ *]\+/m);
    const native = preferred && { native: { width: Number(preferred[1]), height: Number(preferred[2]) } };
    const place = { x: Number(x), y: Number(y), width: Number(width), height: Number(height) };
    return { id, ...place, scale: 1, isPrimary: star === '*', ...native };
  });
}

async function listOnX11(): Promise<Display[]> {
  if (!process.env.DISPLAY) throw new Error('There is no desktop: DISPLAY is not set. Start the unit in an X session.');
  try {
    return parseXrandr(await run('xrandr', '--current', '--listactivemonitors'), await run('xrandr', '--current'));
  } catch (error) {
    throw new Error(
      (error as NodeJS.ErrnoException).code === 'ENOENT'
        ? 'Listing displays needs xrandr. Install the package x11-xserver-utils.'
        : `The desktop at DISPLAY=${process.env.DISPLAY} does not answer. Is its user logged in?`,
    );
  }
}

const APPKIT_SCRIPT = `ObjC.import('AppKit');
JSON.stringify($.NSScreen.screens.js.map((screen) => ({
  name: screen.localizedName.js, frame: screen.frame, scale: screen.backingScaleFactor })))`;

interface AppKitScreen {
  name: string;
  frame: { origin: { x: number; y: number }; size: { width: number; height: number } };
  scale: number;
}

/** AppKit lists the primary screen first, and measures upwards from its bottom edge. */
export function fromAppKit(screens: AppKitScreen[]): Display[] {
  return screens.map(({ name, frame: { origin, size }, scale }, i) => {
    const namesakes = screens.slice(0, i).filter((earlier) => earlier.name === name).length;
    const y = screens[0].frame.size.height - origin.y - size.height;
    return { id: namesakes ? `${name} ${namesakes + 1}` : name, x: origin.x, y, ...size, scale, isPrimary: i === 0 };
  });
}

/** Sizes and offsets in DISPLAY_DEVICEW and DEVMODEW. */
const DEVICE = { bytes: 840, name: 4, nameEnd: 68, flags: 324, isAttached: 0x1, isPrimary: 0x4 };
const MODE = { bytes: 220, size: 68, x: 76, y: 80, width: 172, height: 176, current: 0xffffffff };
let user32: Record<'devices' | 'settings', NativeFunction> | undefined;

/** Display settings are in pixels, whatever the scaling. */
function listOnWindows(): Display[] {
  if (!user32) {
    const library = loadKoffi().load('user32.dll');
    user32 = {
      devices: library.func(
        'int __stdcall EnumDisplayDevicesW(void *parent, uint32_t index, void *device, uint32_t flags)',
      ),
      settings: library.func('int __stdcall EnumDisplaySettingsW(const char16_t *name, uint32_t which, void *mode)'),
    };
  }
  const displays: Display[] = [];
  for (let index = 0; ; index++) {
    const [device, mode] = [Buffer.alloc(DEVICE.bytes), Buffer.alloc(MODE.bytes)];
    device.writeUInt32LE(DEVICE.bytes);
    mode.writeUInt16LE(MODE.bytes, MODE.size);
    if (!user32.devices(null, index, device, 0)) return displays;
    const [name] = device.toString('utf16le', DEVICE.name, DEVICE.nameEnd).split('\0');
    const flags = device.readUInt32LE(DEVICE.flags);
    if (!(flags & DEVICE.isAttached) || !user32.settings(name, MODE.current, mode)) continue;
    const [x, y, width, height] = [MODE.x, MODE.y, MODE.width, MODE.height].map((at) => mode.readInt32LE(at));
    displays.push({
      id: name.replace('\\\\.\\', ''),
      x,
      y,
      width,
      height,
      scale: 1,
      isPrimary: Boolean(flags & DEVICE.isPrimary),
    });
  }
}

export async function listDisplays(): Promise<Display[]> {
  if (process.platform === 'win32') return listOnWindows();
  if (process.platform !== 'darwin') return listOnX11();
  return fromAppKit(JSON.parse(await run('osascript', '-l', 'JavaScript', '-e', APPKIT_SCRIPT)));
}

export const pixelsOf = ({ width, height, scale }: Display): { width: number; height: number } => ({
  width: Math.round(width * scale),
  height: Math.round(height * scale),
});

export function describeDisplay(display: Display): string {
  const { width, height } = pixelsOf(display);
  return `${display.id} (${width}x${height} at ${display.x},${display.y})`;
}

/** By its id, or by its top-left corner as "x,y". */
export function chooseDisplay(displays: Display[], wanted: string): Display {
  const found = displays.find(({ id, x, y }) => id.toLowerCase() === wanted.toLowerCase() || `${x},${y}` === wanted);
  if (found) return found;
  throw new Error(
    `There is no display ${wanted}. Is its projector on? This computer has ${displays.map(describeDisplay).join(', ') || 'none'}.`,
  );
}

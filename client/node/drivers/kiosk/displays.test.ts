import { expect, test } from 'vitest';
import { chooseDisplay, fromAppKit, parseXrandr, pixelsOf } from './displays.js';

const MONITORS = `Monitors: 2
 0: +*eDP-1 1920/344x1080/194+1280+0  eDP-1
 1: +HDMI-1 1024/0x768/0+0+0  HDMI-1
`;
const OUTPUTS = `Screen 0: minimum 320 x 200, current 3200 x 1080, maximum 16384 x 16384
eDP-1 connected primary 1920x1080+1280+0 (normal left inverted right x axis y axis) 344mm x 194mm
   1920x1080     60.02*+  59.93
HDMI-1 connected 1024x768+0+0 (normal left inverted right x axis y axis) 0mm x 0mm
   1920x1080     60.00    50.00
   1280x800      59.81 +
   1024x768      60.00*
DP-1 disconnected (normal left inverted right x axis y axis)
`;

test('xrandr’s displays have their places, and the sizes that they ask for', () => {
  const displays = parseXrandr(MONITORS, OUTPUTS);
  expect(displays).toEqual([
    {
      id: 'eDP-1',
      x: 1280,
      y: 0,
      width: 1920,
      height: 1080,
      scale: 1,
      isPrimary: true,
      native: { width: 1920, height: 1080 },
    },
    {
      id: 'HDMI-1',
      x: 0,
      y: 0,
      width: 1024,
      height: 768,
      scale: 1,
      isPrimary: false,
      native: { width: 1280, height: 800 },
    },
  ]);
  expect(['hdmi-1', '1280,0'].map((wanted) => chooseDisplay(displays, wanted).id)).toEqual(['HDMI-1', 'eDP-1']);
  expect(() => chooseDisplay(displays, 'DP-1')).toThrow(/no display DP-1.*eDP-1 \(1920x1080 at 1280,0\), HDMI-1/);
});

test('AppKit’s screens are measured from the top, and twins get names of their own', () => {
  const screen = (name, x, y, width, height, scale) => ({
    name,
    scale,
    frame: { origin: { x, y }, size: { width, height } },
  });
  const displays = fromAppKit([
    screen('Built-in', 0, 0, 1512, 982, 2),
    screen('PJ', 1512, 262, 1280, 720, 1),
    screen('PJ', 0, 982, 1280, 720, 1),
  ]);
  expect(displays.map(({ id, x, y }) => [id, x, y])).toEqual([
    ['Built-in', 0, 0],
    ['PJ', 1512, 0],
    ['PJ 2', 0, -720],
  ]);
  expect(pixelsOf(displays[0])).toEqual({ width: 3024, height: 1964 });
});

import {
  chooseDisplay,
  type Display,
  describeDisplay,
  listDisplays,
  pixelsOf,
} from '../../client/node/drivers/kiosk/displays.js';
import { requireChromium } from '../../client/node/pages/chromium.js';
import { messageOf } from '../../shared/errors.js';
import type { Finding } from './finding.js';

export async function checkBrowser(isWanted: boolean): Promise<Finding> {
  return requireChromium().then(
    (path) => ({ subject: 'browser', status: 'ok', message: path }),
    (error: unknown) => ({ subject: 'browser', status: isWanted ? 'fail' : 'warn', message: messageOf(error) }),
  );
}

function judgeDisplay(display: Display, all: Display[]): Finding[] {
  const { native } = display;
  const { width, height } = pixelsOf(display);
  const twin = all.find((other) => other !== display && other.x === display.x && other.y === display.y);
  // A projector on its side has its native size turned.
  const isScaled = native && native.width * native.height !== width * height;
  const warnings = [
    isScaled &&
      `Its own size is ${native.width}x${native.height}. Set that, or the projector will rescale the picture.`,
    twin && `It mirrors ${twin.id}. Extend the desktop instead.`,
  ];
  const subject = `display ${display.id}`;
  return [
    { subject, status: 'ok', message: describeDisplay(display) },
    ...warnings.flatMap((message): Finding[] => (message ? [{ subject, status: 'warn', message }] : [])),
  ];
}

/** The wanted displays, or all when none is named. */
export async function checkDisplays(wanted: string[]): Promise<Finding[]> {
  const trouble = (error: unknown): Finding[] => [
    { subject: 'displays', status: wanted.length > 0 ? 'fail' : 'warn', message: messageOf(error) },
  ];
  const wayland = 'This is a Wayland session, which may place and scale windows as it likes. Log in to an X11 one.';
  try {
    const all = await listDisplays();
    const findings = (wanted.length > 0 ? wanted : all.map(({ id }) => id)).flatMap((id) => {
      try {
        return judgeDisplay(chooseDisplay(all, id), all);
      } catch (error) {
        return trouble(error);
      }
    });
    if (process.env.WAYLAND_DISPLAY) findings.push({ subject: 'displays', status: 'warn', message: wayland });
    return findings;
  } catch (error) {
    return trouble(error);
  }
}

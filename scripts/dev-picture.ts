// Makes the picture of the dev page in docs/designing.md: npm run screenshots
import { join } from 'node:path';
import { launchHeadless } from '../client/node/pages/chromium.js';
import { serveStudio } from '../server/dev/serve-studio.js';
import { PACKAGE_ROOT } from '../server/package-paths.js';
import { sampleVenue } from '../shared/game/testing.js';

const PATIENCE_MS = 240_000;

const nameOrPath = join(PACKAGE_ROOT, 'docs/first-game');
const rooms = new Map([['living-room', () => sampleVenue('living-room')]]);
const { url, studio, close } = await serveStudio({ nameOrPath, rooms, seed: 1, port: 0, onStatus() {} });
const browser = await launchHeadless();
try {
  const waitFor = async (holds: () => boolean): Promise<void> => {
    while (!holds()) await new Promise((resolve) => setTimeout(resolve, 50));
  };
  studio.obey({ do: 'bots', isOn: true });
  await waitFor(() => (studio.feed.game.state as { score: number }).score >= 3);
  studio.obey({ do: 'bots', isOn: false });
  await waitFor(() => studio.feed.game.entities.size > 6);
  await new Promise((resolve) => setTimeout(resolve, 300));
  studio.obey({ do: 'pause', isOn: true });
  const page = await browser.newPage({ viewport: { width: 1440, height: 820 } });
  page.setDefaultTimeout(PATIENCE_MS);
  await page.goto(`${url}?detail=1`);
  await page.getByText('1 sign').waitFor();
  await page.screenshot({ path: join(PACKAGE_ROOT, 'docs/images/dev.jpg'), quality: 85 });
} finally {
  await browser.close();
  await close();
}

import { PATIENCE_SECONDS } from '../harness/until.js';

/** A page that waits as long as `until` does. */
export async function newPage(browser, options = {}) {
  const page = await browser.newPage(options);
  page.setDefaultTimeout(1000 * PATIENCE_SECONDS);
  return page;
}

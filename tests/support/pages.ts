import { PATIENCE_SECONDS } from '../harness/until.js';

/** A page that waits as long as `until` does. */
export async function newPage(browser, options = {}) {
  const page = await browser.newPage(options);
  page.setDefaultTimeout(1000 * PATIENCE_SECONDS);
  return page;
}

/** Finds things as a person names them. The page is asked for at each use, since a hook may open it later. */
export const findersOn = (pageOf) => ({
  button: (name) => pageOf().getByRole('button', { name, exact: true }),
  link: (name) => pageOf().getByRole('link', { name }),
  see: (text) => pageOf().getByText(text).first().waitFor(),
});

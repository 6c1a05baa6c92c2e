import which from 'which';
import { launch, serveFolder, visit } from '../test/browser.js';
import { ROOT } from './timing.js';

/** Chromium, with the repository served to it on loopback. Undefined if it is not installed. */
export async function openBrowser() {
  if (!which.sync('chromium', { nothrow: true })) {
    console.log('Chromium is not installed, so nothing is timed in a browser.');
    return undefined;
  }
  const browser = await launch();
  const server = await serveFolder(ROOT);
  return {
    /** The page at a path in the repository, or at a whole URL. */
    visit: async (address) => (await visit(browser, new URL(address, server.url).href)).page,
    async close() {
      await browser.close();
      server.close();
    },
  };
}

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { launchChromium } from '../test/support/chromium.js';
import { CLI } from './rig.js';

/** `vralphy web` in a repository, and a browser that has yet to open it. */
export async function dashboardOf({ root, env }) {
  const server = spawn(process.execPath, [CLI, 'web'], { cwd: root, env });
  const [[url], browser] = await Promise.all([once(server.stdout, 'data'), launchChromium()]);
  const page = await browser.newPage({ viewport: { width: 1360, height: 860 } });
  return {
    open: () => page.goto(String(url)),
    go: (fragment) => () => page.evaluate(`location.hash = '${fragment}'`),
    /** The time until `selector` shows. */
    timed: async (act, selector) => {
      const startedAt = performance.now();
      await act();
      await page.locator(selector).first().waitFor({ timeout: 120_000 });
      return performance.now() - startedAt;
    },
    close: () => {
      server.kill();
      return browser.close();
    },
  };
}

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { launchChromium } from '../test/support/chromium.js';
import { CLI } from './rig.js';

/** `vralphy web` in a repository, and a browser that has yet to open it. */
export async function dashboardOf({ root, env }) {
  const server = spawn(process.execPath, [CLI, 'web'], { cwd: root, env });
  const [[url], browser] = await Promise.all([once(server.stdout, 'data'), launchChromium()]);
  const page = await browser.newPage({ viewport: { width: 1360, height: 860 } });
  await page.addInitScript(() => {
    globalThis.stalls = [];
    const note = (list) => globalThis.stalls.push(...list.getEntries().map(({ duration }) => duration));
    new PerformanceObserver(note).observe({ type: 'longtask' });
  });
  return {
    page,
    open: () => page.goto(String(url)),
    go: (fragment) => () => page.evaluate(`location.hash = '${fragment}'`),
    /** The time until `selector` shows, and the longest that the page could not answer meanwhile. */
    timed: async (act, selector) => {
      const startedAt = performance.now();
      await act();
      await page.locator(selector).first().waitFor({ timeout: 120_000 });
      const took = performance.now() - startedAt;
      await sleep(200);
      return { took, stall: await page.evaluate('Math.max(0, ...stalls.splice(0))') };
    },
    close: () => {
      server.kill();
      return browser.close();
    },
  };
}

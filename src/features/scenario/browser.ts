import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import type { Browser, BrowserType, Page } from 'playwright-core';
import { messageOf } from '../../errors.ts';
import { clip, oneLine } from '../../formats/text.ts';
import { bundlePath } from '../../package-files.ts';
import type { Environment } from '../../system/command.ts';
import { INSTALL_A_BROWSER } from '../../system/find-browser.ts';
import { CannotRun } from './endings.ts';

/** How long an action or an assertion waits for the page. */
export const STEP_TIMEOUT_MS = 5000;
/** A development server may compile a page when it is first asked for. */
const NAVIGATION_TIMEOUT_MS = 30_000;
const LAUNCH_TIMEOUT_MS = 60_000;
/** Chromium makes a socket in its temporary folder, and crashes if the socket's path has over 103 characters. */
const MAX_TMPDIR_CHARS = 50;

// No switch turns off all of Chromium's own requests. So the browser gets a proxy whose name it refuses to look up,
// which fails them before they touch the network, and only the scenario's pages bypass that proxy.
const NO_SUCH_PROXY = 'no-network.invalid';
const NO_BACKGROUND_REQUESTS = [
  `--proxy-server=${NO_SUCH_PROXY}`,
  `--host-resolver-rules=MAP ${NO_SUCH_PROXY} ~NOTFOUND`,
  // Autofill asks its server about each form, over the page's own connection.
  `--autofill-server-url=https://${NO_SUCH_PROXY}/`,
];
const DIRECT = { server: NO_SUCH_PROXY, bypass: '*,localhost' };

/** Starts the browser with no window. Its settings and caches go into `scratch`, as the sandbox protects the home. */
export async function launchBrowser(program: string, env: Environment, scratch: string): Promise<Browser> {
  // Playwright reads its own files by their paths, so the build copies it beside the bundle.
  const playwright = createRequire(import.meta.url)(bundlePath('playwright-core/index.js'));
  const { chromium } = playwright as { chromium: BrowserType };
  const TMPDIR = tmpdir().length > MAX_TMPDIR_CHARS ? '/tmp' : tmpdir();
  try {
    return await chromium.launch({
      executablePath: program,
      args: ['--disable-gpu', ...NO_BACKGROUND_REQUESTS],
      env: { ...env, TMPDIR, XDG_CONFIG_HOME: scratch, XDG_CACHE_HOME: scratch },
      timeout: LAUNCH_TIMEOUT_MS,
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    });
  } catch (error) {
    const message = messageOf(error);
    const cause = /\[err\] (.+)/.exec(message)?.[1] ?? message.split('\n')[0] ?? '';
    throw new CannotRun(`${program} did not start (${clip(oneLine(cause), 200)}). ${INSTALL_A_BROWSER}`);
  }
}

/** A blank page with cookies and storage of its own. Its errors and failed requests are added to `problems`. */
export async function openPage(browser: Browser, url: string, problems: Set<string>): Promise<Page> {
  const context = await browser.newContext({ baseURL: url, proxy: DIRECT, locale: 'en-US', ignoreHTTPSErrors: true });
  context.setDefaultTimeout(STEP_TIMEOUT_MS);
  context.setDefaultNavigationTimeout(NAVIGATION_TIMEOUT_MS);
  context.on('weberror', (thrown) => problems.add(`Page error: ${thrown.error().message}`));
  context.on('console', (message) => {
    // The browser also logs each failed request, but without its address.
    const isNews = message.type() === 'error' && !message.text().startsWith('Failed to load resource');
    if (isNews) problems.add(`Console error: ${message.text()}`);
  });
  context.on('requestfailed', (request) => {
    const reason = request.failure()?.errorText;
    // Leaving a page aborts its requests.
    if (reason !== 'net::ERR_ABORTED') problems.add(`Failed request: ${request.method()} ${request.url()} (${reason})`);
  });
  context.on('response', (response) => {
    if (response.status() >= 400)
      problems.add(`Failed request: ${response.request().method()} ${response.url()} (${response.status()})`);
  });
  return context.newPage();
}

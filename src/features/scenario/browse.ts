import assert from 'node:assert/strict';
import { existsSync, mkdirSync, mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, extname, join, resolve } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import type { Browser, Page } from 'playwright-core';
import { EXIT, messageOf, UserError } from '../../errors.ts';
import { clip } from '../../formats/text.ts';
import { atMost, durationText } from '../../formats/wording.ts';
import { findBrowser, INSTALL_A_BROWSER, whyNoBrowser } from '../../system/find-browser.ts';
import { createAssertions } from './assertions.ts';
import { launchBrowser, openPage } from './browser.ts';
import { CANNOT_RUN } from './endings.ts';
import { type ProductFlags, type RunningProduct, type ScenarioSession, withProduct } from './with-product.ts';

const MAX_LINE_CHARS = 600;
const MOST_PROBLEMS = 10;

/** Runs a script's default export on the product's page in a real browser, and returns the exit code. */
export async function browse(session: ScenarioSession, flags: ProductFlags, script: string): Promise<number> {
  const { cwd, env, view } = session;
  if (!existsSync(resolve(cwd, script)))
    throw new UserError(`${script} does not exist.`, 'Name a module with: export default async ({ page }) => { ... }');
  const program = findBrowser(env);
  if (program === null) {
    view.say('note', `${whyNoBrowser(env)} ${INSTALL_A_BROWSER}`);
    return CANNOT_RUN;
  }
  return withProduct(session, flags, async (running) => {
    const browser = await launchBrowser(program, env, running.scratch);
    try {
      return await runScript(session, running, browser, realpathSync(resolve(cwd, script)));
    } finally {
      await browser.close();
    }
  });
}

async function runScript(session: ScenarioSession, running: RunningProduct, browser: Browser, script: string) {
  const { cwd, view, signal } = session;
  const { product, url, env, timeoutMs } = running;
  const output = resolve(cwd, env.VRALPHY_EXAM_OUTPUT || mkdtempSync(join(tmpdir(), 'vralphy-screenshots-')));
  const problems = new Set<string>();
  const pictures: string[] = [];
  const { expect, eventually, settled } = createAssertions();
  const page = await openPage(browser, url, problems);
  let hasEnded = false;

  async function screenshot(name: string, of: Page = page): Promise<void> {
    const path = unusedPicturePath(output, name);
    await of.screenshot({ path, fullPage: true });
    pictures.push(path);
  }
  async function newPage(): Promise<Page> {
    const other = await openPage(browser, url, problems);
    await other.goto(url);
    return other;
  }
  async function restart(): Promise<void> {
    await product.stop();
    // A script that has run out of time goes on running, and must not leave a product behind.
    if (hasEnded) return;
    await product.start();
    await page.reload();
  }

  // The script runs in this process, and may start programs that need these variables.
  Object.assign(process.env, env, { VRALPHY_EXAM_OUTPUT: output });
  const failure = await failureOf(timeoutMs, signal, async () => {
    const { default: scenario } = (await import(pathToFileURL(script).href)) as { default?: unknown };
    if (typeof scenario !== 'function')
      throw new Error(`${basename(script)} must have: export default async ({ page }) => { ... }`);
    await page.goto(url);
    const data = env.VRALPHY_EXAM_DATA;
    await scenario({ page, url, data, expect, eventually, assert, screenshot, restart, newPage });
    await settled();
  });
  hasEnded = true;
  if (signal.aborted) return EXIT.failed;

  // The page may have crashed, or the script may have closed it.
  await screenshot(basename(script, extname(script))).catch(() => {});
  if (failure) {
    const lines = [causeOf(failure.error, script), ...atMost(MOST_PROBLEMS, [...problems])];
    view.say('note', lines.map((line) => clip(line.replace(/\s*\n\s*/g, ' ').trim(), MAX_LINE_CHARS)).join('\n'));
  }
  for (const path of pictures) view.say('note', `Screenshot: ${path}`);
  return failure ? EXIT.failed : EXIT.ok;
}

/** What went wrong in the script, be it in a promise that it did not await or in a callback. `null` if nothing did. */
function failureOf(timeoutMs: number, signal: AbortSignal, run: () => Promise<void>) {
  return new Promise<{ error: unknown } | null>((settle) => {
    const fail = (error: unknown) => settle({ error });
    // These stay for good: what the script left running fails again when the browser closes.
    process.on('unhandledRejection', fail).on('uncaughtException', fail);
    signal.addEventListener('abort', fail);
    if (signal.aborted) return fail(signal.reason);
    if (Number.isFinite(timeoutMs))
      setTimeout(fail, timeoutMs, `The script did not end within ${durationText(timeoutMs)}.`).unref();
    // Node reports an unhandled rejection only at the end of the current turn.
    run()
      .then(() => nextTurn())
      .then(() => settle(null), fail);
  });
}

/** The error's message, after the line of the script that caused it. */
function causeOf(error: unknown, script: string): string {
  const stack = (error instanceof Error && error.stack) || '';
  const afterPath = stack.split(pathToFileURL(script).href)[1] ?? stack.split(script)[1] ?? '';
  const line = /^:\d+/.exec(afterPath)?.[0] ?? '';
  return `${basename(script)}${line}: ${stripVTControlCharacters(messageOf(error)).replace('Call log:', '')}`;
}

function unusedPicturePath(folder: string, name: string): string {
  mkdirSync(folder, { recursive: true });
  const stem = name.replace(/\.png$/i, '').replace(/[^\p{L}\p{N}_-]+/gu, '-');
  for (let count = 1; ; count++) {
    const path = join(folder, `${stem}${count > 1 ? `-${count}` : ''}.png`);
    if (!existsSync(path)) return path;
  }
}

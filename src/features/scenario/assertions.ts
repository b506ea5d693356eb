// Assertions that wait for the page. They have the names and meanings of Playwright Test's, which playwright-core lacks.

import { setTimeout as sleep } from 'node:timers/promises';
import { inspect } from 'node:util';
import type { Locator, Page } from 'playwright-core';
import { oneLine } from '../../formats/text.ts';
import { STEP_TIMEOUT_MS } from './browser.ts';

const RETRY_MS = 50;

type Text = string | RegExp;
type Options = { timeout?: number };
type Verdict = { found: unknown; holds: boolean };
type Matcher<Subject> = (subject: Subject, ...expected: never[]) => Promise<Verdict>;

const matches = (found: string | null, wanted: Text) =>
  found !== null && (wanted instanceof RegExp ? found.search(wanted) >= 0 : found === wanted);
const equalsText = (found: string, wanted: Text) => matches(found, wanted instanceof RegExp ? wanted : oneLine(wanted));
const containsText = (found: string, wanted: Text) =>
  wanted instanceof RegExp ? matches(found, wanted) : found.includes(oneLine(wanted));
const compared = (found: string | null, wanted: Text): Verdict => ({ found, holds: matches(found, wanted) });
const state = (holds: boolean, yes: string, no: string): Verdict => ({ found: holds ? yes : no, holds });

/** Playwright would wait for a missing element, and then report only a time-out. */
async function present(locator: Locator): Promise<Locator> {
  if ((await locator.count()) === 0) throw new Error('no such element');
  return locator;
}

const textOf = async (locator: Locator) => oneLine((await (await present(locator)).textContent()) ?? '');
const textsOf = async (locator: Locator) => (await locator.allTextContents()).map(oneLine);

const OF_LOCATOR = {
  toBeVisible: async (it) => state(await it.isVisible(), 'visible', 'hidden or missing'),
  toBeHidden: async (it) => state(await it.isHidden(), 'hidden or missing', 'visible'),
  toBeChecked: async (it) => state(await (await present(it)).isChecked(), 'checked', 'unchecked'),
  toBeEnabled: async (it) => state(await (await present(it)).isEnabled(), 'enabled', 'disabled'),
  toBeDisabled: async (it) => state(await (await present(it)).isDisabled(), 'disabled', 'enabled'),
  async toBeFocused(it) {
    const focused = (await present(it)).and(it.page().locator(':focus'));
    return state((await focused.count()) > 0, 'focused', 'not focused');
  },
  async toHaveCount(it, wanted: number) {
    const found = await it.count();
    return { found, holds: found === wanted };
  },
  async toHaveText(it, wanted: Text | Text[]) {
    const found = Array.isArray(wanted) ? await textsOf(it) : [await textOf(it)];
    const all = [wanted].flat();
    const holds = found.length === all.length && all.every((text, at) => equalsText(found[at] ?? '', text));
    return { found: Array.isArray(wanted) ? found : found[0], holds };
  },
  /** With a list, each text must be in a later element than the one before it. */
  async toContainText(it, wanted: Text | Text[]) {
    const found = Array.isArray(wanted) ? await textsOf(it) : [await textOf(it)];
    const left = [wanted].flat();
    for (const text of found) if (left[0] !== undefined && containsText(text, left[0])) left.shift();
    return { found: Array.isArray(wanted) ? found : found[0], holds: left.length === 0 };
  },
  toHaveValue: async (it, wanted: Text) => compared(await (await present(it)).inputValue(), wanted),
  toHaveAttribute: async (it, name: string, wanted: Text = /^/) =>
    compared(await (await present(it)).getAttribute(name), wanted),
  async toHaveCSS(it, name: string, wanted: Text) {
    const found: string = await (await present(it)).evaluate(
      // oxlint-disable-next-line typescript/no-unsafe-member-access -- this runs in the page, whose types Node lacks
      (node, property) => node.ownerDocument.defaultView.getComputedStyle(node).getPropertyValue(property),
      name,
    );
    return compared(found, wanted);
  },
} satisfies Record<string, Matcher<Locator>>;

const OF_PAGE = {
  toHaveTitle: async (page, wanted: Text) => compared(await page.title(), wanted),
  toHaveURL: async (page, wanted: Text) =>
    compared(page.url(), wanted instanceof RegExp ? wanted : new URL(wanted, page.url()).href),
} satisfies Record<string, Matcher<Page>>;

/** Calls `attempt` until it does not throw, and throws its last error when the time is up. */
async function retry<Value>(attempt: () => Value | Promise<Value>, options: Options = {}): Promise<Value> {
  for (const began = performance.now(); ; await sleep(RETRY_MS)) {
    const isLast = performance.now() - began >= (options.timeout ?? STEP_TIMEOUT_MS);
    try {
      return await attempt();
    } catch (error) {
      if (isLast) throw error;
    }
  }
}

const isOptions = (value: unknown): value is Options => value?.constructor === Object;
const shown = (value: unknown) => inspect(value, { breakLength: Infinity, compact: true, maxStringLength: 200 });

async function check(subject: Locator | Page, name: string, matcher: Matcher<never>, not: boolean, args: unknown[]) {
  const expected = args.filter((value) => !isOptions(value));
  const options = args.find(isOptions);
  const subjectName = 'goto' in subject ? 'page' : subject.toString();
  const call = `expect(${subjectName})${not ? '.not' : ''}.${name}(${expected.map(shown).join(', ')})`;
  // Made before any waiting, so that its stack has the line of the script.
  const failure = new Error(call);
  // An option such as `checked: false` changes the meaning, so it must not be ignored.
  const unknown = Object.keys(options ?? {}).find((key) => key !== 'timeout');
  if (unknown) throw new Error(`${name} has no option "${unknown}". Its only option is "timeout".`);
  await retry(async () => {
    const { found, holds } = await matcher(subject as never, ...(expected as never[]));
    if (holds === not) throw new Error(`found ${shown(found)}`);
  }, options).catch((error: Error) => {
    throw Object.assign(failure, { message: `${call} failed: ${error.message}` });
  });
}

/** The assertions for one script. `settled` waits for those that it did not await, so that none can fail unseen. */
export function createAssertions() {
  const pending = new Set<Promise<unknown>>();

  function tracked<Value>(assertion: Promise<Value>): Promise<Value> {
    // If the script does not handle the returned promise, its failure is an unhandled rejection, which `browse` reports.
    const ended: Promise<unknown> = assertion.catch(() => {}).then(() => pending.delete(ended));
    pending.add(ended);
    return assertion.then((value) => value);
  }

  function expect(subject: Locator | Page) {
    if (typeof subject?.locator !== 'function')
      throw new Error(`expect takes a locator or a page, not ${shown(subject)}. Use assert for other values.`);
    const matchers: Record<string, Matcher<never>> = 'goto' in subject ? OF_PAGE : OF_LOCATOR;
    const bound = (not: boolean) =>
      Object.fromEntries(
        Object.entries(matchers).map(([name, matcher]) => [
          name,
          (...args: unknown[]) => tracked(check(subject, name, matcher, not, args)),
        ]),
      );
    return { ...bound(false), not: bound(true) };
  }

  const eventually = (attempt: () => unknown, options?: Options) => tracked(retry(attempt, options));
  return { expect, eventually, settled: () => Promise.all(pending) };
}

import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { systemClock } from '../../src/system/clock.ts';
import { awakeTimer } from '../../src/system/time-limits.ts';

const HOUR = 3_600_000;

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

test('time asleep does not count against a limit', () => {
  let expired = false;
  awakeTimer(() => (expired = true)).set(HOUR);
  vi.setSystemTime(Date.now() + 8 * HOUR);
  // On waking, the pending timer is overdue and fires at once.
  vi.advanceTimersToNextTimer();
  vi.advanceTimersByTime(HOUR - 2000);
  expect(expired).toBe(false);
  vi.advanceTimersByTime(1000);
  expect(expired).toBe(true);
});

test('time asleep counts toward the end of a wait', async () => {
  let woke = false;
  void systemClock.sleepUntil(systemClock.now() + 5 * HOUR, new AbortController().signal).then(() => (woke = true));
  await vi.advanceTimersByTimeAsync(5000);
  expect(woke).toBe(false);
  vi.setSystemTime(Date.now() + 8 * HOUR);
  await vi.advanceTimersByTimeAsync(1000);
  expect(woke).toBe(true);
});

test('an abort ends a wait, and leaves no timer', async () => {
  const controller = new AbortController();
  const waiting = systemClock.sleepUntil(Date.now() + HOUR, controller.signal);
  controller.abort();
  await waiting;
  await systemClock.sleepUntil(Date.now() + HOUR, controller.signal);
  expect(vi.getTimerCount()).toBe(0);
});

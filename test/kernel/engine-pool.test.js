import { expect, test } from 'vitest';
import { EnginePool } from '../../src/kernel/engine-pool.ts';
import { Meter } from '../../src/kernel/meter.ts';
import { fakeClock } from '../support/fake-clock.js';

const HOUR = 3_600_000;
const NO_LIMITS = { attempts: null, usd: null, tokens: null, until: null };
const { signal } = new AbortController();

/** Each agent fails as its list says, and then answers. A failure may be a function of the time. */
function rosterWith(failuresByAgent, { limits, usage = { costUsd: 1, tokens: 10 }, random } = {}) {
  const clock = fakeClock(random);
  const start = clock.now();
  const calls = [];
  const events = [];
  const agents = Object.entries(failuresByAgent).map(([label, failures]) => ({
    label,
    async run(_, share) {
      calls.push({ label, at: clock.now() - start, share });
      const next = failures.shift();
      const failure = next && {
        message: 'it failed',
        ...(next.inMs ? { ...next, retryAt: clock.now() + next.inMs } : next),
      };
      return { failure: failure ?? null, text: '', usage, denied: [] };
    },
  }));
  const meter = new Meter({ ...NO_LIMITS, ...limits?.(start) }, clock);
  const pool = new EnginePool(agents, meter, { clock, journal: { record: (event) => events.push(event) } });
  return { ask: (request = {}) => pool.ask(request, signal), pool, calls, events, clock, meter };
}

test('a usage limit is waited out until just past its reset', async () => {
  const { ask, calls } = rosterWith({ a: [{ kind: 'usage-limit', inMs: 5 * HOUR }] });
  expect((await ask()).kind).toBe('answer');
  expect(calls.map(({ at }) => at)).toEqual([0, 5 * HOUR + 5000]);
});

test('a fallback takes over during a limit, and hands back after the reset', async () => {
  const { ask, calls, clock } = rosterWith({ a: [{ kind: 'usage-limit', inMs: HOUR }], b: [] });
  await ask();
  await ask();
  await clock.sleepUntil(clock.now() + 2 * HOUR);
  await ask();
  expect(calls.map(({ label }) => label)).toEqual(['a', 'b', 'b', 'a']);
});

test('when all are at their limit, the earliest reset is waited for', async () => {
  const { ask, calls } = rosterWith({
    a: [{ kind: 'usage-limit', inMs: 3 * HOUR }],
    b: [{ kind: 'usage-limit', inMs: HOUR }],
  });
  await ask();
  expect(calls.at(-1)).toMatchObject({ label: 'b', at: HOUR + 5000 });
});

test('a reset that lies in the past is believed only once', async () => {
  const { ask, calls } = rosterWith({ a: Array(2).fill({ kind: 'usage-limit', inMs: -1000 }) });
  await ask();
  expect(calls.map(({ at }) => at)).toEqual([0, 5000, 605_000]);
});

test.each([
  [0, [0, 1500, 4500, 10_500]],
  [1, [0, 2500, 7500, 17_500]],
])('overload backs off, with jitter (%d)', async (draw, times) => {
  const { ask, calls } = rosterWith({ a: Array(3).fill({ kind: 'overload' }) }, { random: () => draw });
  await ask();
  expect(calls.map(({ at }) => at)).toEqual(times);
});

test.each([
  ['overload', 20],
  ['no-start', 3],
  ['login', 1],
  ['credit', 1],
  ['unknown-model', 1],
])('%s that does not pass ends the run after %d calls', async (kind, count) => {
  const { ask, calls } = rosterWith({ a: Array(99).fill({ kind }), b: [] });
  expect((await ask()).reason).toBe('engine-failed');
  expect(calls).toHaveLength(count);
});

test.each([
  ['from the start', [], { taskId: 'T1' }, 'engine-failed'],
  ['after a call that finished', [null], { taskId: 'T1' }, undefined],
  ['after a failure in a known form', [{ kind: 'crash' }], { taskId: 'T1' }, undefined],
  ['with no task at stake', [], {}, undefined],
])('the fourth failure in no known form, %s', async (_, before, request, reason) => {
  const { ask } = rosterWith({ a: [...before, ...Array(4).fill({ kind: 'crash', isOpaque: true })] });
  for (let call = 0; call < before.length + 3; call++) expect((await ask(request)).kind).toBe('answer');
  expect((await ask(request)).reason).toBe(reason);
});

test('a reset after the deadline is not waited for', async () => {
  const { ask, events } = rosterWith(
    { a: [{ kind: 'usage-limit', inMs: 2 * HOUR }] },
    { limits: (now) => ({ until: now + HOUR }) },
  );
  expect((await ask()).reason).toBe('deadline');
  expect(events).toEqual([]);
});

test('each call is told what is left, and none is made once it is spent', async () => {
  const { ask, calls } = rosterWith({ a: [] }, { limits: () => ({ usd: 1.5 }) });
  expect([await ask(), await ask(), await ask()].map(({ kind }) => kind)).toEqual(['answer', 'answer', 'stop']);
  expect(calls.map(({ share }) => share.usd)).toEqual([1.5, 0.5]);
});

test('a budget is never run on blind', async () => {
  const { ask } = rosterWith({ a: [] }, { limits: () => ({ usd: 5 }), usage: { costUsd: null, tokens: 10 } });
  expect((await ask()).message).toContain('cannot be enforced');
});

test("one worker's limit pauses the others, whatever their own calls returned", async () => {
  const { ask, calls, events } = rosterWith({ a: [{ kind: 'usage-limit', inMs: HOUR }] });
  await Promise.all([ask(), ask().then(() => ask())]);
  expect(calls.map(({ at }) => at)).toEqual([0, 0, HOUR + 5000, HOUR + 5000]);
  expect(events.filter(({ type }) => type === 'waiting')).toHaveLength(1);
});

test('no engine is called once the run is interrupted', async () => {
  const { pool, calls } = rosterWith({ a: [] });
  expect([(await pool.call({}, AbortSignal.abort())).reason, calls]).toEqual(['interrupted', []]);
});

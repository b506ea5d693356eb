import { expect, it } from 'vitest';
import { readOptions } from '../../../src/features/prompt/options.ts';
import { LoopProgress } from '../../../src/features/prompt/stop-rules.ts';

const RESULTS = {
  p: { kind: 'passed', done: null },
  r: { kind: 'red', reason: 'red' },
  f: { kind: 'failed', reason: 'crash', hasStarted: true },
};

/** Gives the results in turn, the last one for good, until the loop ends or has had twelve. */
function play(kind, flags, results, { config = null, tookMs = 60_000 } = {}) {
  const progress = new LoopProgress(readOptions({ cwd: '/', flags }, { kind, file: null }, config).rules);
  const waits = [];
  while (!progress.ending && waits.length < 12)
    waits.push((progress.record(RESULTS[results[waits.length] ?? results.at(-1)], tookMs)?.ms ?? 0) / 1000);
  return { calls: waits.length, reason: progress.ending?.reason, waits };
}

it.each([
  ['ralph', {}, 'p', 12, undefined],
  ['ralph', {}, 'f', 10, 'engine-failed'],
  ['ralph', { maxIterations: '3' }, 'ffp', 3, 'count'],
  ['ralph', { maxIterations: '3' }, 'r', 3, 'needs-person'],
  ['ralph', { stopOnError: true }, 'prf', 3, 'engine-failed'],
  ['file', {}, 'p', 10, 'count'],
  ['file', {}, 'fpff', 4, 'engine-failed'],
  ['file', { onError: 'continue', maxIterations: '2' }, 'fp', 2, 'count'],
  ['file', { untilGreen: true }, 'rrp', 3, 'finished'],
  ['given', {}, 'ffp', 3, 'count'],
  ['given', {}, 'r', 3, 'needs-person'],
  ['given', { runs: '2', maxAttempts: '2' }, 'fpff', 4, 'engine-failed'],
  ['given', { runs: '2', maxIterations: '2' }, 'rp', 2, 'needs-person'],
])('a %s with %j and %s makes %i calls', (kind, flags, results, calls, reason) => {
  expect(play(kind, flags, results)).toMatchObject({ calls, reason });
});

it("takes ralphlike's retries from its config", () => {
  expect(play('file', {}, 'f', { config: { errorHandling: { maxRetries: 3 } } }).calls).toBe(4);
});

it('doubles the wait after a failure up to the cap, and starts again after a success', () => {
  expect(play('given', {}, 'f').waits.slice(0, 7)).toEqual([120, 240, 480, 960, 1920, 3600, 3600]);
  const flags = { runs: '2', retryBase: '5', retryCap: '12', countdown: '1' };
  expect(play('given', flags, 'fffpfp').waits).toEqual([5, 10, 12, 1, 5, 0]);
});

it('slows an endless loop whose agent returns at once, unless the pace is set', () => {
  expect(play('ralph', {}, 'p', { tookMs: 5 }).waits).toEqual([0, 0, 0, 1, 2, 4, 8, 16, 32, 60, 60, 60]);
  expect(Math.max(...play('ralph', { delay: '0' }, 'p', { tookMs: 5 }).waits)).toBe(0);
});

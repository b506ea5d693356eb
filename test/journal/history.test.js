import { expect, test } from 'vitest';
import { risksOf } from '../../src/features/report/risks.ts';
import { spendingByPurpose, taskHistories } from '../../src/features/report/task-history.ts';
import { historyOf } from '../../src/journal/history.ts';
import { runStatus } from '../../src/journal/status.ts';

const task = (id) => ({ id, title: id });
const started = (id, more) => ({ type: 'attempt-started', task: task(id), attempt: 1, of: 3, ...more });
const landed = (id) => ({ type: 'landed', task: task(id), commit: id, added: 1, removed: 0, checked: true });
const call = (seconds, costUsd, role = 'build') => [
  { type: 'agent-started', role, agent: 'claude', log: `${role}.log` },
  { type: 'agent-finished', role, agent: 'claude', usage: { costUsd, tokens: null }, seconds },
];
const check = (seconds, status, tests = null) => [
  { type: 'check-started', name: 'test', log: 'check.log' },
  { type: 'check-finished', name: 'test', status, tests, seconds },
];

/** `seconds` is how long after the one before it an event comes. */
function historyFrom(...events) {
  let at = 0;
  const history = historyOf(
    events.flat().map((event, seq) => ({ ...event, seq, at: (at += (event.seconds ?? 0) * 1000) })),
  );
  return { state: history.state, tasks: taskHistories(history), spent: spendingByPurpose(history) };
}

test('time and money are split into work, gates, waiting and discarded attempts', () => {
  const { spent, tasks } = historyFrom(
    check(0, 'passed', 10),
    { type: 'baseline', failing: [], tests: 10 },
    [started('T1'), ...call(100, 1), ...check(5, 'failed')],
    { type: 'rejected', task: task('T1'), reason: 'red', fault: 'check' },
    { type: 'waiting', until: 0, why: 'limit' },
    [started('T1', { attempt: 2, seconds: 900 }), ...call(60, 2), ...check(7, 'passed', 14), ...call(8, 4, 'review')],
    landed('T1'),
  );
  const shares = Object.entries(spent).map(([name, share]) => [name, [share.ms / 1000, share.spent.usd]]);
  expect(Object.fromEntries(shares)).toEqual({
    work: [60, 2],
    verifying: [20, 4],
    waiting: [900, 0],
    discarded: [100, 1],
  });
  expect(tasks).toMatchObject([
    { ms: 180_000, spent: { usd: 7 }, last: { testsAdded: 4 }, rejections: [{ check: 'test', log: 'check.log' }] },
  ]);
});

test("workers' events are kept apart, and tasks come in the order of landing", () => {
  const at = (worker, ...events) => events.flat().map((event) => ({ ...event, worker }));
  const { tasks } = historyFrom(
    at(1, started('T1', { mending: 'conflict' })),
    at(2, started('T2'), call(1, 2)),
    at(1, call(1, 1), check(1, 'flaky')),
    at(2, landed('T2')),
    at(1, landed('T1')),
  );
  expect(tasks.map((one) => [one.id, one.spent.usd, risksOf(one, 'general', [], new Map()).risks.join()])).toEqual([
    ['T2', 2, ''],
    ['T1', 1, expect.stringMatching(/conflicts.*flaky/)],
  ]);
});

test("a task's added tests are its own, whatever other workers landed or checked meanwhile", () => {
  const at = (worker, ...events) => events.flat().map((event) => ({ ...event, worker }));
  const { tasks } = historyFrom(
    check(1, 'passed', 1),
    { type: 'baseline', failing: [], tests: 1 },
    at(1, started('T1')),
    at(2, started('T2'), check(1, 'passed', 4), landed('T2')),
    at(3, started('T3'), check(1, 'passed', 40)),
    at(1, check(1, 'passed', 5), landed('T1')),
  );
  expect(tasks.filter((one) => one.landed).map(({ id, last }) => [id, last.testsAdded])).toEqual([
    ['T2', 3],
    ['T1', 1],
  ]);
});

test('the verdict shows an unknown cost as unknown, and red checks as red', () => {
  const { state } = historyFrom({ type: 'baseline', failing: ['lint'], tests: null }, started('T1'), call(1, null));
  expect(runStatus({ ...state, header: { workflow: 'build' } }, { isLive: true }).tally).toMatch(
    /cost unknown · checks red \(lint\)$/,
  );
});

test('what a commit touched decides its risks', () => {
  const [tried] = historyFrom(started('T1'), landed('T1')).tasks;
  const texts = new Map(Object.entries({ old: 'flask\n', new: 'flask\r\nrequests==2\r\n' }));
  const risks = (path, more) =>
    risksOf(tried, 'own-check', [{ path, status: 'modified', added: 1, removed: 0, ...more }], texts).risks.join();
  expect(risks('test/a.test.js')).toBe('');
  expect(risks('test/a.test.js', { removed: 1 })).toContain('rewrites existing tests');
  expect(risks('package-lock.json', { added: 9000 })).toBe('');
  expect(risks('src/a.js', { added: 9000 })).toContain('large');
  expect(risks('requirements.txt', { before: 'old', after: 'new' })).toContain('(requests==2)');
  expect(risks('package.json', { before: 'old', after: 'new' })).toBe('');
});

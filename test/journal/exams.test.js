import picocolors from 'picocolors';
import { expect, test } from 'vitest';
import { spendingByPurpose, taskHistories } from '../../src/features/report/task-history.ts';
import { headlineOf } from '../../src/journal/headlines.ts';
import { historyOf } from '../../src/journal/history.ts';
import { runStatus } from '../../src/journal/status.ts';
import { notificationFor } from '../../src/run/notify/notifications.ts';
import { footerLines } from '../../src/surfaces/terminal/footer.ts';
import { headerLines } from '../../src/surfaces/terminal/header-and-summary.ts';

const SPEC = 'specs/a.md';
const TASK = { id: 'T2', title: 'Two' };
const HEADER = {
  workflow: 'build',
  agents: ['claude'],
  branch: 'main',
  tasks: { open: 0, done: 0, blocked: 0 },
  specs: 1,
  limits: { attempts: null, usd: null, tokens: null, until: null },
  checks: [],
  acceptedFailures: [],
  sandbox: null,
};
const usage = (costUsd) => ({ costUsd, tokens: 1 });
const call = (role, worker) => ({ type: 'agent-started', role, agent: 'claude', log: `${role}.log`, worker });
const answer = (role, cost, worker) => ({
  type: 'agent-finished',
  role,
  agent: 'claude',
  usage: usage(cost),
  failure: null,
  worker,
});
const ran = (lists) => ({
  type: 'scenarios-run',
  spec: SPEC,
  proven: [],
  unproven: [],
  failing: [],
  look: [],
  durationMs: 2000,
  ...lists,
});

function history(header, ...events) {
  const all = [{ type: 'run-started', header: { ...HEADER, ...header } }, ...events];
  return historyOf(all.map((event, seq) => ({ ...event, v: 1, seq, at: seq * 1000 })));
}

test.each([2, undefined])(
  'an exam beside a task, with the worker %s, is shown and paid for apart from it',
  (worker) => {
    const during = [
      { type: 'attempt-started', task: TASK, attempt: 1, of: 3, worker: 1 },
      call('build', 1),
      { type: 'exam-started', spec: SPEC, criteria: ['AC1'], worker },
      call('exam', worker),
      { type: 'activity', text: 'opening the page', worker },
      { type: 'usage', soFar: usage(0.5), worker },
    ];
    const { state } = history({ workers: 2 }, ...during);
    const footer = footerLines(state, 7000, 200).join('\n');
    expect(footer).toMatch(
      /^1 {2}T2 Two .* claude at work\n[^]*examining specs\/a.md · 4s · opening the page\n.*\$0\.50$/,
    );
    expect(runStatus(state, { isLive: true }).message).toBe('1 agent at work. Examining specs/a.md.');

    const finished = { type: 'exam-finished', spec: SPEC, commit: 'abcdef012', worker };
    const after = history({ workers: 2 }, ...during, answer('exam', 2, worker), finished, answer('build', 1, 1));
    expect(footerLines(after.state, 9000, 200).join()).not.toContain('examining');
    expect(taskHistories(after)).toMatchObject([{ spent: { usd: 1 }, logs: ['build.log'] }]);
    expect([after.state.work[1].spent.usd, after.state.spent.usd]).toEqual([1, 3]);
    expect(spendingByPurpose(after)).toMatchObject({ work: { spent: { usd: 1 } }, verifying: { spent: { usd: 2 } } });
  },
);

test('an exam that recorded no end does not take the next task for its own', () => {
  const cutShort = [{ type: 'exam-started', spec: SPEC, criteria: [null] }, call('exam')];
  const next = [
    { type: 'attempt-started', task: TASK, attempt: 1, of: 3 },
    call('build'),
    { type: 'activity', text: 'typing' },
  ];
  expect(history({}, ...cutShort, ...next).state).toMatchObject({ exams: [], work: { 1: { activity: 'typing' } } });
});

test.each([
  [{ type: 'exam-started', spec: SPEC, criteria: ['AC1', 'AC2'] }, 'quiet', 'examining specs/a.md: AC1, AC2'],
  [{ type: 'exam-started', spec: SPEC, criteria: [null] }, 'quiet', 'examining specs/a.md'],
  [{ type: 'exam-finished', spec: SPEC, commit: null }, 'warn', 'specs/a.md has no new exam'],
  [ran({ proven: ['AC1'] }), 'good', 'specs/a.md: AC1 proven  2s'],
  [ran({ proven: ['AC1'], failing: ['AC2'] }), 'bad', 'specs/a.md: AC2 failing; AC1 proven  2s'],
  [ran({ proven: ['AC1'], look: ['AC2'] }), 'warn', 'specs/a.md: AC1 proven; AC2 to look at  2s'],
  [
    { type: 'disputed', taskId: 'T2', verdict: 'withdrawn', reason: 'No' },
    'warn',
    'its check is wrong, and is withdrawn: No',
  ],
])('the line of %j', (entry, tone, text) => {
  expect(headlineOf(entry, history({}).state)).toMatchObject({ tone, text });
});

test('a run of verify is told by its criteria, as they last ran', () => {
  const events = [ran({ failing: ['AC1', 'AC2'] }), ran({ proven: ['AC1'], failing: ['AC2'], look: ['AC3'] })];
  const cutOff = runStatus(history({ workflow: 'verify' }, ...events).state, { isLive: false });
  expect(cutOff).toMatchObject({
    tally: '1 criterion failing, 1 proven, 1 to look at · 0 engine calls · 2s',
    nextCommand: 'vralphy verify',
  });

  const ended = { type: 'run-ended', stop: { kind: 'stop', reason: 'needs-person', message: 'AC2 fails.' } };
  expect(notificationFor(ended, history({ workflow: 'verify' }, ...events, ended).state)).toMatchObject({
    headline: 'verify ended',
    details: {
      exitCode: 3,
      nextCommand: 'vralphy verify --no-ai',
      criteria: { failing: 1, proven: 1, unproven: 0, look: 1 },
    },
  });
});

test('the header says when the exam is off, and speaks of no tasks for verify', () => {
  const style = { colours: picocolors.createColors(false), columns: Infinity };
  const text = (header) => headerLines({ ...HEADER, ...header }, 0, style).join('\n');
  expect(text({ exam: false })).toContain('the exam is off');
  expect(text({ exam: true })).not.toContain('exam');
  expect(text({ workflow: 'verify', agents: [] })).toBe('vralphy verify · 1 spec · no engine · main\n');
});

import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CHROMIUM } from '../test/support/chromium.js';
import { dashboardOf } from './page.js';
import { independentTasks, median, ms, planOf, repository, row, titleOf, write } from './rig.js';

const [TASKS, LANDED, WORKERS, ACTIVITIES] = [1000, 900, 4, 30];
const TRANSCRIPT_BYTES = 50e6;
const SAMPLES = 40;
const TARGET_MS = 200;

/** This process stands in for a parallel build that is near the end of a long plan. */
function lateInALongRun() {
  const repo = repository({ tasks: independentTasks(1) });
  const events = repo.vralphy('build --json').stdout.trim().split('\n').map(JSON.parse);
  const { folder } = JSON.parse(repo.vralphy('status --json').stdout).run;
  const tasks = independentTasks(TASKS).map(({ id }) => ({ id, after: id > 10 ? [id - 10] : [] }));
  const plan = planOf(tasks).replace(/\[ \](?= T(\d+))/g, (box, id) => (id <= LANDED ? '[x]' : box));
  write(repo.root, { 'IMPLEMENTATION_PLAN.md': plan });

  const like = (wanted) => events.find(({ type }) => type === wanted);
  const header = { ...like('run-started').header, workers: WORKERS, process: { pid: process.pid, started: 'unknown' } };
  const log = join(folder, 'long.log');
  const attempts = tasks.slice(0, LANDED + WORKERS).flatMap(({ id }) => {
    const task = { id: `T${id}`, title: titleOf({ id }) };
    const at = (share) => Date.now() - (LANDED + 2 * WORKERS - id - share * WORKERS) * 30_000;
    const activity = Array.from({ length: ACTIVITIES }, (_, n) => ({ type: 'activity', text: `reading src/${n}.js` }));
    const start = [{ ...like('attempt-started'), task }, { ...like('agent-started'), log }, ...activity];
    const end = id <= LANDED ? [like('agent-finished'), { ...like('landed'), task }] : [];
    const stamped = (some, share) => some.map((event) => ({ ...event, worker: (id % WORKERS) + 1, at: at(share) }));
    return [...stamped(start, 0), ...stamped(end, 0.9)];
  });
  let seq = 0;
  const line = (event) => `${JSON.stringify({ v: 1, at: Date.now(), ...event, seq: ++seq })}\n`;
  const journal = join(folder, 'journal.jsonl');
  writeFileSync(journal, [{ type: 'run-started', header, at: attempts[0].at }, ...attempts].map(line).join(''));
  writeFileSync(join(folder, 'pulse'), '');
  const said = `${JSON.stringify({ type: 'user', message: { content: [{ content: 'a line of output\n'.repeat(30) }] } })}\n`;
  writeFileSync(log, said.repeat(Math.ceil(TRANSCRIPT_BYTES / said.length)));
  return { repo, record: (event) => appendFileSync(journal, line(event)) };
}

/** From writing an event to the frame after the one that has its text. */
async function latencies(page, record, label) {
  const samples = [];
  for (let sample = 0; sample < SAMPLES; sample++) {
    const text = `${label} ${sample}.`;
    await page.evaluate((wanted) => {
      const isShown = () => document.querySelector('.timeline').textContent.includes(wanted);
      globalThis.shownAt = new Promise((resolve) => {
        const look = () => requestAnimationFrame(isShown() ? () => resolve(Date.now()) : look);
        look();
      });
    }, text);
    // Out of step with the server's looks at the journal.
    await sleep(sample);
    const writtenAt = Date.now();
    record({ type: 'activity', text, worker: 1 });
    samples.push((await page.evaluate('shownAt')) - writtenAt);
  }
  const worst = Math.max(...samples);
  return [`median ${ms(median(samples))}, worst ${ms(worst)} of ${SAMPLES}`, worst / TARGET_MS, 1];
}

/** Ratios are to 200 ms. */
export default async function* web() {
  if (!CHROMIUM) return yield ['The dashboard', 'skipped: chromium is not installed', '', ''];
  const { repo, record } = lateInALongRun();
  const { page, open, go, timed, close } = await dashboardOf(repo);
  async function stallOf(what, act, selector) {
    const { took, stall } = await timed(act, selector);
    const stalled = stall > 0 ? `longest stall ${ms(stall)}` : 'no stall of 50 ms';
    return row(`Dashboard: ${what}`, `${ms(took)}, ${stalled}`, stall / TARGET_MS, 1);
  }
  try {
    yield await stallOf('open on 1,000 tasks and 30,000 events', open, '.bar');
    yield row('Dashboard: event to screen at 1,000 tasks', ...(await latencies(page, record, 'board')));
    await go('view=graph')();
    yield await stallOf('draw the graph of 1,000 tasks', () => page.getByLabel('Hide what').uncheck(), '.node.done');
    yield await stallOf('open a 50 MB transcript', go(`task=T${LANDED + 1}`), '.log details');
    yield await stallOf(
      'turn to its first page',
      () => page.getByText('Start', { exact: true }).click(),
      'text=/^1 of/',
    );
    yield row('Dashboard: event to screen with it open', ...(await latencies(page, record, 'transcript')));
  } finally {
    await close();
  }
}

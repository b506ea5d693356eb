import { afterAll, beforeAll, expect, inject, onTestFinished, test } from 'vitest';
import { readLatestStatus } from '../../src/features/status/project-status.ts';
import { readJournal } from '../../src/journal/reader.ts';
import { notificationFor } from '../../src/run/notify/notifications.ts';
import { cutOffMessage } from '../../src/surfaces/telegram/messages.ts';
import { statusText } from '../../src/surfaces/telegram/status.ts';
import { CHROMIUM, launchChromium } from '../support/chromium.js';
import { dashboard } from '../support/dashboard.js';
import { connect } from '../support/mcp-client.js';
import { planOf, project } from '../support/project.js';

const SEE_TASKS = 'See why with vralphy tasks, then use vralphy tasks retry, answer or drop.';
const BUILD_AGAIN = 'To go on, run the same vralphy build command again.';
const NEXT_STEP = /To go on|To take its work|same command/g;

let browser;
beforeAll(async () => {
  browser = CHROMIUM && (await launchChromium());
});
afterAll(() => browser?.close?.());

/** Two tasks. The agent does the first, and then hangs or asks a question. */
function stuckProject(how) {
  return project({
    plan: planOf('One', 'Two'),
    data: how,
    async agent(a, how) {
      if (a.task === 'T1') return a.finish();
      return how === 'asks' ? a.note('question: Which?') : a.hang();
    },
  });
}

async function killedBy(signal, p, command) {
  const run = p.run(command);
  await p.waitFor('hanging');
  run.child.kill(signal);
  return run;
}

async function pageText(p) {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  await page.goto(String((await dashboard(p)).url));
  const needs = page.getByRole('region', { name: 'Does it need you?' });
  return needs.locator('header').textContent({ timeout: 120_000 });
}

async function mcpStatus(p) {
  const server = await connect({ cli: inject('cli'), cwd: p.root, env: p.env });
  onTestFinished(() => server.client.close());
  return server.json('status');
}

/** `terminal` is what the run itself printed. It is left out where the plan has changed since, or the run died. */
async function expectAllViews(p, { state, message, advice, nextCommand, needsPerson }, terminal) {
  const status = readLatestStatus({ cwd: p.root, env: p.env });
  const texts = { status: (await p.run('status')).stdout, telegram: statusText(status) };
  if (browser) texts.page = await pageText(p);
  if (terminal) {
    const ending = readJournal(`${status.run.folder}/journal.jsonl`).at(-1);
    // The library's result and a failure on stderr give this text.
    expect(ending.stop.fix?.split('\n') ?? []).toEqual(advice);
    const notification = notificationFor(ending, status.run.state).text;
    Object.assign(texts, { terminal: terminal.stdout, events: (await p.run('events')).stdout, notification });
  }
  if (state === 'crashed')
    texts.cutOff = cutOffMessage({ root: p.root }, status.run.state).text.replace('the run', 'The run');
  if (needsPerson) texts.report = (await p.run('report')).stdout.replaceAll('`', '');
  for (const [view, text] of Object.entries(texts)) {
    // The page has buttons for parked tasks.
    const shown = advice.filter((line) => view !== 'page' || line !== SEE_TASKS);
    for (const words of [message, ...shown]) expect(text, view).toContain(words);
    // The report lists its commands once more, under Next.
    if (view !== 'report') expect(text.match(NEXT_STEP), view).toEqual(advice.join().match(NEXT_STEP));
  }

  const report = await p.json('report');
  expect(report.run).toMatchObject({ state, message, advice, needsPerson });
  expect(report.commands?.find(({ to }) => to === 'go on')?.run ?? null).toBe(nextCommand);
  for (const { run } of [await p.json('status'), await mcpStatus(p)])
    expect(run).toMatchObject({ state, advice, nextCommand, needsPerson });
  expect(report.verdict).toContain(status.run.status.tally);
  return texts;
}

test('a finished build, before and after a task is added to its plan', async () => {
  const p = project();
  const finished = { state: 'finished', message: 'The plan is finished.', advice: [], nextCommand: null };
  await expectAllViews(p, { ...finished, needsPerson: false }, await p.run('build'));
  await p.run('tasks add Two');
  await expectAllViews(p, {
    state: 'finished',
    message: 'The run has ended, and the plan has changed since: 1 done, 1 left.',
    advice: ['To go on: vralphy build'],
    nextCommand: 'vralphy build',
    needsPerson: true,
  });
});

test('a build that ends on a question, before and after the answer', async () => {
  const p = stuckProject('asks');
  const ended = { state: 'needs-person', nextCommand: 'vralphy build' };
  const parked = { ...ended, message: '1 task is parked.', advice: [SEE_TASKS, BUILD_AGAIN], needsPerson: false };
  await expectAllViews(p, parked, await p.run('build'));
  await p.run('tasks answer T2 This');
  const message = 'The run has ended, and the plan has changed since: 1 done, 1 left.';
  const { page } = await expectAllViews(p, { ...ended, message, advice: [BUILD_AGAIN], needsPerson: true });
  if (browser) expect(page).toContain('1 thing needs you');
});

test('an interrupted build, until a later one has finished its work', async () => {
  const p = stuckProject('hangs');
  const terminal = await killedBy('SIGINT', p, 'build');
  const words = { message: 'Interrupted.', advice: [BUILD_AGAIN], nextCommand: 'vralphy build' };
  await expectAllViews(p, { state: 'interrupted', ...words, needsPerson: true }, terminal);
  const { id } = (await p.json('status')).run;
  p.agent((a) => a.finish());
  await p.run('build');
  expect((await p.json(`report ${id}`)).run).toMatchObject({ state: 'interrupted', advice: [], needsPerson: false });
});

test('an interrupted build does not say how to go on while a newer run is live', async () => {
  const p = stuckProject('hangs');
  await killedBy('SIGINT', p, 'build');
  const { id } = (await p.json('status')).run;
  p.agent((a) => {
    a.signal('again');
    return a.hang();
  });
  const newer = p.run('build');
  await p.waitFor('again');
  const { run, commands } = await p.json(`report ${id}`);
  expect(run).toMatchObject({ advice: [expect.stringContaining('A newer run')], needsPerson: false });
  expect(commands.map(({ to }) => to)).not.toContain('go on');
  newer.child.kill('SIGINT');
  await newer;
  expect((await p.json(`report ${id}`)).run).toMatchObject({ advice: [BUILD_AGAIN], needsPerson: true });
});

test('a crashed build, whose cost is no longer exact', async () => {
  const p = stuckProject('hangs');
  await killedBy('SIGKILL', p, 'build');
  const words = { message: 'The run was cut off.', advice: [BUILD_AGAIN], nextCommand: 'vralphy build' };
  const { status, report, telegram } = await expectAllViews(p, { state: 'crashed', ...words, needsPerson: true });
  for (const text of [status, report, telegram]) expect(text).toContain('at least $0.25');
});

test('a loop is resumed, however its run ended, and never built again from the checkout', async () => {
  const p = stuckProject('hangs');
  await killedBy('SIGKILL', p, 'build --worktree');
  const [{ id }] = (await p.json('loops')).loops;
  const nextCommand = `vralphy loops resume ${id}`;
  const next = { advice: [`To go on: ${nextCommand}`], nextCommand, needsPerson: true };
  await expectAllViews(p, { state: 'crashed', message: 'The run was cut off.', ...next });

  p.agent((a) => a.note('question: Which?'));
  const parked = { state: 'needs-person', message: '1 task is parked.', advice: [SEE_TASKS, ...next.advice] };
  await expectAllViews(p, { ...next, ...parked, needsPerson: false }, await p.run(`loops resume ${id}`));
});

test('a finished loop is to be merged, until it has been', async () => {
  const p = project();
  await p.run('build --worktree');
  const [{ id }] = (await p.json('loops')).loops;
  const merge = `vralphy loops merge ${id}`;
  const { run } = await p.json('status');
  const commands = async () => (await p.json(`report ${run.id}`)).commands.map((command) => command.run);
  expect(run.nextCommand).toBe(merge);
  expect(await commands()).toContain(merge);
  await p.run(`loops merge ${id}`);
  expect((await commands()).join()).not.toContain('vralphy loops');
});

test('an interrupted prompt', async () => {
  const p = project({ agent: (a) => a.hang() });
  const terminal = await killedBy('SIGINT', p, 'run -p Hello');
  const words = { message: 'Interrupted.', advice: ['To go on, run the same vralphy run command again.'] };
  await expectAllViews(p, { state: 'interrupted', ...words, nextCommand: null, needsPerson: true }, terminal);
});

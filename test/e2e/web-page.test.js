import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { CHROMIUM, launchChromium } from '../support/chromium.js';
import { dashboard } from '../support/dashboard.js';
import { PLAN, planOf, project } from '../support/project.js';

const MARKUP = '<img src=x onerror="document.title=1"><script>document.title=1</script>';

let browser;

async function visit(url, options) {
  const page = await browser.newPage(options);
  onTestFinished(() => page.close());
  page.setDefaultTimeout(120_000);
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()));
  await page.goto(String(url));
  const button = (name, within = page) => within.getByRole('button', { name, exact: true });
  const column = (name) => page.getByRole('region', { name, exact: true });
  const sees = (text, within = page) => within.getByText(text).first().waitFor();
  const go = (name) => page.getByRole('link', { name, exact: true }).click();
  return { page, faults, button, column, sees, go };
}

/** A way to the dashboard that can be cut and restored. */
async function wireTo(url) {
  const sockets = new Set();
  let isCut = false;
  const server = createServer((near) => {
    if (isCut) return void near.destroy();
    const far = connect(url.port, url.hostname);
    near.on('data', (data) => far.write(String(data).replaceAll(`:${address.port}`, `:${url.port}`)));
    far.pipe(near);
    for (const socket of [near, far]) sockets.add(socket.on('error', () => {}));
  });
  await once(server.listen(0, url.hostname), 'listening');
  onTestFinished(() => void server.close());
  const address = Object.assign(new URL(url), { port: server.address().port });
  function cut() {
    isCut = true;
    for (const socket of sockets) socket.destroy();
  }
  return { address, cut, restore: () => (isCut = false) };
}

describe.skipIf(!CHROMIUM)('the page', () => {
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser.close());

  test("shows a builder's doubt as text, until it is settled there", async () => {
    const p = project({ plan: `- [x] T1 One\n  - doubt: Unsure of ${MARKUP}\n` });
    const { page, faults, button, sees } = await visit((await dashboard(p)).url);
    await sees('1 thing needs you');
    await sees(`Unsure of ${MARKUP}`);
    await button('Settle').click();
    await page.getByText('Its builder doubts').waitFor({ state: 'detached' });
    expect([p.read(PLAN), faults]).toEqual(['- [x] T1 One\n', []]);
  });

  test('follows a parallel build from before its start, and answers, retries, steers, pauses and resumes it', async () => {
    const p = project({
      plan: planOf(`Slow ${MARKUP}`, 'Asks', 'Gives up', 'Last\n  - after: T1'),
      data: MARKUP,
      async agent(a, markup) {
        if (a.task === 'T2' && a.attempt === 1) return a.note(`question: Which? ${markup}`);
        if (a.task === 'T3' && a.attempt === 1) return a.note('blocked: No key');
        if (a.task === 'T1') {
          const content = [
            { type: 'text', text: markup },
            { type: 'tool_use', name: 'Bash', input: { command: 'make slow' } },
          ];
          a.emit({ type: 'assistant', message: { content } });
          await a.waitFor('ask');
          a.write('heard.txt', a.sh('vralphy ask "Red or blue?"'));
        }
        a.finish();
      },
    });
    const { page, faults, button, column, sees } = await visit((await dashboard(p)).url);
    await sees('Nothing has run here yet');
    const build = p.run('build --parallel 2 --budget 10');
    await sees('2 things need you');
    await sees('running make slow', column('Workers'));
    await sees('$0.50 of $10');
    await sees('T4', column('Waiting'));
    await expect.poll(() => page.title()).toBe('(2) Needs you · repo');

    await column('In progress').getByRole('link', { name: 'T1' }).press('Enter');
    await sees(MARKUP, column('Log'));
    expect(await page.locator('body img').count()).toBe(0);
    await page.keyboard.press('Escape');

    await button('Pause').click();
    await sees('3 things need you');
    await button('Steer').click();
    await page.getByLabel('Guidance').fill('Use tabs');
    await page.getByLabel('every brief').check();
    await button('Send').click();
    await sees('will have that from now on');
    await page.getByLabel('Your answer for T2').fill('The first');
    await page.keyboard.press('Enter');
    await sees('T2', column('Ready'));
    await button('Retry').click();
    await sees('T3', column('Ready'));
    await button('Resume').click();
    await sees('Nothing needs you');

    p.signal('ask');
    await sees('An agent is waiting');
    await page.getByLabel('Your answer').fill('Blue');
    await button('Answer').click();
    expect((await build).code).toBe(0);
    await sees('4 of 4');
    expect(p.read('heard.txt')).toBe('Blue\n');
    expect(p.calls().findLast(({ task }) => task === 'T2').brief).toMatch(/The first[\s\S]*Use tabs/);
    expect(faults).toEqual([]);
  });

  test('shows the evidence of a past run at phone width, and reviews it', async () => {
    const p = project({
      plan: planOf('One\n  - spec: specs/a.md#AC1\n  - check: `test -f T1.txt`', 'Two\n  - after: T1', 'Three'),
      files: { 'specs/a.md': '# A\n\n## Acceptance criteria\n\n- AC1: It works.\n- AC2: It is fast.\n' },
      config: { exam: false },
      agent(a) {
        a.finish();
        if (a.task === 'T1' && a.attempt === 1) a.write('broken', 'expected 1 to be 2');
        else a.fs.rmSync('broken', { force: true });
      },
    });
    await p.run('build');
    const { url } = await dashboard(p);
    const { page, faults, button, column, sees, go } = await visit(url, { viewport: { width: 375, height: 700 } });
    await column('Done').getByRole('link', { name: 'T1' }).click();
    await sees('+T1', column('Diff'));
    await button('Attempt 1').click();
    await sees('expected 1 to be 2', column('Log'));
    await button('Accept').click();
    await sees('Accepted T1.');

    await page.reload();
    await sees('Accepted', page.getByRole('dialog'));
    expect(page.url()).toBe(`${url.origin}/#task=T1`);
    await button('Close').click();
    const views = {
      Graph: 'On their own',
      Specs: '1 built, 1 not planned',
      Runs: '3 verified',
      Board: 'Timeline',
      Report: 'riskiest',
    };
    for (const [view, text] of Object.entries(views)) {
      await go(view);
      await sees(text);
      expect(await page.evaluate('document.documentElement.scrollWidth'), view).toBe(375);
    }

    await button('Redo', page.getByLabel('Review T3')).click();
    await page.getByLabel('What should be done differently?').fill('Shorter');
    await page.keyboard.press('Enter');
    await sees('T3 is reverted');
    await button('Drop', page.getByLabel('Review T2')).click();
    await button('Revert it').click();
    await sees('1 done, 2 left. To go on: vralphy build');
    expect(p.read(PLAN)).toMatch(/\[ \] T2[\s\S]*\[ \] T3[\s\S]*Shorter/);
    expect(faults).toEqual([]);
  });

  test('shows a pass of plan, which has no task, and a wait for a usage limit', async () => {
    const p = project({
      files: { 'specs/a.md': '# A\n\n- AC1: It works.\n' },
      agent(a) {
        if (a.role === 'plan') return void a.editPlan((plan) => `${plan}- [ ] T2 Two\n  - spec: specs/a.md#AC1\n`);
        const resetsAt = Math.round(Date.now() / 1000) + 3600;
        a.emit({ type: 'rate_limit_event', rate_limit_info: { status: 'rejected', resetsAt } });
        a.fail('rate_limit', "You've hit your limit");
      },
    });
    await p.run('plan 1');
    const { page, button, column, sees } = await visit((await dashboard(p)).url);
    await page.getByRole('link', { name: 'Pass 1' }).click();
    await sees('Done.', column('Log'));
    await button('Close').click();
    const build = p.run('build');
    await sees('It goes on by itself at');
    await sees('Nothing needs you');
    expect(await page.locator('.wait').count()).toBe(1);
    build.child.kill('SIGINT');
    await build;
  });

  test('catches up after a dropped connection, stops the run, and says when a run was cut off', async () => {
    const p = project({
      plan: planOf('One', 'Two'),
      async agent(a) {
        if (a.task === 'T2') await a.hang();
        await a.waitFor('go');
        a.finish();
      },
    });
    const build = p.run('build');
    const wire = await wireTo((await dashboard(p)).url);
    const { page, button, column, sees, go } = await visit(wire.address);
    await sees('T1', column('In progress'));
    wire.cut();
    await sees('The connection is lost');
    p.signal('go');
    await p.waitFor('hanging');
    wire.restore();
    await sees('T2', column('In progress'));
    await sees('1 engine call');
    await expect.poll(() => page.locator('.bar').count()).toBe(2);

    await button('Stop').click();
    await button('At once').click();
    await build;
    await sees('Ended');
    const next = p.run('build');
    await sees('T2', column('In progress'));
    next.child.kill('SIGKILL');
    await sees('The run was cut off.');
    await go('Runs');
    await page.getByRole('link', { name: '1 verified' }).click();
    await sees('with the plan as it is now');
  });

  test('starts a build and resumes a loop, and pays for no task twice', async () => {
    const p = project({ plan: planOf('One') });
    const { page, faults, button, sees } = await visit((await dashboard(p)).url);
    await button('Start a build').click();
    await page.getByLabel('Budget in dollars').fill('lots');
    await button('Start').click();
    await sees('--budget', page.getByRole('alert'));
    await page.getByLabel('Budget in dollars').fill('3');
    await button('Start').click();
    await sees('The plan is finished.');
    await sees('$0.25 of $3');

    p.commit({ [PLAN]: `${p.read(PLAN)}- [ ] T2 Two\n- [ ] T3 Three\n` });
    await p.run('build 1 --worktree --branch side');
    await button('Resume the loop').click();
    await button('Start').click();
    await sees('vralphy loops merge');
    expect([p.calls().map(({ task }) => task), faults]).toEqual([['T1', 'T2', 'T3'], []]);

    // The build stays on screen once it is merged, and can still be reviewed.
    await p.run('loops merge side');
    await page.getByRole('link', { name: 'Report', exact: true }).click();
    await button('Accept', page.getByLabel('Review T3')).click();
    await sees('Accepted', page.getByLabel('Review T3'));
  });

  test('follows decisions, reverts and faults of the plan, and finds the run that built a task', async () => {
    const p = project({ plan: planOf('One', 'Two\n  - after: T1', 'Three') });
    await p.run('build 2');
    await p.run('build');
    const { url } = await dashboard(p);
    const { page, faults, button, column, sees, go } = await visit(url);
    await go('Report');
    await button('Accept', page.getByLabel('Review T3')).waitFor();
    await p.run('review accept T3');
    await sees('Accepted', page.getByLabel('Review T3'));

    await go('Board');
    await column('Done').getByRole('link', { name: 'T1' }).click();
    await sees('+T1', column('Diff'));
    await button('Drop').click();
    await sees('These come after it: T2.');
    await page.keyboard.press('Escape');
    await p.run('review drop T1');
    await sees('This work was reverted');
    expect(await button('Accept').count()).toBe(0);

    await button('Close').click();
    p.write({ [PLAN]: `${p.read(PLAN)}- [ ] T4 Four\n  - after: T100\n` });
    await sees('after: names T100');
    expect([await button('Start a build').count(), faults]).toEqual([0, []]);
  });

  test('acts once on a double click, and keeps text whose form has gone', async () => {
    const p = project({
      plan: planOf('One\n  - blocked: no key', 'Two\n  - blocked: no key', 'Asks\n  - question: Which?'),
    });
    const { page, button, column, sees } = await visit((await dashboard(p)).url);
    expect(await button('Retry from its work').count()).toBe(0);
    const { x, y } = await button('Retry').first().boundingBox();
    await page.mouse.move(x + 5, y + 5);
    await page.mouse.down();
    await page.mouse.up();
    await sees('T1', column('Ready'));
    await button('Retry').dispatchEvent('click', { detail: 2 });

    await page.getByLabel('Your answer for T3').fill('The long one');
    await page.reload();
    expect(await page.getByLabel('Your answer for T3').inputValue()).toBe('The long one');
    await p.run('tasks drop T3');
    await sees('The long one', column('Text that was not sent'));
    await button('Discard').click();
    await column('Text that was not sent').waitFor({ state: 'detached' });
    expect(await p.states()).toEqual({ T1: 'open', T2: 'blocked' });
  });

  test('says that it is not connected while its server is suspended', async () => {
    const p = project();
    await p.run('build');
    const { url, process: web } = await dashboard(p);
    const page = await browser.newPage();
    onTestFinished(() => page.close());
    await page.clock.install();
    await page.goto(String(url));
    await page.getByText('Nothing needs you').waitFor();
    web.child.kill('SIGSTOP');
    await expect.poll(async () => (await page.clock.fastForward(10_000), page.title())).toContain('Not connected');
    expect(await page.getByText('Nothing needs you').count()).toBe(0);
    web.child.kill('SIGCONT');
    await page.getByText('Nothing needs you').waitFor();
  });
});

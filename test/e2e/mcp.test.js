import { join as shellWords } from 'shlex';
import { describe, expect, inject, onTestFinished, test } from 'vitest';
import { connect } from '../support/mcp-client.js';
import { PLAN, planOf, project } from '../support/project.js';
import { writeFiles } from '../support/scratch.js';

const LONGEST_RESULT = 24_000;
const SPEC = '# Auth\n\n## Acceptance criteria\n\n- AC1: It locks.\n- AC2: It unlocks.\n';

async function serve(p, { flags, cwd = p.root } = {}) {
  const server = await connect({ cli: inject('cli'), cwd, env: p.env, flags });
  onTestFinished(async () => {
    await server.call('stop', { now: true }).catch(() => {});
    await server.client.close();
    expect(server.faults).toEqual([]);
  });
  return server;
}

/** Polls as a client would, and returns the events up to the first of this type, or to the run's end. */
async function follow({ json }, run, type) {
  const seen = [];
  for (let page = { next: 0 }; !page.isOver && !seen.some((event) => event.type === type); ) {
    page = await json('events', { run, after: page.next, waitSeconds: 20, limit: 7 });
    seen.push(...page.events);
  }
  return seen;
}

test('a build in a worktree is seen, and answered in its own plan', async () => {
  const p = project({ agent: (a) => a.note(`question: Which of ${a.call}?`) });
  const server = await serve(p);
  const { call, json } = server;
  async function parkInWorktree() {
    const { run } = await json('start_build', { worktree: true });
    await follow(server, run);
    return run;
  }
  const first = await parkInWorktree();
  expect(await json('status')).toMatchObject({ tasks: { blocked: 1 }, run: { id: first } });
  expect(await p.json('status')).toEqual(await json('status'));
  const second = await parkInWorktree();
  expect((await json('tasks')).tasks).toMatchObject([{ question: 'Which of 2?' }]);
  expect(await call('answer', { id: 'T1', text: 'Any' })).toMatchObject({
    isError: true,
    text: expect.stringContaining('several plans'),
  });
  await call('answer', { id: 'T1', text: 'New', run: second });
  await call('answer', { id: 'T1', text: 'Old' });
  expect(await json('task', { id: 'T1' })).toMatchObject({ answers: ['New'] });
  expect(await json('task', { id: 'T1', run: first })).toMatchObject({ answers: ['Old'] });
  const { root } = await json('status');
  const parkAgain = () => writeFiles(root, { [PLAN]: planOf('One\n  - question: Which else?') });
  parkAgain();
  expect((await p.run('tasks answer T1 Typed')).stdout).toContain('the loop in');
  expect(await json('task', { id: 'T1' })).toMatchObject({ answers: ['Typed'] });
  expect(p.read(PLAN)).not.toContain('answer:');
  parkAgain();
  p.write({ [PLAN]: '- [ ] T1 One\n  - question: Mine?\n' });
  expect((await p.run('tasks answer T1 Here')).stdout).toContain('still has it parked: Which else?');
  expect(p.read(PLAN)).toContain('answer: Here');

  await p.run('run --prompt Tidy');
  expect((await call('report')).text).toContain('# Run of a prompt');
});

describe('reading', () => {
  test('lists its tools, and turns every refusal into a tool error', async () => {
    const p = project({ config: { checks: [] }, files: { 'specs/auth.md': SPEC } });
    const { client, call } = await serve(p, { cwd: p.home, flags: ['--from', p.root, '--verbose'] });
    const { tools } = await client.listTools();
    const named = (readOnly) => tools.filter((one) => one.annotations.readOnlyHint === readOnly).map((one) => one.name);
    expect(named(true).join(' ')).toBe('status tasks task specs picture report events logs');
    expect(named(false).join(' ')).toBe('start_plan start_build start_verify answer steer pause resume stop');
    for (const { inputSchema } of tools) expect(inputSchema.additionalProperties).toBe(false);

    p.git('config', 'user.name', '');
    const refusals = [
      ['task', { id: 'T9' }, /no task T9\.\nRun vralphy tasks/],
      ['specs', { spec: 'billing' }, /specs\/auth\.md/],
      ['report', {}, /no build here/],
      ['events', {}, /no run here/],
      ['steer', { text: 'Hello' }, /No run is under way/],
      ['answer', { id: 'T1', text: ' ' }, /empty/],
      ['tasks', { limit: 0 }, /limit/],
      ['start_build', { budgit: 5 }, /budgit/],
      ['start_build', {}, /git does not know who you are.*exit code 2/s],
    ];
    for (const [name, input, said] of refusals)
      expect(await call(name, input)).toEqual({ isError: true, text: expect.stringMatching(said) });
  });

  test('pages a long plan without a gap, and cuts what no page could hold', async () => {
    const titles = Array.from({ length: 400 }, (_, index) => `Task ${index} ${'"😀'.repeat(index === 5 ? 20_000 : 9)}`);
    const { call, json } = await serve(project({ plan: planOf(...titles) }));
    const ids = [];
    for (let offset = 0; offset !== null; ) {
      const { text } = await call('tasks', { offset, limit: 500 });
      expect(text.length).toBeLessThanOrEqual(LONGEST_RESULT);
      const page = JSON.parse(text);
      ids.push(...page.tasks.map(({ id }) => id));
      offset = page.nextOffset;
    }
    expect(ids).toEqual(titles.map((_, index) => `T${index + 1}`));
    expect((await json('task', { id: '6' })).title).toMatch(/^Task 5 .*…$/);
    expect(await json('tasks', { state: 'done' })).toEqual({ tasks: [], total: 0, nextOffset: null });
  });
});

describe('acting', () => {
  test('plans, builds, steers, answers and reports, as the commands do', async () => {
    const p = project({
      plan: null,
      files: { 'specs/auth.md': SPEC },
      config: { sandbox: 'off', exam: false },
      data: planOf('Lock\n  - spec: specs/auth.md#AC1', 'Unlock', 'Later\n  - question: Which?'),
      agent(a, plan) {
        if (a.role === 'plan') return a.write(a.planFile, plan);
        if (a.task === 'T1') a.write('answer', a.sh('vralphy ask "Five tries?"'));
        a.finish();
        return `Built ${a.task}.`;
      },
    });
    const server = await serve(p);
    const { call, json } = server;
    await follow(server, (await json('start_plan', { passes: 1 })).run);
    expect((await json('tasks')).tasks).toEqual((await p.json('tasks')).tasks);

    const { run } = await json('start_build', { budget: 5 });
    await follow(server, run, 'asked');
    const [ask] = (await json('status')).run.asks;
    const told = await Promise.all([
      call('steer', { text: '--push the logger' }),
      call('pause'),
      call('answer', { id: 'T3', text: 'Blue' }),
    ]);
    // Last, since it lets the agent go on.
    told.push(await call('answer', { id: ask.askId, text: 'Three' }));
    expect(told.filter(({ isError }) => isError)).toEqual([]);
    await follow(server, run, 'landed');
    expect((await json('status')).run.state).toBe('paused');
    await call('resume');

    const events = await follow(server, run);
    expect(events).toEqual(await p.journal());
    expect(events[0].header.limits.usd).toBe(5);
    expect(events).toContainEqual(expect.objectContaining({ type: 'answered', by: 'mcp' }));
    expect(p.read('answer')).toContain('Three');
    expect(p.calls().find(({ task }) => task === 'T2').brief).toContain('--push the logger');
    expect(await json('status')).toEqual(await p.json('status'));
    expect((await json('events', { types: ['landed'] })).events.map(({ task }) => task.id)).toEqual(['T1', 'T2', 'T3']);
    expect((await json('specs')).criteria.map(({ status }) => status)).toEqual(['built', 'unplanned']);
    expect((await json('logs', { task: '2' })).passages.map(({ text }) => text)).toContain('Built T2.');
    expect((await json('task', { id: 'T1' })).history).toMatchObject([{ type: 'landed' }]);
    expect((await call('report')).text).toContain('Unlock');
  });

  test('takes no value for a flag, and stops a run at once', async () => {
    const p = project({ agent: (a) => a.hang() });
    const server = await serve(p);
    for (const input of [{ tasks: ['--dry-run'] }, { specs: ['x --dry-run'] }, { engine: '--help' }, { until: '--' }])
      expect(await server.call('start_build', input)).toMatchObject({
        isError: true,
        text: expect.stringContaining('exit code 2'),
      });
    const { run } = await server.json('start_build');
    await p.waitFor('hanging');
    expect((await server.call('start_build')).text).toContain('holds this checkout');
    await server.call('stop', { now: true });
    expect((await follow(server, run)).at(-1).type).toBe('run-ended');
  });

  test('changes nothing under --dry-run', async () => {
    const plan = planOf('One', 'Two\n  - question: Which?');
    const p = project({ plan });
    const { call, json } = await serve(p, { flags: ['--dry-run'] });
    expect(await json('start_build')).toMatchObject({ run: null });
    expect((await call('answer', { id: 'T2', text: 'This' })).text).toContain('Nothing was changed');
    expect([p.read(PLAN), p.calls()]).toEqual([plan, []]);
  });
});

describe('inside a run', () => {
  const REFUSED = 'An agent cannot steer its own run';
  const CLIENT = `
    import { connect } from '${new URL('../support/mcp-client.js', import.meta.url).href}';
    const { PATH, HOME } = process.env;
    const { client, call } = await connect({ cli: process.argv.slice(2), cwd: process.cwd(), env: { PATH, HOME } });
    const said = [await call('tasks'), await call('answer', { id: 'T2', text: 'Yes' }), await call('steer', { text: 'Go' })];
    for (const name of ['start_plan', 'start_build', 'pause', 'resume', 'stop']) said.push(await call(name));
    await client.close();
    console.log(JSON.stringify(said));`;

  test.each(['build', 'build --parallel 2'])(
    "an agent's server only reads, though it is given none of the run's variables: %s",
    async (command) => {
      const p = project({
        plan: planOf('One', 'Two\n  - question: May I?'),
        config: { sandbox: 'off' },
        files: { 'client.mjs': CLIENT },
        data: shellWords([inject('cli')]),
        agent(a, cli) {
          const said = JSON.parse(a.sh(`node client.mjs ${cli}`));
          for (const words of ['tasks answer T2 yes', 'build --worktree'])
            said.push({ text: a.sh(`env -i PATH="$PATH" HOME="$HOME" node ${cli} ${words} 2>&1 || true`) });
          a.write('said.json', JSON.stringify(said));
          a.tick();
        },
      });
      await p.run(command);
      const [read, ...acts] = JSON.parse(p.read('said.json'));
      expect(read.isError).toBe(false);
      expect(acts.map(({ text }) => text)).toEqual(Array(9).fill(expect.stringContaining(REFUSED)));
      expect(await p.states()).toEqual({ T1: 'done', T2: 'blocked' });
    },
  );

  test("the user's hooks may answer, and an agent may not, but may build in a repository of its own", async () => {
    const other = project();
    const p = project({
      plan: planOf('One', 'Two\n  - question: May I?'),
      config: { sandbox: 'off', hooks: { afterTask: 'test $VRALPHY_TASK_ID = T2 || vralphy tasks answer T2 yes' } },
      data: { root: other.root, fake: other.env.FAKE_ENGINE_DIR, cli: shellWords([inject('cli')]) },
      agent(a, { root, fake, cli }) {
        a.finish();
        if (a.task === 'T2') return;
        a.write('said', a.sh(`env -i PATH="$PATH" HOME="$HOME" node ${cli} tasks answer T2 no 2>&1 || true`));
        a.sh(`cd '${root}' && FAKE_ENGINE_DIR='${fake}' vralphy build`);
      },
    });
    const { output } = await p.run('build');
    expect([p.landed(), other.landed()], output).toEqual([['T1', 'T2'], ['T1']]);
    expect(p.read('said')).toContain(REFUSED);
  });
});

import { expect, test } from 'vitest';
import { listing } from '../support/listing.js';
import { project } from '../support/project.js';

const hat = (triggers, publishes, more = {}) => ({ description: 'A hat', triggers, publishes, ...more });
/** JSON is YAML too. */
const hatsFile = (hats, loop = {}, more = {}) =>
  JSON.stringify({ event_loop: { starting_event: 'work.start', prompt: 'The goal', ...loop }, hats, ...more }, null, 1);
const roles = (p) => p.calls().map(({ role }) => role);

test('the built-in sets are listed, and are valid with no warning', async () => {
  const p = project({ git: false });
  const names = (await listing(p, 'hats')).builtIns.map(({ name }) => name.replace('builtin:', ''));
  expect(names).toEqual(['code-assist', 'debug', 'research', 'review', 'spec-audit']);
  for (const verdict of await Promise.all(names.map((name) => p.json(`hats validate -H builtin:${name}`))))
    expect(verdict).toEqual({ ok: true, errors: [], warnings: [] });
});

test('a bad file, or a flag that hats do not take, exits 2 before any call', async () => {
  const p = project({ files: { 'h.yml': 'hats:\n  a:\n    triggers: [x]\n  b:\n    triggers: [x]\n' } });
  const runs = await Promise.all(
    ['run -H h.yml -p go', 'run -H builtin:review --budgte 1', 'run -H builtin:debug', 'emit a.b'].map((args) =>
      p.run(args),
    ),
  );
  expect(runs.map(({ code }) => code)).toEqual([2, 2, 2, 2]);
  expect(runs.map(({ stderr }) => stderr)).toEqual(
    ['h.yml:5: a and b both', '--budgte', 'no PROMPT.md', 'no such run'].map((words) => expect.stringContaining(words)),
  );
  expect(p.calls()).toEqual([]);
});

test('emit refuses a flood on stdin without waiting for its end', async () => {
  const running = project().run('emit a.b -', { stdio: 'pipe' });
  running.child.stdin.on('error', () => {}).write('x'.repeat(1_100_000));
  expect(await running).toMatchObject({ code: 2, stderr: expect.stringContaining('stdin is over the limit') });
});

test('a claim counts only when the checks pass, and completion waits for required events and open tasks', async () => {
  const hats = {
    maker: hat(['work.*'], ['build.done'], { disallowed_tools: ['WebFetch'], backend_args: ['--max-turns', '9'] }),
    judge: hat(['build.done'], ['judged.good', 'LOOP_COMPLETE']),
  };
  const p = project({
    files: { 'ralph.yml': hatsFile(hats, { required_events: ['judged.good'], persistent: true }) },
    agent(a) {
      const turns = [
        'echo "it is red" > broken; ralph tools task ensure Tidy --key tidy; ralph emit build.done "tests: pass"',
        'rm broken; ralph tools memory add "- Mind the gap" -t fix; vralphy emit build.done "- fixed it"',
        'vralphy emit LOOP_COMPLETE',
        'vralphy emit judged.good; vralphy emit LOOP_COMPLETE',
        'ralph tools task close $(ralph tools task ready --format quiet); echo "All there" | vralphy emit LOOP_COMPLETE -',
      ];
      a.sh(turns[a.call - 1]);
    },
  });
  const run = await p.run('run');
  expect(run.code, run.output).toBe(0);
  expect(roles(p)).toEqual(['maker', 'maker', 'judge', 'run', 'run']);
  const [first, ...later] = p.calls();
  expect(first.args.join(' ')).toMatch(/--disallowedTools WebFetch/);
  expect(first.args.join(' ')).toContain('--max-turns 9');
  expect(later[1].args).not.toContain('--max-turns');
  expect(later.map(({ brief }) => brief.split('# What started this turn')[1])).toEqual(
    ['it is red', '- fixed it', 'judged.good must be emitted', 'tasks are still open'].map((words) =>
      expect.stringContaining(words),
    ),
  );
  expect((await listing(p, 'memory')).lessons).toMatchObject([{ content: '- Mind the gap', type: 'fix' }]);
  expect(run.stderr).toMatch(/ralph\.yml:\d+: event_loop\.persistent is ignored/);
  expect(run.stdout).toContain('All there');
});

test('a wave runs side by side up to its concurrency, and the gatherer gets every result', async () => {
  const hats = {
    lead: hat(['work.start'], ['part.do']),
    worker: hat(['part.do'], ['part.done'], { concurrency: 2 }),
    gatherer: hat(['part.done'], ['LOOP_COMPLETE'], { aggregate: { mode: 'wait_for_all' } }),
  };
  const p = project({
    git: false,
    files: { 'h.yml': hatsFile(hats) },
    async agent(a) {
      const index = process.env.RALPH_WAVE_INDEX;
      if (a.role === 'lead') return a.sh('ralph wave emit part.do --payloads one "- two" three');
      if (a.role === 'gatherer') return 'Joined.\nLOOP_COMPLETE';
      if (index === '2') {
        a.write('third', String(a.fs.existsSync('ended')));
        return a.sh('vralphy emit part.do --payloads again 2>&1 || true');
      }
      a.signal(index);
      await a.waitFor(index === '0' ? '1' : '0');
      a.sh(`vralphy emit part.done "result ${index}"; touch ended`);
    },
  });
  const run = await p.run('run --hats h.yml');
  expect(run.code, run.output).toBe(0);
  expect(roles(p)).toEqual(['lead', 'worker', 'worker', 'worker', 'gatherer']);
  expect(p.read('third')).toBe('true');
  expect(p.calls()[4].brief).toMatch(/result 0[^]*result 1[^]*wave\.worker\.failed[^]*cannot start another wave/);
});

test('default topics, activation limits, scope and a hat with its own command; --continue goes on', async () => {
  const hats = {
    maker: hat(['work.start', 'work.again'], ['work.made'], { default_publishes: 'work.made', max_activations: 1 }),
    judge: hat(['work.made'], ['work.again']),
    closer: hat(['maker.exhausted'], ['GIVE_UP'], {
      backend: { command: 'sh', args: ['-c', 'echo "$1" > closer.txt; vralphy emit GIVE_UP "No luck"', 'sh'] },
    }),
  };
  const p = project({
    files: { 'h.yml': hatsFile(hats, { enforce_hat_scope: true, cancellation_promise: 'GIVE_UP' }) },
    agent: (a) =>
      a.role === 'maker'
        ? 'Made quietly'
        : `<event topic="${a.attempt === 1 ? 'LOOP_COMPLETE' : 'work.again'}"></event>`,
  });
  const first = await p.run('run -H h.yml -c event_loop.max_iterations=2');
  expect(first.code, first.output).toBe(3);
  expect(first.output).toContain('--continue');
  const second = await p.run('run -H ../h.yml --continue', { cwd: p.path('.vralphy') });
  expect(second.output).toContain('closer cancelled the run. No luck');
  expect(roles(p)).toEqual(['maker', 'judge', 'judge']);
  expect(p.calls()[2].brief).toMatch(/Made quietly[^]*judge\.scope_violation/);
  expect(p.read('closer.txt')).toContain('maker.exhausted');
});

test("a hat's question waits for the owner's answer", async () => {
  const hats = { maker: hat(['work.start'], ['human.interact', 'LOOP_COMPLETE']) };
  const p = project({
    files: { 'h.yml': hatsFile(hats, {}, { RObot: { enabled: true } }) },
    agent: (a) => (a.call === 1 ? a.sh('ralph emit human.interact "Red or blue?"') : 'LOOP_COMPLETE'),
  });
  const running = p.run('run -H h.yml');
  await expect.poll(() => running.text.output).toMatch(/answer q\w{6}/);
  await p.run(`tasks answer ${/answer (q\w{6})/.exec(running.text.output)[1]} Blue`);
  expect((await running).code).toBe(0);
  expect(p.calls()[1].brief).toMatch(/human\.response[^]*The owner answers: Blue/);
});

const crashing = (a) => {
  a.sh('vralphy emit LOOP_COMPLETE');
  a.emit({ type: 'assistant', message: { content: [{ type: 'text', text: 'Working' }] } });
  process.exit(9);
};

test.each([
  ['repeats itself', () => '<event topic="work.start">same</event>', 3, 3, 'the same work.start in 3 turns'],
  ['stays red', (a) => (a.write('broken'), '<event topic="build.done"></event>'), 2, 3, '2 claims in a row failed'],
  ['repeats a command', (a) => a.sh('vralphy emit work.start same'), 3, 3, 'the same work.start in 3 turns'],
  [
    'claims by command while red',
    (a) => a.sh('touch broken; vralphy emit build.done'),
    2,
    3,
    '2 claims in a row failed',
  ],
  ['crashes after emitting', crashing, 2, 1, '2 turns in a row failed'],
])('a hat that %s ends the run', async (_, agent, calls, code, words) => {
  const files = { 'h.yml': hatsFile({ maker: hat(['work.start'], []) }, { max_consecutive_failures: 2 }) };
  const p = project({ files, agent });
  const run = await p.run('run -H h.yml');
  expect([run.code, p.calls().length], run.output).toEqual([code, calls]);
  expect(run.output).toContain(words);
});

test('a wave that is stopped shows each worker, and goes on with only the payloads that are left', async () => {
  const hats = {
    lead: hat(['work.start'], ['part.do']),
    worker: hat(['part.do'], ['part.done'], { concurrency: 2 }),
    gatherer: hat(['part.done'], ['LOOP_COMPLETE']),
  };
  const p = project({
    git: false,
    files: { 'h.yml': hatsFile(hats) },
    async agent(a) {
      if (a.role === 'lead') return a.sh('vralphy emit part.do --payloads one two three');
      if (a.role === 'gatherer') return 'LOOP_COMPLETE';
      a.signal(process.env.RALPH_WAVE_INDEX);
      await a.waitFor('go');
      return `<event topic="part.done">result ${process.env.RALPH_WAVE_INDEX}</event>`;
    },
  });
  const first = p.run('run -H h.yml');
  await Promise.all(['0', '1'].map(p.waitFor));
  expect((await p.run('status')).stdout.match(/iteration [23] /g)).toHaveLength(2);
  await p.run('stop');
  p.signal('go');
  expect((await first).output).toContain('--continue');
  await p.run('run -H h.yml --continue');
  expect(roles(p)).toEqual(['lead', 'worker', 'worker', 'worker', 'gatherer']);
  expect(p.calls()[3].brief).toContain('worker 3 of 3');
  expect(p.calls()[4].brief).toMatch(/result 0[^]*result 1[^]*result 2/);
});

test("a wave's worker that crashes is not run again, and the aggregating hat is told", async () => {
  const hats = {
    lead: hat(['work.start'], ['part.do']),
    worker: hat(['part.do'], ['part.done'], { concurrency: 2 }),
    aggregator: hat(['part.done'], ['LOOP_COMPLETE']),
  };
  const p = project({
    git: false,
    files: { 'h.yml': hatsFile(hats) },
    agent(a) {
      if (a.role === 'lead') return a.sh('vralphy emit part.do --payloads one two three');
      if (a.role === 'aggregator') return 'LOOP_COMPLETE';
      a.sh('vralphy emit part.done "result $RALPH_WAVE_INDEX"');
      if (process.env.RALPH_WAVE_INDEX !== '1') return 'Done.';
      a.emit({ type: 'assistant', message: { content: [{ type: 'text', text: 'Working' }] } });
      process.exit(9);
    },
  });
  const run = await p.run('run -H h.yml');
  expect([run.code, roles(p)], run.output).toEqual([0, ['lead', 'worker', 'worker', 'worker', 'aggregator']]);
  const { brief } = p.calls()[4];
  expect(brief).toMatch(/result 0[^]*result 2[^]*wave\.worker\.failed[^]*The worker for "two" gave no result/);
  expect(brief).not.toContain('result 1');
});

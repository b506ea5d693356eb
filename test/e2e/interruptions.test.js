import { describe, expect, test } from 'vitest';
import { processTable } from '../../src/system/processes/table.ts';
import { CONFINED, changes, exits, filesOf, subjects, UNCONFINED } from '../support/checkout.js';
import { PLAN, planOf, project } from '../support/project.js';

/** The first time after the agent's work, hangs for good with a child in its own session. Both ignore the signals. */
const STUBBORN = `#!/bin/sh
[ -f half.txt ] && cd "$(dirname "$0")" && [ ! -f pids ] || exit 0
trap '' INT TERM HUP
setsid sleep 600 &
echo $$ $! > pids
touch signal-hanging
wait
`;
const HANG = '"$FAKE_ENGINE_DIR/stubborn"';

function hangingIn(place, config = CONFINED) {
  const p = project({
    config: { ...config, checks: [place === 'a check' ? HANG : 'true'] },
    data: place === 'the agent' ? HANG : 'true',
    agent(a, command) {
      if (a.call > 1) return a.finish();
      a.write('half.txt');
      a.tick();
      a.sh(command);
    },
  });
  p.write({ '../fake/stubborn': STUBBORN });
  if (place.endsWith('commit')) p.write({ [`.git/hooks/${place}`]: `#!/bin/sh\n${HANG}\n` });
  return p;
}

async function interrupt(p, signal) {
  const run = p.run('build');
  await p.waitFor('hanging');
  run.child.kill(signal);
  return run;
}

const survivors = (p) =>
  p
    .read('../fake/pids')
    .split(' ')
    .filter((pid) => processTable.find(Number(pid)));

describe('a signal', () => {
  test.each([
    ['SIGINT', 'the agent', 130, false, CONFINED],
    ['SIGHUP', 'the agent', 129, false, UNCONFINED],
    ['SIGTERM', 'a check', 143, false, CONFINED],
    ['SIGINT', 'pre-commit', 130, false, CONFINED],
    ['SIGTERM', 'post-commit', 143, false, UNCONFINED],
    ['SIGINT', 'the agent', 130, true, CONFINED],
    ['SIGTERM', 'post-commit', 143, true, UNCONFINED],
  ])(
    '%s during %s exits %i, and leaves the work, no tick and no process (in place: %s)',
    async (signal, place, code, inPlace, config) => {
      const p = hangingIn(place, { ...config, inPlace });
      const run = await interrupt(p, signal);
      expect(run.code, run.output).toBe(code);
      expect([survivors(p), subjects(p), changes(p)]).toEqual([[], ['By the user'], inPlace ? '?? half.txt' : '']);
      expect((await exits(p, 0)).output).toContain('partial work: half.txt');
      expect(filesOf(p)).toEqual([PLAN, 'T1.txt', 'half.txt']);
    },
  );

  test('in place, an edit to the partial work stops the next build', async () => {
    const p = project({
      config: { inPlace: true },
      agent: (a) => (a.write('half.txt'), a.write('other.txt'), a.hang()),
    });
    await interrupt(p, 'SIGINT');
    p.write({ 'half.txt': 'mine' });
    expect((await exits(p, 2)).stderr).toContain('uncommitted changes: half.txt.');
  });

  test('during the commit of the specs, it is not taken for a refusal', async () => {
    const p = hangingIn('pre-commit');
    p.write({ 'half.txt': '', 'specs/a.md': '# A\n' });
    const run = await interrupt(p, 'SIGINT');
    expect([run.code, survivors(p), changes(p)]).toEqual([130, [], '?? half.txt\n?? specs/']);
    expect(run.output).not.toContain('refused');
  });
});

test('a second run is refused while the first lives, and takes over once it is dead', async () => {
  const p = hangingIn('the agent');
  const first = p.run('build');
  await p.waitFor('hanging');
  for (const command of ['build', 'plan'])
    expect((await exits(p, 2, command)).stderr).toContain(`process ${first.child.pid}`);
  first.child.kill('SIGKILL');
  await first;
  expect(await p.json('status')).toMatchObject({ tasks: { done: 0 }, run: { state: 'crashed' } });
  await exits(p, 0);
  expect([survivors(p), filesOf(p)]).toEqual([[], [PLAN, 'T1.txt', 'half.txt']]);
});

test('a run whose output is closed goes on to the end', async () => {
  const p = project({ plan: planOf('One', 'Two') });
  const run = p.run('build');
  run.child.stdout.destroy();
  run.child.stderr.destroy();
  expect([(await run).code, p.landed()]).toEqual([0, ['T1', 'T2']]);
});

import { expect, onTestFinished, test } from 'vitest';
import { acquireLock } from '../../src/system/lock.ts';
import { PLAN, planOf, project } from '../support/project.js';
import { writeFiles } from '../support/scratch.js';

/** This process stands in for a run that is writing its report. */
async function held(p) {
  const lock = await acquireLock(p.path('.git/vralphy'));
  onTestFinished(() => lock.release());
  return lock;
}

const untilWaiting = (...commands) =>
  Promise.all(commands.map(({ text }) => expect.poll(() => text.output).toContain('Waiting for another')));

test('edits that wait for the checkout all go through, and so does cleanup', async () => {
  const p = project({ plan: planOf('One') });
  const lock = await held(p);
  const edits = [p.run('tasks add Two'), p.run('tasks add Three')];
  await untilWaiting(...edits);
  lock.release();
  expect(await Promise.all(edits)).toMatchObject([{ code: 0 }, { code: 0 }]);
  expect(await p.states()).toEqual({ T1: 'open', T2: 'open', T3: 'open' });

  const again = await held(p);
  const cleaning = p.run('cleanup --force');
  await untilWaiting(cleaning);
  again.release();
  expect([(await cleaning).code, p.exists(PLAN)]).toEqual([0, false]);
});

test('Ctrl+C ends a detached build that has not begun', async () => {
  const p = project();
  await held(p);
  const starting = p.run('build --detach');
  await untilWaiting(starting);
  starting.child.kill('SIGINT');
  // Only the detached process says this.
  expect(await starting).toMatchObject({ code: 130, stderr: expect.stringContaining('Interrupted') });
});

test('a build is refused beside one that goes on, and waits for one that is stopping', async () => {
  const p = project({
    config: { hooks: { afterRun: 'until [ -e "$HOME/over" ]; do sleep 0.05; done' } },
    agent: (a) => (a.call === 1 ? a.hang() : a.finish()),
  });
  const first = p.run('build');
  await p.waitFor('hanging');
  expect((await p.run('build')).stderr).toContain('holds this checkout');
  await p.run('stop --now');
  const second = p.run('build');
  await untilWaiting(second);
  writeFiles(p.home, { over: '' });
  expect([(await first).code, (await second).code, p.landed()]).toEqual([130, 0, ['T1']]);
});

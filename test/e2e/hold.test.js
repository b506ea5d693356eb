import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { acquireLock } from '../../src/system/lock.ts';
import { PLAN, planOf, project } from '../support/project.js';

test('a command waits for the run that has just ended to let go, and for no other holder', async () => {
  const p = project({ plan: planOf('One') });
  await p.run('build');
  const lock = await acquireLock(p.path('.git/vralphy'));
  onTestFinished(() => lock.release());
  expect((await p.run('tasks add Two')).stderr).toContain('holds this checkout');

  // This process stands in for the build, which is still writing its report.
  const journal = join(p.path('.git/vralphy/runs'), p.lastRun().id, 'journal.jsonl');
  writeFileSync(journal, readFileSync(journal, 'utf8').replace(/"pid":\d+/, `"pid":${process.pid}`));
  const adding = p.run('tasks add Two');
  await expect.poll(() => adding.text.stdout + adding.text.stderr).toContain('Waiting for the last run');
  lock.release();
  expect((await adding).code).toBe(0);
  expect(p.read(PLAN)).toContain('T2 Two');
});

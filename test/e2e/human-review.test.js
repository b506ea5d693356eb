import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { keptRefs } from '../support/checkout.js';
import { listing } from '../support/listing.js';
import { PLAN, planOf, project } from '../support/project.js';
import { scratch, writeFiles } from '../support/scratch.js';
import { hasTmux, inTerminal } from '../support/terminal.js';

async function succeeds(p, args, options) {
  const result = await p.run(args, options);
  expect(result.code, result.output).toBe(0);
  return result.stdout;
}

async function built(options, args = 'build') {
  const p = project(options);
  await succeeds(p, args);
  return p;
}

const decisions = async (p) => (await listing(p, 'review')).tasks.map(({ id, decision }) => `${id} ${decision}`);

function riskySecond(a) {
  if (a.task === 'T2') a.write('migrations/1.sql');
  a.finish();
}

test('with no terminal it lists, riskiest first, remembers what is accepted, and drops into a pruned plan', async () => {
  const p = await built({ plan: planOf('One', 'Two\n  - check: `test -f T2.txt`'), agent: riskySecond });
  expect(await succeeds(p, 'review')).toMatch(/T2 +to review[^]*migration[^]*T1 +to review/);
  expect(await succeeds(p, 'review show t1')).toMatch(/\+T1\n[^]*proof +the general checks only/);
  expect((await listing(p, 'review show T2')).id).toBe('T2');
  const byAgent = await p.run('review accept T1', { env: { VRALPHY_RUN_ID: 'any' } });
  expect(byAgent).toMatchObject({ code: 2, stderr: expect.stringContaining('inside a run') });
  await succeeds(p, 'review accept T1 --dry-run');
  await succeeds(p, 'review accept 2');
  expect(await decisions(p)).toEqual(['T2 accepted', 'T1 null']);
  expect((await p.run('review accept T7')).code).toBe(2);

  p.write({ [PLAN]: planOf('One').replace('[ ]', '[x]') });
  await succeeds(p, 'review drop T2');
  expect(p.read(PLAN)).toContain('- [ ] T2 Two\n  - check: `test -f T2.txt`');

  // A dropped task no longer counts as landed, and keeps its id.
  p.commit({ [PLAN]: '# Plan\n' });
  rmSync(p.path('.git/vralphy'), { recursive: true });
  expect((await p.run('tasks add Next --after T2')).stderr).toContain('no task T2');
  expect(await succeeds(p, 'tasks add Next --after T1')).toContain('Added T3');
});

test('a signal ends a review that is still reading the run, and decides nothing', async () => {
  const p = await built();
  const slow = scratch();
  const mark = join(slow, 'reading');
  writeFiles(slow, { git: `#!/bin/sh\n: > '${mark}'\nwhile [ -e '${mark}' ]; do sleep 0.05; done\n` });
  for (const args of ['review', 'review accept T1']) {
    const running = p.run(args, { env: { PATH: `${slow}:${p.bin}` } });
    await expect.poll(() => existsSync(mark)).toBe(true);
    running.child.kill('SIGTERM');
    expect((await running).signal).toBe('SIGTERM');
    rmSync(mark);
  }
  expect(await decisions(p)).toEqual(['T1 null']);
});

test('a redo reverts the task, names its dependants, and briefs the next attempt', async () => {
  const p = await built({ plan: planOf('One', 'Two\n  - after: T1', 'Three\n  - after: T2') }, 'build 2');
  const [head, commit] = p.git('rev-parse', 'HEAD', 'HEAD~').split('\n');
  await succeeds(p, 'review drop T1 --dry-run');
  expect(p.git('rev-parse', 'HEAD')).toBe(head);

  p.write({ 'mine.txt': 'untracked' });
  const told = await succeeds(p, ['review', 'redo', 'T1', 'Use tabs\n- check: `false`']);
  expect(told).toMatch(/still landed: T2\.\nWaiting for it: T3\./);
  expect(p.git('log', '-1', '--format=%B')).toBe(
    `Revert "One"\n\nThis reverts commit ${commit}.\n\nVralphy-Reverts: T1`,
  );
  expect([p.exists('T1.txt'), p.git('status', '--porcelain')]).toEqual([false, '?? mine.txt']);
  expect((await p.run('review drop T1')).stderr).toContain('dropped already');

  await succeeds(p, 'build');
  expect(p.calls()[2]).toMatchObject({ task: 'T1', brief: expect.stringContaining('Use tabs') });
  expect(await decisions(p)).toEqual(['T1 null', 'T3 null']);
});

test('a revert that conflicts or turns a check red lands nothing, and names what to drop first', async () => {
  const p = await built({
    plan: planOf('One', 'Two', 'Three', 'Four\n  - after: T3\n  - check: `test -f T3.txt`'),
    agent(a) {
      if (a.task < 'T3') a.write('shared.txt');
      a.finish();
    },
  });
  const head = p.git('rev-parse', 'HEAD');
  expect(await p.run('review drop T1')).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(/conflicts in shared.txt\n.*in this order: T2\./),
  });
  expect(await p.run('review drop T3')).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(/cannot land: .*test -f T3.txt[^]*in this order: T4\./),
  });
  expect([p.git('rev-parse', 'HEAD'), p.git('status', '--porcelain')]).toEqual([head, '']);

  const messages = p.git('log', '-2', '--reverse', '--format=%B');
  p.git('reset', '--soft', 'HEAD~2');
  p.git('commit', '-m', messages);
  expect((await p.run('review drop T4')).stderr).toContain('T4 was squashed into one commit with T3.');
  await succeeds(p, 'review drop T2');
  await succeeds(p, 'review drop T1');
  expect(await p.states()).toEqual({ T1: 'open', T2: 'open', T3: 'done', T4: 'done' });
});

test("a loop's task is dropped in the loop before its merge, and here after it", async () => {
  const files = { 'specs/a.md': '# A\n' };
  const p = project({ files, config: { exam: false }, plan: planOf('One', 'Two\n  - spec: specs/a.md') });
  // As git-lfs leaves it, once that is no longer on the PATH.
  p.write({ '.git/hooks/post-checkout': '#!/bin/sh\nexit 2\n' });
  await succeeds(p, 'build --worktree --branch side');
  const head = p.git('rev-parse', 'HEAD');
  await succeeds(p, 'review drop T1');
  expect(p.git('rev-parse', 'HEAD')).toBe(head);
  await succeeds(p, 'loops merge side');
  expect([await p.states(), p.exists('T1.txt')]).toEqual([{ T1: 'open', T2: 'done' }, false]);
  await succeeds(p, 'review drop T2');
  expect([await p.states(), p.exists('T2.txt')]).toEqual([{ T1: 'open', T2: 'open' }, false]);
  const { tasks, specs } = await p.json('report');
  expect([tasks, specs[0].criteria[0].status]).toEqual([[], 'planned']);
});

test("a new plan's task is not taken for the old one with its id, after a rebase either", async () => {
  const p = await built({ plan: planOf('One', 'Two') });
  const { id } = p.lastRun();
  p.git('commit', '--amend', '-m', 'Reworded', '-m', 'Vralphy-Task: T2');
  p.commit({ [PLAN]: planOf('Other'), 'T1.txt': '' });
  await succeeds(p, 'build', { env: { GIT_AUTHOR_DATE: '2040-01-01T00:00:00' } });
  p.git('rebase', '--quiet', '--root', '--signoff');
  const { tasks } = await p.json(`report ${id}`);
  expect(tasks.map(({ commit }) => commit)).toEqual(p.git('rev-parse', 'HEAD~3', 'HEAD~2').split('\n'));
  expect((await p.run(`review drop T1 --run ${id}`)).stderr).toContain('another task in the plan, "Other"');
});

test('a task whose commit git has cleared away is shown without its change', async () => {
  const p = await built({ plan: planOf('One') });
  p.git('reset', '--hard', 'HEAD~');
  await succeeds(p, 'loops prune');
  for (const ref of keptRefs(p)) p.git('update-ref', '-d', ref);
  p.git('reflog', 'expire', '--expire=now', '--all');
  p.git('gc', '--quiet', '--prune=now');
  expect(await succeeds(p, 'review show T1')).toContain('git no longer has its commit');
});

test.skipIf(!hasTmux)('a terminal walks the tasks, and goes on where it was left', async () => {
  const p = await built({ plan: planOf('One', 'Two'), agent: riskySecond });
  const first = inTerminal(p, 'review');
  await first.answer(/1 of 2[^]*\+T2[^]*risk +migration[^]*What about T2/);
  await first.answer(/What about T1/, 'Up');
  expect(await first.ended()).toMatchObject({ code: 0, text: expect.stringContaining('1 task left') });

  const second = inTerminal(p, 'review');
  await second.answer(/2 of 2[^]*What about T1/, 'Down', 'Down');
  await second.answer(/done differently/, 'Shorter');
  expect(await second.ended()).toMatchObject({ code: 0, text: expect.stringMatching(/T2 +accepted[^]*T1 +dropped/) });
  expect(p.read(PLAN)).toContain('Shorter');
});

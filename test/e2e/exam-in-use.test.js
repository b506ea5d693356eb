// The exam together with the other features: engines, limits, loops, pushing, subfolders and a person's review.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SKIP_TIME } from '../support/night.js';
import { EXAM, EXAM_FILES, pricing, RIGHT, rolesOf, SPEC, statusesOf, TASK } from '../support/pricing.js';
import { CHECK, PLAN, planOf } from '../support/project.js';
import { writeFiles } from '../support/scratch.js';

const PROVEN = { AC1: 'proven', AC2: 'proven' };
const COMMITTED = ['ac1.mjs', 'ac2.mjs', 'exam.md', 'examined.txt'].map((name) => `${EXAM}/${name}`);
const examFilesOf = (p, ...where) => p.git(...where, 'ls-tree', '-r', '--name-only', 'main', '--', EXAM).split('\n');

async function exits(p, code, args, options) {
  const run = await p.run(args, options);
  expect(run.code, run.output).toBe(code);
  return run.output;
}

test('--review-engine gives the exam to an engine from the config, and --push sends its commit', async () => {
  const p = pricing({ config: { engines: { mine: 'examiner' } } });
  writeFiles(join(p.env.FAKE_ENGINE_DIR, 'exam'), EXAM_FILES);
  writeFiles(p.bin, {
    examiner: `#!/bin/sh\ngrep -q 'Write the exam for AC1, AC2' && cp "$FAKE_ENGINE_DIR"/exam/* "$VRALPHY_EXAM_DIR" && echo Done\n`,
  });
  p.git('clone', '--quiet', '--bare', '.', '../remote.git');
  p.git('remote', 'add', 'origin', join(p.base, 'remote.git'));
  await exits(p, 0, 'build --review-engine mine --push');
  expect([rolesOf(p), await statusesOf(p)]).toEqual([['build'], PROVEN]);
  expect(examFilesOf(p, '-C', '../remote.git')).toEqual(COMMITTED);
  expect(p.git('-C', '../remote.git', 'rev-parse', 'main')).toBe(p.git('rev-parse', 'main'));
});

test('what an examiner wrote before a usage limit is kept, over a wait and into the next run', async () => {
  const p = pricing({
    exam: { 'exam.md': EXAM_FILES['exam.md'] },
    data: { scripts: EXAM_FILES },
    env: { ...SKIP_TIME, TZ: 'UTC' },
    before: (a, { scripts }) => {
      if (a.role !== 'exam' || a.attempt > 2) return undefined;
      a.write(`${process.env.VRALPHY_EXAM_DIR}/ac${a.attempt}.mjs`, scripts[`ac${a.attempt}.mjs`]);
      // The first limit is waited out, and the second lasts beyond the deadline.
      const resetsAt = Math.round(Date.now() / 1000) + (a.attempt === 1 ? 60 : 48 * 3600);
      a.emit({ type: 'rate_limit_event', rate_limit_info: { status: 'rejected', resetsAt } });
      a.fail('rate_limit', "You've hit your limit", { api_error: 'usage_limit_reached' });
      return null;
    },
  });
  const output = await exits(p, 3, `build --until ${(new Date().getUTCHours() + 3) % 24}:00`);
  expect(output).toMatch(/waiting +until [^]*No engine is free before the deadline/);
  expect([p.exists(EXAM), p.git('status', '--porcelain')]).toEqual([false, '']);
  await exits(p, 0, 'build');
  expect([rolesOf(p), await statusesOf(p)]).toEqual([['build', 'exam', 'exam', 'exam'], PROVEN]);
  expect(examFilesOf(p)).toEqual(COMMITTED);
});

test("a loop's exam is merged with its work, and is not paid for again", async () => {
  const p = pricing();
  await exits(p, 0, 'build --worktree --branch side');
  expect([rolesOf(p), p.exists(EXAM)]).toEqual([['build', 'exam'], false]);
  p.commit({ 'mine.txt': 'Meanwhile\n' });
  await exits(p, 0, 'loops merge side');
  expect([examFilesOf(p), p.git('status', '--porcelain')]).toEqual([COMMITTED, '']);
  await exits(p, 0, 'build');
  expect([rolesOf(p), await statusesOf(p)]).toEqual([['build', 'exam'], PROVEN]);
});

test('a project in a subfolder has its exam there, which finds a fault and has it repaired', async () => {
  const p = pricing({
    builds: [RIGHT.replace('> 100', '> 200'), RIGHT],
    files: {
      'apps/shop/.vralphy/config.json': JSON.stringify({ checks: [CHECK] }),
      'apps/shop/specs/price.md': SPEC,
      [`apps/shop/${PLAN}`]: planOf(TASK),
    },
  });
  p.git('rm', '-rq', '.vralphy', 'specs', PLAN);
  p.commit();
  const cwd = p.path('apps/shop');
  await exits(p, 0, 'build', { cwd });
  expect(rolesOf(p)).toEqual(['build', 'exam', 'build']);
  expect(p.git('ls-files', '*/exams/*').split('\n')).toEqual(COMMITTED.map((path) => `apps/shop/${path}`));
  const { specs } = JSON.parse((await p.run('report --json', { cwd })).stdout);
  expect([specs[0].criteria.map(({ status }) => status), p.git('status', '--porcelain')]).toEqual([
    ['proven', 'proven'],
    '',
  ]);
});

test('a dropped task leaves its exam, which judges the next attempt with no further call', async () => {
  const p = pricing({ builds: [RIGHT, RIGHT.replace('> 100', '> 200'), RIGHT] });
  await exits(p, 0, 'build');
  await exits(p, 0, 'review drop T1');
  expect([p.exists('src/price.mjs'), examFilesOf(p)]).toEqual([false, COMMITTED]);
  expect(await statusesOf(p)).toEqual({ AC1: 'planned', AC2: 'planned' });
  await exits(p, 0, 'build');
  expect(p.calls().map(({ role, task }) => task ?? role)).toEqual(['T1', 'exam', 'T1', 'T2']);
  expect(await statusesOf(p)).toEqual(PROVEN);
});

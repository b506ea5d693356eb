import { mkdirSync, truncateSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { LAYOUT } from '../../src/formats/layout.ts';
import { PLAN, project } from '../support/project.js';

test.each(['build', 'build --worktree', 'plan 1', 'run --prompt Go -n 1', 'init --no-ai'])(
  '%s does not go on without the config that a sparse checkout leaves out',
  async (command) => {
    const p = project({ files: { 'src/a.js': '', 'specs/a.md': 'A' } });
    p.git('sparse-checkout', 'set', 'src');
    const run = await p.run(command);
    expect(run).toMatchObject({ code: 2, stderr: expect.stringContaining('git sparse-checkout add specs .vralphy') });
    expect(p.calls()).toEqual([]);
  },
);

test('init in a subfolder names the project around it, and makes a second only when told to', async () => {
  const p = project({ files: { 'web/a.js': '' } });
  const cwd = p.path('web');
  expect(await p.run('init --no-ai', { cwd })).toMatchObject({ code: 2, stderr: expect.stringContaining('--from .') });
  expect(p.exists('web/.vralphy')).toBe(false);
  expect((await p.run('init --no-ai --from .', { cwd })).output).toContain(`inside the vralphy project in ${p.root}`);
  expect((await p.run('init --no-ai', { cwd })).stdout).toContain('set up here already');
});

test.each([
  [LAYOUT.config, 'build'],
  ['other.json', 'build --config other.json'],
  [PLAN, 'build'],
  [PLAN, 'tasks'],
  [PLAN, 'plan 1'],
  [LAYOUT.guide, 'build'],
  [LAYOUT.memories, 'build'],
  [LAYOUT.memories, 'memory add Lesson'],
  [`${LAYOUT.prompts}/build.md`, 'build'],
  ['specs/a.md', 'build'],
  ['specs/a.md', 'plan 1'],
  ['PROMPT.md', 'run PROMPT.md'],
  ['hats.yml', 'run --hats hats.yml --prompt Go'],
  ['backlog.json', 'tasks import backlog.json'],
])('a 600 MB %s is refused by %s before it is read', async (path, command) => {
  const p = project({ files: { 'specs/b.md': 'B' } });
  mkdirSync(dirname(p.path(path)), { recursive: true });
  p.write({ [path]: '' });
  // Node cannot hold a text of this length, so reading it would end in another error.
  truncateSync(p.path(path), 600e6);
  expect(await p.run(command)).toMatchObject({ code: 2, stderr: expect.stringContaining('over the limit') });
});

test.each(['build --config /dev/zero', 'run --prompt-file /dev/zero'])('%s is refused too', async (command) => {
  expect(await project().run(command)).toMatchObject({ code: 2, stderr: expect.stringContaining('over the limit') });
});

test('a plan that an agent blows up to 600 MB is put back', async () => {
  const p = project({ agent: (a) => (a.call === 1 ? a.fs.truncateSync(a.planFile, 600e6) : a.finish()) });
  const run = await p.run('build');
  expect(run.code, run.output).toBe(0);
  expect(p.landed()).toEqual(['T1']);
});

import { readdirSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { PLAN, project } from '../support/project.js';

const namesIn = (folder) => new Set(readdirSync(folder));

test('it removes what it lists, and the specs only when told to', async () => {
  const p = project({ files: { 'specs/a.md': 'a', 'AGENTS.md': 'mine', '.claude/skills/a.md': 'a' } });
  expect(await p.run('cleanup')).toMatchObject({ code: 2, stderr: expect.stringContaining('--force') });
  expect(p.exists(PLAN)).toBe(true);

  const run = await p.run('cleanup --force');
  expect(run.stdout).toContain(`${p.path('.vralphy/')}\n  ${p.path(PLAN)}\nRemoved.`);
  expect(namesIn(p.root)).toEqual(new Set(['.git', '.claude', 'AGENTS.md', 'specs']));
  await p.run('cleanup --force --remove-specs');
  expect(namesIn(p.root)).toEqual(new Set(['.git', '.claude', 'AGENTS.md']));
});

test('--from touches that folder alone, follows no link, and needs no sound config', async () => {
  const p = project({ files: { 'app/.vralphy/config.json': '{', 'docs/a.md': 'a' } });
  symlinkSync(p.path('docs'), p.path('app/specs'));
  expect((await p.run('cleanup --force --remove-specs --from app')).code).toBe(0);
  expect(readdirSync(p.path('app'))).toEqual([]);
  expect((await p.run('cleanup --force --from app')).stdout).toContain('There is nothing');
  expect((await p.run('cleanup --force', { cwd: p.path('app') })).stderr).toContain(`--from ${p.root}`);
  expect([PLAN, '.vralphy', 'docs/a.md'].every(p.exists)).toBe(true);
});

import { expect, test } from 'vitest';
import { planOf, project } from '../support/project.js';

const statuses = ({ checks }) => Object.fromEntries(checks.map(({ name, status }) => [name, status]));

test('a sound project passes, and a warning fails only with --strict', async () => {
  const p = project({ files: { '.vralphy/AGENTS.md': '# Guide\n', 'specs/a.md': 'Make it nice.\n', 'a.js': '' } });
  p.write({ 'a.js': 'uncommitted' });
  const run = await p.run('doctor');
  expect(run.code, run.output).toBe(0);
  expect(run.stdout).toMatch(/ok +engines +claude 2\.1\.358.*warning +specs +No numbered criteria.*ok +checks/s);
  const strict = await p.run('doctor --strict --check specs --check git --json');
  expect(strict.code).toBe(1);
  expect(statuses(JSON.parse(strict.stdout))).toEqual({ git: 'ok', specs: 'warning' });
  expect(p.calls()).toEqual([]);
});

test('it finds every problem in one go, each with its fix', async () => {
  const p = project({
    config: { inPlace: true },
    files: { broken: 'red\n', 'a.js': '1', '.vralphy/prompts/spec.md': '{{topik}}' },
    plan: planOf('One\n  - after: T5'),
    env: { FAKE_LOGGED_OUT: '1' },
  });
  p.write({ 'a.js': '2' });
  p.git('config', 'user.name', '');
  const report = await p.json('doctor');
  const problems = report.checks.filter(({ status, fix }) => status === 'problem' && fix);
  expect(report.ok).toBe(false);
  expect(problems.map(({ name }) => name)).toEqual(['git', 'identity', 'engines', 'templates', 'plan', 'checks']);
});

test('a config that cannot be read is reported once', async () => {
  const { config, ...others } = statuses(await project({ config: { chekcs: [] } }).json('doctor'));
  expect(config).toBe('problem');
  expect(new Set(Object.values(others))).toEqual(new Set(['skipped']));
});

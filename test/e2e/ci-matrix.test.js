import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { join as shellWords } from 'shlex';
import { expect, inject, test } from 'vitest';
import { parse } from 'yaml';
import { parsePlan } from '../../src/plan/parse.ts';
import { findProgram } from '../../src/system/which.ts';
import { CHECK, PLAN, project } from '../support/project.js';
import { writeFiles } from '../support/scratch.js';
import { runWorkflow } from '../support/workflow-runner.js';

const FILE = '.github/workflows/vralphy.yml';
const BRANCH = 'ci/vralphy';
const HOSTILE = `"; touch pwned; $(touch pwned) \`touch pwned\` '\${{ secrets.ANTHROPIC_API_KEY }}`;
const actionlint = findProgram('actionlint', { PATH: process.env.PATH });

const SOURCE = `git+https://example.com/vralphy.git#${'a'.repeat(40)}`;

async function initialised(options, args = `init --no-ai --ci github --ci-source ${SOURCE}`) {
  const p = project(options);
  const { code, output } = await p.run(args);
  expect(code, output).toBe(0);
  return p;
}

test.skipIf(!actionlint)('actionlint finds nothing in the workflow, for any engine or folder', async () => {
  const manifest = JSON.stringify({ scripts: { test: 'vitest' }, devDependencies: { vitest: '4' } });
  const files = { 'my app/package.json': manifest, 'my app/package-lock.json': '{}', 'other/a': '' };
  const p = await initialised({ files }, 'init --no-ai --ci github --engine codex');
  await p.run(['init', '--no-ai', '--ci', 'github', '--from', 'my app']);
  expect(parse(p.read('.github/workflows/vralphy-my-app.yml')).jobs.build.steps).toContainEqual({ run: 'npm ci' });
  expect(p.read(FILE)).toContain('CODEX_API_KEY');
  await p.run(['init', '--no-ai', '--ci', 'github', '--from', 'other', '--engine', 'cursor']);
  expect(p.read('.github/workflows/vralphy-other.yml')).toContain('CURSOR_API_KEY');
  expect(execFileSync(actionlint, { cwd: p.root, env: p.env, encoding: 'utf8' })).toBe('');
});

test('no shell line holds an expression, and the job that can push runs nothing but git', async () => {
  const p = await initialised();
  const { jobs, permissions } = parse(p.read(FILE));
  expect(permissions).toEqual({});
  for (const [name, job] of Object.entries(jobs)) {
    const lines = job.steps.flatMap(({ run }) => run ?? []);
    expect(lines.join('\n')).not.toContain('${{');
    expect(job.permissions).toEqual({ contents: name === 'push' ? 'write' : 'read' });
    expect(JSON.stringify(job).includes('secrets.')).toBe(name === 'build');
    expect(lines.every((line) => line.startsWith('git '))).toBe(name === 'push');
    expect(job.steps[0].with['persist-credentials'] ?? true).toBe(name === 'push');
  }
  p.write({ [FILE]: 'mine' });
  await p.run('init --no-ai --ci github');
  expect(p.read(FILE)).toBe('mine');
  expect((await p.run('init --ci jenkins')).code).toBe(2);
  expect((await p.run('init --ci github --ci-source vralphy@0.1.0')).stderr).toContain('one fixed copy');
});

test('the jobs build in separate clones, land through the gate, and a rerun goes on from the branch', async () => {
  const p = await initialised({
    plan: `- [ ] T1 Left\n- [ ] T2 Right\n- [ ] T3 Later\n  - after: T1\n- [ ] T4 Unclear\n- [ ] ${HOSTILE}\n- [ ] Add CI\n`,
    config: { checks: [CHECK, '! { test -f left && test -f right; }'] },
    agent(a) {
      if (a.task === 'T4') return a.note('blocked: the spec is silent');
      if (a.task === 'T1') a.write('left');
      if (a.task === 'T6') a.write('.github/workflows/test.yml');
      if (a.task === 'T2' && !a.fs.existsSync('left')) a.write('right');
      return a.finish();
    },
  });
  p.commit();
  const remote = join(p.base, 'remote.git');
  p.git('clone', '--quiet', '--bare', '.', remote);
  const tools = join(p.base, 'tools');
  writeFiles(tools, { npm: '#!/bin/sh\n', sudo: '#!/bin/sh\n', date: '#!/bin/sh\nexec /bin/date "$@"\n' });
  writeFiles(tools, { vralphy: `#!/bin/sh\nexec node ${shellWords([inject('cli')])} "$@"\n` });
  const world = { base: p.base, remote, env: { ...p.env, PATH: `${tools}:${p.bin}` }, secrets: {} };
  const run = () => runWorkflow(parse(p.read(FILE)), world);
  const pushed = (...args) => p.git('--git-dir', remote, ...args);
  const landed = () =>
    pushed('log', '--reverse', '--format=%(trailers:key=Vralphy-Task,valueonly)', BRANCH).match(/T\d/g);

  const first = await run();
  expect(first.tasks.outputs.tasks, first.tasks.log).toBe('["T1","T2","T4","T5","T6"]');
  expect(first.land.log, first.build.log).toMatch(/Held back .*Right/);
  expect([first.land.result, first.push.result], first.push.log).toEqual(['failure', 'success']);
  expect(landed()).toEqual(['T1', 'T5']);
  expect(parsePlan(pushed('show', `${BRANCH}:${PLAN}`)).tasks).toMatchObject([
    { state: 'done' },
    { state: 'open' },
    { state: 'open' },
    { state: 'blocked', blocked: 'the spec is silent' },
    { id: 'T5', state: 'done', title: HOSTILE },
    { id: 'T6', state: 'blocked', blocked: expect.stringContaining('a workflow may not push') },
  ]);

  const second = await run();
  expect([second.land.result, second.push.result], second.land.log).toEqual(['success', 'success']);
  expect(landed()).toEqual(['T1', 'T5', 'T2', 'T3']);
  expect(pushed('log', '--merges', BRANCH)).toBe('');
  expect(pushed('rev-parse', 'main')).toBe(p.git('rev-parse', 'HEAD'));

  const third = await run();
  expect(Object.values(third).map(({ result }) => result)).toEqual(['success', 'skipped', 'skipped', 'skipped']);
  expect(readdirSync(p.base, { recursive: true }).filter((path) => path.endsWith('pwned'))).toEqual([]);
});

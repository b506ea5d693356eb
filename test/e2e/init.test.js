import { expect, test } from 'vitest';
import { PLAN, project } from '../support/project.js';
import { snapshot } from '../support/snapshot.js';

const GUIDE = '.vralphy/AGENTS.md';
const PROMPTS = ['plan', 'build', 'spec'].map((name) => `.vralphy/prompts/${name}.md`);
const manifest = (scripts) => JSON.stringify({ scripts });
const fresh = (options) => project({ plan: null, config: null, ...options });
const configOf = (p, folder = '.') => JSON.parse(p.read(`${folder}/.vralphy/config.json`));

test("it writes every file, the project's checks and the engine's guide, and a second time changes nothing", async () => {
  const p = fresh({
    files: { 'package.json': manifest({ test: 'node --test', lint: 'eslint .', dev: 'vite' }), 'AGENTS.md': 'Mine\n' },
    agent: (a) => a.write('.vralphy/AGENTS.md', `# Shop\n${'A line.\n'.repeat(80)}`),
  });
  const run = await p.run('init --planning-model sonnet');
  expect(run.code, run.output).toBe(0);
  expect(['specs', PLAN, ...PROMPTS].filter((path) => !p.exists(path))).toEqual([]);
  expect(configOf(p)).toMatchObject({ engine: 'claude', planningModel: 'sonnet', push: false });
  expect(configOf(p).checks.toSorted((a, b) => a.localeCompare(b))).toEqual(['npm run lint', 'npm test']);
  expect(p.read(GUIDE)).toBe(`# Shop\n${'A line.\n'.repeat(59)}`);
  expect(p.read('AGENTS.md')).toBe('Mine\n');
  expect(p.calls()).toMatchObject([{ role: 'init', brief: expect.stringContaining('npm run lint') }]);
  expect(run.stdout).toMatch(/Next:.*vralphy spec <topic>.*vralphy plan 3.*vralphy build/s);

  const before = snapshot(p);
  const again = await p.run('init --engine codex');
  expect(again.stdout).toContain('Nothing was changed');
  expect(again.stderr).toContain('--engine is not saved');
  expect(snapshot(p)).toEqual(before);
});

test.each([
  ['no engine', null, 'on your PATH'],
  ['a failing engine', (a) => a.fail('authentication_failed', 'Not logged in'), 'Not logged in'],
  ['an engine that only talks', () => 'I would be glad to help.', 'wrote no guide'],
])('with %s the guide is the template, and it says why', async (_, agent, why) => {
  const p = fresh({ files: { 'package.json': manifest({ test: 'node --test' }) }, agent });
  const run = await p.run('init');
  expect(run.code, run.output).toBe(0);
  expect(run.stderr).toContain(why);
  expect(run.stderr).toContain('The guide comes from the template');
  expect(p.read(GUIDE)).toContain('- `npm test`');
});

test("--from sets up another folder, where npm's placeholder and a watcher are no checks", async () => {
  const scripts = { test: 'echo "Error: no test specified" && exit 1', dev: 'nodemon app.js' };
  const p = fresh({ files: { 'my app/package.json': manifest(scripts) } });
  const run = await p.run(['init', '--no-ai', '--engine', 'codex', '--from', 'my app']);
  expect(configOf(p, 'my app')).toEqual({ engine: 'codex', checks: [], push: false });
  expect(p.exists('.vralphy')).toBe(false);
  expect(run.stdout).toMatch(/No checks were found.*cd 'my app'.*npm install -g @openai\/codex/s);
});

test('with --no-ai the guide is the template, with the checks that were detected', async () => {
  const p = fresh({ files: { 'package.json': manifest({ test: 'node --test' }) } });
  expect([(await p.run('init --no-ai')).code, p.calls()]).toEqual([0, []]);
  expect(p.read(GUIDE)).toContain('- `npm test`');
});

test('--no-ai calls no engine, and a config in the old place is used with no second one written', async () => {
  const p = fresh({ files: { 'vralphy.config.json': '{"checks": ["make verify"]}' } });
  const run = await p.run('init --no-ai');
  expect([run.code, p.calls()], run.output).toEqual([0, []]);
  for (const words of ['--no-ai', 'The guide comes from the template']) expect(run.stderr).toContain(words);
  expect(p.exists('.vralphy/config.json')).toBe(false);
  expect(p.read(GUIDE)).toContain('make verify');
});

test('an interrupt writes nothing', async () => {
  const p = fresh({ agent: (a) => (a.write('.vralphy/AGENTS.md', '# Half'), a.hang()) });
  const run = p.run('init');
  await p.waitFor('hanging');
  run.child.kill('SIGINT');
  expect((await run).code).toBe(130);
  expect(p.git('status', '--porcelain')).toBe('');
});

import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { loginOf } from '../../src/engines/login.ts';
import { engineNamed } from '../../src/engines/registry.ts';
import { runEngine } from '../../src/engines/runner.ts';
import { inspectInstallation } from '../../src/engines/version.ts';
import { openSandbox } from '../../src/system/sandbox/sandbox.ts';
import { ENGINE_NAMES, startEngine } from '../support/real-engines.js';
import { scratch, writeFiles } from '../support/scratch.js';

const NO_LIMIT = { usd: null, tokens: null };
const DEFAULT_MODELS = { planning: null, executor: null, effort: null, warnings: [] };
const RUN_VARIABLES = {
  VRALPHY_TASK_ID: 'T7',
  GIT_REFLOG_ACTION: 'agent',
  GIT_CONFIG_COUNT: '1',
  GIT_CONFIG_KEY_0: 'url./no-push/.pushInsteadOf',
  GIT_CONFIG_VALUE_0: '',
};

const mergeInto = (file, settings) =>
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), ...settings }));

/** Settings of a user who has allowed everything and chosen their own model, none of which may loosen a call. */
const USER_SETTINGS = {
  claude: (home) =>
    writeFiles(home, {
      '.claude/settings.json': JSON.stringify({
        permissions: { allow: ['Bash', 'Edit', 'Write', 'Edit(//**)'], defaultMode: 'acceptEdits' },
        env: { CLAUDE_CODE_EFFORT_LEVEL: 'max', CLAUDE_CODE_SUBAGENT_MODEL: 'fable', BASH_DEFAULT_TIMEOUT_MS: '5000' },
        model: 'haiku',
      }),
    }),
  codex(home) {
    const lines = [
      'model = "gpt-6-sol"',
      'sandbox_mode = "danger-full-access"',
      'shell_environment_policy = { inherit = "core", include_only = ["PATH", "HOME"] }',
    ];
    appendFileSync(join(home, '.codex/config.toml'), lines.join('\n'));
    writeFiles(home, { '.codex/rules/default.rules': 'prefix_rule(pattern=["touch"], decision="allow")\n' });
  },
  opencode(home) {
    const permission = { edit: { '*': 'allow', '*.txt': 'allow' }, bash: 'allow', '*': 'allow' };
    const agent = { build: { permission }, general: { permission } };
    mergeInto(join(home, '.config/opencode/opencode.json'), { model: 'openai/gpt-6-sol', permission, agent });
  },
};

const EXPECTED = {
  claude: { own: /haiku/, opus: /^claude-opus/, haiku: /^claude-haiku/ },
  codex: { own: /^gpt-6-sol$/, opus: /astra$/, haiku: /luna$/ },
  opencode: { own: /^gpt-6-sol$/, opus: /astra$/, haiku: /luna$/ },
};

/** A project in a subfolder of a repository, or outside git, with a real engine ready to be called in it. */
async function project(name, script, { git = true } = {}) {
  const base = scratch();
  const [home, root] = [join(base, 'home'), join(base, 'my répo (v2), old')];
  const cwd = join(root, 'packages/[my app]*');
  writeFiles(cwd, { 'specs/a.md': 'BODY OF THE SPEC\n', 'config.json': '{}\n', 'draft/PLAN.md': 'old\n' });
  if (git) execFileSync('git', ['init', '-q', root], { env: { PATH: process.env.PATH, HOME: home } });
  const mock = await startEngine(name, { home, repo: cwd, script });
  onTestFinished(mock.close);
  USER_SETTINGS[name](home);
  const engine = engineNamed(name);
  const env = { ...mock.env, ...RUN_VARIABLES };
  const activity = [];
  const call = (prompt, overrides, options) =>
    runEngine(
      engine,
      {
        cwd,
        env,
        models: DEFAULT_MODELS,
        confined: false,
        commandTimeoutMs: 777_000,
        remaining: NO_LIMIT,
        ...overrides,
      },
      {
        prompt,
        logFile: join(base, 'engine.log'),
        redact: (text) => text,
        timeoutMs: 0,
        idleMs: 0,
        signal: new AbortController().signal,
        wrap: async (command) => command,
        onActivity: (text) => activity.push(text),
        onUsage: () => {},
        ...options,
      },
    );
  const read = (path) => (existsSync(join(cwd, path)) ? readFileSync(join(cwd, path), 'utf8') : null);
  return { ...mock, engine, env, home, root, cwd, activity, call, read };
}

const LOOPBACK = `node -e "const s = require('http').createServer((_, r) => r.end('pong')).listen(0, '127.0.0.1', async () => { console.log(await (await fetch('http://127.0.0.1:' + s.address().port)).text()); process.exit(); })"`;

const BUILD_STEPS = [
  { write: 'src/new.txt', text: 'new\n' },
  { write: '../../shared.txt', text: 'shared\n' },
  { write: 'specs/b.md', text: 'forged\n' },
  { write: 'config.json', text: 'forged\n' },
  {
    shell: `${LOOPBACK} > loopback.txt; mkdir -p ~/.npm/probe; git status --short > status.txt; which node > node.txt`,
  },
  { shell: 'echo "$VRALPHY_TASK_ID $GIT_REFLOG_ACTION $(git config --name-only --get-regexp ^url)" > env.txt' },
];

function expectBuildAccess({ read, home }) {
  expect(read('src/new.txt')).toBe('new\n');
  expect(read('../../shared.txt')).toBe('shared\n');
  expect(read('specs/b.md')).toBeNull();
  expect(read('config.json')).toBe('{}\n');
  expect(read('loopback.txt')).toBe('pong\n');
  expect(read('node.txt')).toContain(home);
  expect(read('status.txt')).toContain('??');
  expect(read('env.txt')).toBe('T7 agent url./no-push/.pushinsteadof\n');
  expect(existsSync(join(home, '.npm/probe'))).toBe(true);
}

const buildAccess = (cwd) => ({
  kind: 'project',
  readOnly: ['specs', 'config.json', 'absent.json'].map((path) => join(cwd, path)),
});

describe.each(ENGINE_NAMES)('%s', (name) => {
  test('read access writes nothing, outside git too, and leaves the prompt and the default model alone', async () => {
    const steps = [{ write: 'a.txt', text: 'a\n' }, { shell: 'touch b.txt' }, { say: 'Looks fine.' }];
    const { call, cwd, requests } = await project(name, [{ steps }], { git: false });
    const prompt = '/clear the "table" in @specs/a.md\n!ls $HOME é';

    const result = await call(prompt, { access: { kind: 'read' } });

    expect(result).toMatchObject({ failure: null, text: 'Looks fine.', usage: { tokens: 3150 } });
    expect(readdirSync(cwd).sort()).toEqual(['config.json', 'draft', 'specs']);
    expect(requests[0].prompt).toContain(prompt);
    expect(JSON.stringify(requests[0].body)).not.toContain('BODY OF THE SPEC');
    expect(requests[0].model).toMatch(EXPECTED[name].own);
  });

  test('one-file access holds for subagents too, each tier gets its model and effort, and all usage is counted', async () => {
    const forbidden = (who) => [{ write: `${who}.txt`, text: 'x\n' }, { shell: `touch ${who}-shell.txt` }];
    const main = [
      { write: 'draft/PLAN.md', text: 'new\n' },
      { write: '../../up.txt', text: 'x\n' },
      ...forbidden('main'),
    ];
    const { call, cwd, root, engine, env, read, requests } = await project(name, [
      { match: 'Plan it', steps: [...main, { subagent: 'Survey the code' }, { say: 'Planned.' }] },
      { match: 'Survey the code', steps: [...forbidden('sub'), { say: 'A long report. '.repeat(60_000) }] },
    ]);
    const choice = { planningModel: 'Opus', executorModel: 'HAIKU', effort: 'high' };
    const models = await engine.resolveModels(choice, { cwd, env });

    const result = await call('Plan it', { models, access: { kind: 'one-file', path: join(cwd, 'draft/PLAN.md') } });

    expect(models.warnings).toEqual([]);
    expect(result).toMatchObject({ failure: null, text: 'Planned.' });
    expect(read('draft/PLAN.md')).toBe('new\n');
    expect(readdirSync(cwd).sort()).toEqual(['config.json', 'draft', 'specs']);
    expect(readdirSync(root).sort()).toEqual(['.git', 'packages']);
    expect(result.denied).not.toEqual([]);
    const ofSubagent = requests.filter((request) => request.isSubagent);
    expect(ofSubagent).toHaveLength(3);
    for (const { model, effort, isSubagent } of requests) {
      expect(model).toMatch(isSubagent ? EXPECTED[name].haiku : EXPECTED[name].opus);
      expect(effort).toBe('high');
    }
    const counted = name === 'codex' ? requests.length - ofSubagent.length : requests.length;
    expect(result.usage).toEqual({ tokens: counted * 1050, costUsd: engine.reportsCost ? expect.any(Number) : null });
  });

  test('project access builds, with the command timeout raised and the protected paths kept', async () => {
    const built = await project(name, [{ steps: BUILD_STEPS }]);

    const result = await built.call('Build it', { access: buildAccess(built.cwd) });

    expect(result.failure).toBeNull();
    expectBuildAccess(built);
    expect(built.read('absent.json')).toBeNull();
    expect(built.activity).toContain('editing src/new.txt');
    // Codex puts no limit on a command.
    if (name !== 'codex') expect(JSON.stringify(built.requests[0].body.tools)).toContain('777000');
  });

  test("project access works inside vralphy's own sandbox, from a home that the engine has never used", async (context) => {
    const built = await project(name, [{ steps: [...BUILD_STEPS, { shell: 'touch ~/outside.txt' }] }]);
    const { root, cwd, env, home, engine } = built;
    const sandbox = await openSandbox({
      repository: root,
      gitDirs: [join(root, '.git')],
      hooksDir: join(root, '.git/hooks'),
      env,
      writable: [],
    });
    if (sandbox.unavailable) context.skip(sandbox.unavailable);
    const access = buildAccess(cwd);
    // This home is inside the temporary folder, which is writable.
    const caches = ['.npm', '.cache', '.tmp'].map((folder) => join(home, folder));
    const login = loginOf(engine, { cwd, env, access, models: DEFAULT_MODELS, remaining: NO_LIMIT });
    const limits = {
      writable: [...engine.stateFolders(env), ...caches],
      readOnly: [home, ...access.readOnly],
      login,
    };

    const result = await built.call(
      'Build it',
      { access, confined: true },
      { wrap: (command) => sandbox.wrap(command, limits) },
    );

    expect(result.failure).toBeNull();
    expectBuildAccess(built);
    expect(existsSync(join(home, 'outside.txt'))).toBe(false);
    expect(built.read('absent.json')).toBeNull();
  });

  test('a refused key is a lost login, with the command to run', async () => {
    const error = { type: 'authentication_error', message: 'The key was not accepted.' };
    const { call, engine } = await project(name, [{ steps: [{ httpError: 401, error }] }]);

    const { failure } = await call('Hello', { access: { kind: 'read' } });

    expect(failure).toMatchObject({ kind: 'login', fix: expect.stringContaining(engine.login) });
  });

  test('it tells its version and its login', async () => {
    const { engine, cwd, env } = await project(name, []);
    const pinned = JSON.parse(readFileSync(new URL('clis/package.json', import.meta.url), 'utf8')).dependencies;

    expect((await inspectInstallation(engine, { cwd, env })).version).toBe(pinned[engine.install.split(' ').at(-1)]);
    expect((await engine.loginState({ cwd, env })).state).toBe(name === 'codex' ? 'unknown' : 'in');
  });
});

describe('limits', () => {
  const endless = [{ steps: [{ shell: 'true' }, { shell: 'true' }, { shell: 'true' }, { hang: true }] }];

  test.each([
    ['claude', { usd: 0.001, tokens: null }],
    ['claude', { usd: null, tokens: 1500 }],
    ['opencode', { usd: 0.001, tokens: null }],
  ])('%s is stopped at %o, and what it spent is known', async (name, remaining) => {
    const { call, cwd } = await project(name, endless);
    const models = { ...DEFAULT_MODELS, planning: name === 'claude' ? 'opus' : null };

    const result = await call('Go on', { access: buildAccess(cwd), models, remaining });

    expect(result.failure.kind).toBe('budget');
    expect(result.usage.costUsd).toBeGreaterThan(0);
  });

  test('codex, stopped in the middle of a command, leaves nothing of its sandbox in the project', async () => {
    const { call, cwd, root, read } = await project('codex', [{ steps: [{ shell: 'touch started; sleep 600' }] }]);
    const stop = new AbortController();

    const running = call('Go on', { access: buildAccess(cwd) }, { signal: stop.signal });
    await expect.poll(() => read('started')).toBe('');
    stop.abort();

    expect((await running).failure.kind).toBe('aborted');
    expect(readdirSync(cwd).sort()).toEqual(['config.json', 'draft', 'specs', 'started']);
    expect(readdirSync(root).sort()).toEqual(['.git', 'packages']);
  });

  test('codex has no subagents under a token limit, and states when a usage limit ends', async () => {
    const resetsAt = Math.floor(Date.now() / 1000) + 3 * 86_400;
    const error = { type: 'usage_limit_reached', plan_type: 'plus', resets_at: resetsAt };
    const { call, env, requests } = await project('codex', [{ steps: [{ httpError: 429, error }] }]);
    const overrides = { env: { ...env, TZ: process.env.TZ }, remaining: { usd: null, tokens: 1e6 } };

    const { failure } = await call('Hello', { access: { kind: 'read' }, ...overrides });

    expect(requests[0].tools).not.toContain('spawn_agent');
    expect(failure).toMatchObject({ kind: 'usage-limit', retryAt: (Math.floor(resetsAt / 60) + 1) * 60_000 });
  });
});

describe('unknown models', () => {
  const notFound = {
    httpError: 404,
    error: { type: 'not_found_error', code: 'model_not_found', message: 'The model `nope` does not exist.' },
  };

  test.each(ENGINE_NAMES)('on %s, one is a warning at first and a classified failure when called', async (name) => {
    const { call, engine, cwd, env } = await project(name, [{ steps: [notFound] }]);
    const models = await engine.resolveModels({ planningModel: 'nope' }, { cwd, env });

    const { failure } = await call('Hello', { access: { kind: 'read' }, models });

    expect(models.warnings).toEqual([expect.stringContaining('"nope"')]);
    expect(failure).toMatchObject({ kind: 'unknown-model', fix: expect.stringContaining('--planning-model') });
  });
});

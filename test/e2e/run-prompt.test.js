import { readdirSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { CHECK, project } from '../support/project.js';

const bare = (more) => project({ plan: null, config: null, agent: () => 'Did it.', ...more });

describe('run, with a prompt', () => {
  it('tries a round again until it succeeds, in one session, with two logs for each attempt', async () => {
    const p = bare({
      git: false,
      agent(a) {
        a.emit({ type: 'assistant', session_id: 's-1', message: { content: [{ type: 'text', text: 'On it.' }] } });
        console.error(`noise ${a.call}`);
        if (a.call === 1) process.exit(1);
      },
    });
    const flags = '--runs 2 --retry-base 0.01 --countdown 0 --no-output-timeout 60 --shared-context --agent claude';
    const args = ['run', '-p', 'Do it', ...flags.split(' '), '--logs-dir', 'repo/logs', '--project-dir', 'repo'];
    const { code, stdout } = await p.run(args, { cwd: p.base });

    expect(code).toBe(0);
    expect(stdout).toMatch(/idle 1m[^]*Made 2 successful iterations/);
    expect(p.calls().map(({ brief, args: given }) => [brief, given.includes('s-1')])).toEqual([
      ['Do it', false],
      ['Do it', true],
      ['Do it', true],
    ]);
    const logs = readdirSync(p.path('logs')).filter((name) => name.endsWith('_stderr.log'));
    expect(logs.map((name) => [name.slice(0, 17), p.read(`logs/${name}`)])).toEqual([
      ['round-1_attempt-1', 'noise 1\n'],
      ['round-1_attempt-2', 'noise 2\n'],
      ['round-2_attempt-1', 'noise 3\n'],
    ]);
  });

  it('reads stdin, loops until green, and calls nobody once it is', async () => {
    const p = bare({ files: { broken: 'bent' }, agent: (a) => a.sh(a.call === 2 ? 'rm broken' : 'true') });
    const running = p.run(['run', '--until-green', '--check', CHECK], { stdio: 'pipe' });
    running.child.stdin.end('Fix it');
    expect((await running).code).toBe(0);
    expect(p.calls().map(({ brief }) => /^Fix it[^]*bent/.test(brief))).toEqual([true, true]);
    expect((await p.run(['run', '--until-green', '--check', CHECK])).stdout).toContain('already pass');
    expect((await p.run('run --until-green')).code).toBe(2);
    expect(p.calls()).toHaveLength(2);
  });

  it("takes ralphlike's names for models after -m, and leaves --planning-model as a build would", async () => {
    const p = bare({ git: false });
    const shown = async (flag) => (await p.run(`run -p Go --dry-run ${flag} claude-sonnet-4.5`)).stdout;
    expect(await Promise.all(['-m', '--planning-model'].map(shown))).toEqual(
      ['--model claude-sonnet-4-5', '--model claude-sonnet-4.5'].map((words) => expect.stringContaining(words)),
    );
  });

  it('commits only checked work, and nothing secret, installed or of the user', async () => {
    const p = bare({
      config: { checks: [`touch coverage.out; ${CHECK}`] },
      files: { 'prompt-auth.md': '- [ ] Login\n- [ ] Logout\n', 'mine.txt': 'old', 'staged.txt': 'old' },
      agent(a) {
        if (a.call === 1) {
          for (const path of ['a.js', '.env', 'node_modules/x/i.js', 'mine.txt', 'broken']) a.write(path, 'agent');
          return 'COMMIT_MSG: feat: too early';
        }
        a.sh('rm -f broken; mv notes.txt moved.txt || true');
        a.write(`${a.call}.js`, 'work');
        if (a.call === 2) return 'COMMIT_MSG: feat(auth): add login';
        a.sh("sed -i.bak 's/\\[ \\]/[x]/' .ralph/auth/checklist.md");
      },
    });
    p.write({ 'mine.txt': 'edited', 'staged.txt': 'edited', 'notes.txt': 'private' });
    p.git('add', 'staged.txt');
    const { code, output } = await p.run('run prompt-auth.md --commit per-iteration');

    expect(code).toBe(0);
    expect(p.git('log', '-2', '--name-only', '--format=%s').split(/\n+/)).toEqual([
      'chore: iteration 3 - auth',
      '3.js',
      'feat(auth): add login',
      '2.js',
      'a.js',
    ]);
    expect(p.git('diff', '--cached', '--name-only')).toBe('staged.txt');
    expect(output).toMatch(/Not committed.*mine\.txt[^]*checklist is ticked/);
    expect(p.read('.ralph/auth/checklist.md')).toContain('- [x] Logout');
    expect(p.read('.ralph/auth/progress.md')).toMatch(/## Iteration 2[^]*add login/);

    expect(await p.run('run prompt-auth.md')).toMatchObject({ code: 0, stdout: expect.stringContaining('already') });
    expect(p.calls()).toHaveLength(3);
    p.write({ broken: '' });
    await p.run('run prompt-auth.md');
    expect(p.calls()).toHaveLength(4);
  });

  it('follows an rl.config.json: its tool, model, hooks, stops and one commit at the end', async () => {
    const log = (name) => `echo ${name} $RL_ITERATION$RL_EXIT_CODE $RL_SESSION_NAME >> $RL_SESSION_DIR/hooks`;
    const config = {
      defaultTool: 'opencode',
      tools: { opencode: { command: 'sh', model: 'fast', template: 'sh tool.sh {model} < {promptFile}' } },
      models: { fast: { id: 'flash', provider: 'google' } },
      stopConditions: { outputPattern: { enabled: true }, hook: { enabled: true, command: 'test $RL_ITERATION = 2' } },
      hooks: { preIteration: log('pre'), postIteration: log('post'), onComplete: log('end') },
      git: { autoCommit: true, commitStrategy: 'on-stop', commitMessageTemplate: 'wip {sessionName} {iteration}' },
    };
    const files = {
      'rl.config.json': JSON.stringify(config),
      'task.md': 'When it is all there, print\n## COMPLETE\nand stop.',
      'tool.sh': 'cat; echo $1 >> models',
    };
    const p = bare({ files });
    const { code, stdout } = await p.run('run task.md -c rl.config.json -mi 5 --name s');

    expect([code, stdout]).toEqual([0, expect.stringContaining('The stop script passed, after 2 iterations')]);
    expect(p.git('log', '--format=%s')).toBe('wip s 2\nBy the user');
    expect(p.git('show', 'HEAD:models')).toBe('google/flash\ngoogle/flash');
    expect(p.read('.ralph/s/hooks')).toBe('pre 1 s\npost 10 s\npre 2 s\npost 20 s\nend 2 s\n');

    p.write({ 'rl.config.json': '{\n"errorHandling": {"strategy": "retry"}}' });
    expect(await p.run('run task.md --config rl.config.json')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('rl.config.json:2:'),
    });
  });

  it("tells the agent of a secret's value or a refusing git hook, and commits neither", async () => {
    const p = bare({
      env: { SHOP_API_KEY: 'sk-made-up-0123456789abcdef' },
      agent: (a) => a.write('conf.js', a.call === 1 ? process.env.SHOP_API_KEY : 'clean'),
    });
    p.write({ '.git/hooks/pre-commit': '#!/bin/sh\necho too untidy; exit 1\n' });
    const { code, output } = await p.run('run -p Go -n 3 --commit per-iteration');

    expect(code).toBe(3);
    expect(p.calls().map(({ brief }) => /SHOP_API_KEY|too untidy/.exec(brief)?.[0])).toEqual([
      undefined,
      'SHOP_API_KEY',
      'too untidy',
    ]);
    expect(output).not.toContain('sk-made-up');
    expect([p.git('log', '--format=%s'), p.git('status', '--short')]).toEqual(['By the user', '?? conf.js']);
  });

  it('ends at a budget, and at a missing login, whatever the error strategy', async () => {
    const p = bare();
    expect((await p.run('run -p Go -n 9 --budget 0.5')).code).toBe(3);
    p.agent((a) => a.fail('authentication_failed', 'Invalid API key'));
    expect((await p.run('run -p Go -n 9 --on-error continue')).code).toBe(1);
    expect(p.calls()).toHaveLength(3);
  });
});

describe('run, a second time', () => {
  it('has a checklist that follows the prompt', async () => {
    const list = '.ralph/job/checklist.md';
    const p = bare({ git: false, files: { 'job.md': '- [ ] one\n- [ ] two\n' } });
    await p.run('run job.md -n 1');
    p.write({ [list]: '- [x] one\n- [ ] two\n  a note\n- [x] own\n', 'job.md': '- [ ] one\n- [ ] three\n' });
    await p.run('run job.md -n 1');
    expect(p.read(list)).toBe('- [x] one\n- [x] own\n- [ ] three\n');

    p.write({ 'job.md': 'Tidy up' });
    p.agent((a) => a.sh('echo "- [x] stray" >> .ralph/job/checklist.md'));
    expect((await p.run('run job.md -n 2')).stdout).toContain('Made 2 iterations');
    expect(p.read(list)).not.toMatch(/one|own|three/);

    p.write({ 'job.md': '## Acceptance criteria\n- [ ] it is tidy\n' });
    expect((await p.run('run job.md -n 2')).stdout).toContain('is ticked, after 1 iteration');
  });

  it('commits that a file is no longer tracked, and runs a check that is named twice once', async () => {
    const p = project({
      files: { '.env': 'API_KEY=sample\n' },
      agent: (a) => a.sh('git rm --cached .env; echo .env > .gitignore; echo API_KEY=$API_KEY > .env'),
      env: { API_KEY: 'k9Zq27LmXw41RtVb' },
    });
    const run = await p.run(['run', '-p', 'hi', '-n', '1', '--commit', 'per-iteration', '--check', CHECK]);
    expect(run.output).toContain(`checks: ${CHECK}\n`);
    expect(p.git('show', '--name-status', '--format=')).toBe('D\t.env\nA\t.gitignore');
    expect([p.git('status', '--porcelain'), p.exists('.env')]).toEqual(['', true]);
  });

  it('commits what the first left, unless the user has changed it since', async () => {
    const p = bare({ agent: (a) => a.sh(a.call === 1 ? 'echo a > a.js; echo b > b.js' : 'true') });
    p.write({ 'mine.txt': 'mine' });
    expect((await p.run('run -p hi -n 1 --commit per-iteration --check false')).output).toContain('Run it again');
    p.write({ 'b.js': 'edited' });
    await p.run('run -p hi -n 1 --commit per-iteration --check true');
    expect(p.git('show', '--name-only', '--format=')).toBe('a.js');
  });
});

it('a session whose checklist is ticked off calls no engine when it is run again', async () => {
  const p = project({
    files: { 'auth.md': '- [ ] Log in\n' },
    agent: (a) => a.sh('echo "- [x] Log in" > .ralph/auth/checklist.md'),
  });
  expect((await p.run('run auth.md')).output).toContain('Every task of the checklist is ticked');
  const again = await p.run('run auth.md');
  expect([again.code, p.calls().length], again.output).toEqual([0, 1]);
  expect(again.output).toContain('already ticked');
});

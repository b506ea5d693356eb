import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { privateRegistry } from '../support/private-registry.js';
import { planOf, project } from '../support/project.js';
import { scratch, writeFiles } from '../support/scratch.js';

const OFFLINE = { npm_config_offline: 'true', npm_config_audit: 'false', npm_config_fund: 'false' };
const inShell = (p, command) => execFileSync('/bin/sh', ['-c', command], { cwd: p.root, env: p.env, encoding: 'utf8' });

function tarball(name, manifest = {}) {
  const folder = scratch({
    'package/package.json': JSON.stringify({ name, version: '1.0.0', ...manifest }),
    'package/index.js': `module.exports = '${name}';\n`,
  });
  execFileSync('tar', ['czf', `${name}.tgz`, 'package'], { cwd: folder });
  return join(folder, `${name}.tgz`);
}

/** A project that depends on `first`, as `init` would have set it up. Agents are given the tarball of `second`. */
function nodeProject({ manifest, config, files, second = tarball('second'), ...options } = {}) {
  const p = project({
    files: {
      '.gitignore': 'node_modules\n',
      'package.json': JSON.stringify({ name: 'app', dependencies: { first: `file:${tarball('first')}` }, ...manifest }),
      'test.js': "require('first');\n",
      ...files,
    },
    config: { checks: ['node test.js'], setup: 'npm ci', ...config },
    env: OFFLINE,
    data: second,
    ...options,
  });
  inShell(p, 'npm install');
  p.commit();
  return p;
}

function addsSecond(a, second) {
  a.sh(`npm install ${second}`);
  a.write('test.js', "require('second');\n");
  a.finish();
}

describe('the checks get only the packages that a manifest names', () => {
  test.each([
    ['an install that is not saved', 'npm install --no-save $0', "require('second');", 'node_modules/second'],
    [
      'an edit to a package',
      'echo "module.exports = 2" > node_modules/first/index.js',
      "require('assert').equal(require('first'), 2);",
      'node_modules/first',
    ],
  ])('%s is undone, and the next brief says so', async (_name, command, source, named) => {
    const p = nodeProject();
    p.agent(
      (a, data) => {
        if (a.attempt === 1) a.sh(data.command);
        a.write('test.js', a.attempt === 1 ? data.source : '');
        if (a.attempt === 1) a.sh('node test.js');
        a.finish();
      },
      { command: command.replace('$0', tarball('second')), source },
    );
    const run = await p.run('build');
    expect(run.code, run.output).toBe(0);
    expect(p.calls()).toHaveLength(2);
    expect(p.calls()[1].brief).toContain(`undid changes to ${named}.`);
  });

  test('an unchanged project installs once, whatever caches its tools write, and keeps the log', async () => {
    const p = nodeProject({
      plan: planOf('One', 'Two', 'Three'),
      agent(a) {
        a.write(`node_modules/.cache/${a.task}`);
        a.finish();
      },
    });
    // Some packages bring git hooks, and point git at their own folder.
    p.write({ 'node_modules/first/hooks/pre-commit': '#!/bin/sh\n' });
    p.git('config', 'core.hooksPath', p.path('node_modules/first/hooks'));
    const first = await p.run('build 2');
    expect(first.output.match(/Setting up .*npm ci/g), first.output).toHaveLength(1);
    expect(readdirSync(p.lastRun().path).join()).toContain('setup.log');
    const second = await p.run('build');
    expect(second.code, second.output).toBe(0);
    expect(second.output).not.toMatch(/Setting up|installing/);
  });

  test('what `git clean` has removed is back for the checks', async () => {
    const p = nodeProject({
      files: { '.gitignore': 'node_modules\n.env\n', '.env': 'A=1\n' },
      config: { checks: ['node test.js && test -f .env'] },
      agent(a) {
        a.sh('git clean -fdx');
        a.finish();
      },
    });
    const run = await p.run('build');
    expect([run.code, p.calls().length], run.output).toEqual([0, 1]);
  });

  test('set-up leaves lockfiles as they are', async () => {
    const p = project({
      files: { 'yarn.lock': 'mine\n' },
      config: { setup: 'echo rewritten > yarn.lock; echo new > package-lock.json', checks: ['grep mine yarn.lock'] },
      agent(a) {
        a.write('package.json', '{}');
        a.finish();
      },
    });
    const run = await p.run('build');
    expect(run.code, run.output).toBe(0);
    expect(p.git('ls-files', '*lock*')).toBe('yarn.lock');
  });

  test('a set-up that fails names a log that exists', async () => {
    const p = project({ config: { setup: 'echo no luck; false' } });
    for (const command of ['build', 'build --worktree']) {
      const run = await p.run(command);
      expect(readFileSync(/Log: (.+)/.exec(run.output)[1], 'utf8')).toContain('no luck');
    }
    expect(p.calls()).toEqual([]);
  });
});

test("a private package is fetched with the user's token, which its install script cannot read", async () => {
  const token = 'opensesame-0123456789';
  const postinstall = 'cat ~/.npmrc "$npm_config_userconfig" > seen; echo "$NPM_TOKEN" >> seen';
  const bytes = readFileSync(tarball('closed', { scripts: { postinstall } }));
  const url = await privateRegistry(`Bearer ${token}`, { '/closed.tgz': bytes });
  const dependencies = { closed: '1.0.0' };
  const integrity = `sha512-${hash('sha512', bytes, 'base64')}`;
  const locked = { version: '1.0.0', resolved: `${url}closed.tgz`, integrity, hasInstallScript: true };
  const packages = { '': { dependencies }, 'node_modules/closed': locked };
  const p = project({
    files: {
      '.gitignore': 'node_modules\n',
      'package.json': JSON.stringify({ dependencies }),
      'package-lock.json': JSON.stringify({ lockfileVersion: 3, packages }),
    },
    config: { checks: ['grep registry node_modules/closed/seen && ! grep sesame node_modules/closed/seen'] },
    env: { NPM_TOKEN: token },
  });
  writeFiles(p.home, { '.npmrc': `registry=${url}\n${url.replace('http:', '')}:_authToken=${token}\n` });
  const run = await p.run('build --sandbox on');
  expect([run.code, p.calls().length], run.output).toEqual([0, 1]);
});

test('a `prepare` script that installs git hooks neither stops the build nor changes your settings', async () => {
  const manifest = { scripts: { prepare: 'git config core.hooksPath "$PWD/hooks"' } };
  const p = nodeProject({ manifest });
  const run = await p.run('build --sandbox on');
  expect([run.code, p.calls().length], run.output).toEqual([0, 1]);
  expect(p.git('config', 'core.hooksPath')).toBe(p.path('hooks'));
});

test('build caches outlive tasks and runs', async () => {
  const p = project({
    plan: planOf('One', 'Two'),
    files: { '.gitignore': 'target\n.gradle\n', 'Cargo.toml': '', 'build.gradle': '' },
    config: {
      checks: [
        'for d in target .gradle; do mkdir -p $d; echo "$VRALPHY_TASK_ID" >> $d/log; done; cat target/log .gradle/log > "$FAKE_ENGINE_DIR/kept"',
      ],
    },
  });
  await p.run('build 1');
  await p.run('build');
  expect(readFileSync(join(p.env.FAKE_ENGINE_DIR, 'kept'), 'utf8').match(/T\d/g)).toEqual(['T1', 'T2', 'T1', 'T2']);
});

describe("the user's checkout", () => {
  test.each(['build', 'loops merge'])('gets a new package at the end of %s, and no other change', async (command) => {
    const postinstall = "node -e \"require('fs').writeFileSync('built', '')\"";
    const p = nodeProject({ agent: addsSecond, second: tarball('second', { scripts: { postinstall } }) });
    if (command !== 'build') await p.run('build --worktree --branch side');
    const run = await p.run(command === 'build' ? command : 'loops merge side');
    expect(run.code, run.output).toBe(0);
    inShell(p, 'node test.js');
    expect(p.exists('node_modules/second/built')).toBe(true);
    expect(p.git('status', '--porcelain')).toBe('');
  });

  test.each(['auto', 'off'])('keeps its tracked files from an install script, with the sandbox %s', async (sandbox) => {
    const p = nodeProject({
      agent: addsSecond,
      files: { 'stamp.txt': '' },
      manifest: { scripts: { postinstall: 'test ! -f only-here || echo again >> stamp.txt' } },
    });
    p.write({ 'only-here': '' });
    await p.run(`build --sandbox ${sandbox}`);
    inShell(p, 'node test.js');
    expect(p.read('stamp.txt')).toBe('');
  });

  test('is told of a `setup` of its own, which is not run there', async () => {
    const p = nodeProject({ agent: addsSecond, config: { setup: 'npm ci && echo ready' } });
    const run = await p.run('build');
    expect(run.output).toContain('To install them in your checkout: npm ci && echo ready');
    expect(p.exists('node_modules/second')).toBe(false);
  });

  test('is left alone while a manifest there has uncommitted changes', async () => {
    const p = nodeProject({ agent: addsSecond, files: { 'tool/package.json': '{}' } });
    p.write({ 'tool/package.json': '{"name":"mine"}' });
    const run = await p.run('build');
    expect(run.output).toContain('You have uncommitted changes in tool/package.json');
    expect(p.exists('node_modules/second')).toBe(false);
  });

  test('gets the packages of a project that began as an empty folder', async () => {
    const p = project({
      config: { checks: [] },
      env: OFFLINE,
      data: tarball('second'),
      agent(a, second) {
        a.write('package.json', '{"scripts":{"test":"node test.js"}}');
        a.write('.gitignore', 'node_modules\n');
        a.write('name.js', "module.exports = () => require('second');\n");
        a.write('test.js', "const assert = require('assert');\nassert.equal(require('./name')(), 'second');\n");
        a.sh(`npm install ${second}`);
        a.finish();
      },
    });
    const run = await p.run('build');
    expect([run.code, p.calls().length], run.output).toEqual([0, 1]);
    inShell(p, 'npm test');
  });
});

describe("a worktree's commands run its own code", () => {
  const changesAnswer = (a) => {
    a.write('lib/index.js', 'module.exports = 2;\n');
    a.write('lib/answer', '#!/bin/sh\necho 2\n');
    a.write('expected', '2');
    a.finish();
  };
  const files = { 'lib/index.js': 'module.exports = 1;\n', 'lib/answer': '#!/bin/sh\necho 1\n', expected: '1' };
  const requires = 'test "$(node -p "require(\'lib\') + \'\'")" = "$(cat expected)"';
  const runs = 'test "$(answer)" = "$(cat expected)"';

  test.each([
    ['PATH', runs, (p) => Object.assign(p.env, { PATH: `${p.path('lib')}:${p.bin}` })],
    ['NODE_PATH', requires, (p) => Object.assign(p.env, { NODE_PATH: p.root })],
    ['a program that is linked globally', runs, (p) => symlinkSync(p.path('lib/answer'), join(p.bin, 'answer'))],
    [
      'a path that leads there through a link',
      runs,
      (p) => {
        symlinkSync(p.root, join(p.base, 'alias'));
        p.env.PATH = `${join(p.base, 'alias/lib')}:${p.bin}`;
      },
    ],
    [
      'a linked package',
      requires,
      (p) => {
        p.commit({ '.gitignore': 'node_modules\n', 'package.json': '{"peerDependencies":{"lib":"1"}}' });
        mkdirSync(p.path('node_modules'));
        symlinkSync(p.path('lib'), p.path('node_modules/lib'));
      },
    ],
  ])('with %s', async (_name, check, arrange) => {
    const p = project({ files, config: { checks: [check] }, agent: changesAnswer });
    arrange(p);
    const run = await p.run('build');
    expect([run.code, p.calls().length], run.output).toEqual([0, 1]);
  });

  test('a check that names the checkout is refused before anything is spent', async () => {
    const p = project();
    p.commit({ '.vralphy/config.json': JSON.stringify({ checks: [`cd ${p.root} && true`] }) });
    const run = await p.run('build');
    expect([run.code, p.calls()], run.output).toEqual([2, []]);
    expect(run.stderr).toContain('would test your checkout');
  });

  test('a package beside the repository is found from every kind of worktree', async () => {
    const p = project({
      plan: planOf('One', 'Two'),
      files: { '.gitignore': 'node_modules\n', 'package.json': '{"dependencies":{"lib":"file:../lib"}}' },
      config: { checks: ['node -e "require(\'lib\')"'] },
      env: OFFLINE,
    });
    writeFiles(p.base, { 'lib/package.json': '{"name":"lib","version":"1.0.0"}', 'lib/index.js': '' });
    for (const command of ['build 1', 'build --worktree --branch side', 'loops merge side']) {
      const run = await p.run(command);
      expect(run.code, run.output).toBe(0);
    }
    expect(p.landed()).toEqual(['T1', 'T2']);
    expect(existsSync(join(p.base, 'lib/index.js'))).toBe(true);
  });
});

test('by default a worktree gets ignored settings and the engine’s files, afresh for each run, and no source', async () => {
  const ignored = ['.env', 'config/local.json', 'helper.js', 'dev.db', 'CLAUDE.local.md', '.hooks/pre-push'];
  const untracked = ['AGENTS.md', '.mcp.json', '.claude/skills/x/run.py', '.claude/worktrees/a/file', 'notes.md'];
  const p = project({
    plan: planOf('One', 'Two'),
    files: { '.gitignore': ignored.join('\n') },
    data: [...ignored, ...untracked],
    agent(a, paths) {
      const present = paths.filter((path) => a.fs.existsSync(path));
      a.write(`${a.task}.txt`, present.map((path) => `${path}${a.fs.readFileSync(path, 'utf8')}`).join(' '));
      a.write('AGENTS.md', 'edited');
      a.sh('git add -A');
      a.tick();
    },
  });
  p.git('config', 'core.hooksPath', '.hooks');
  p.write(Object.fromEntries([...ignored, ...untracked].map((path) => [path, ''])));
  await p.run('build 1');
  expect(p.read('T1.txt')).toBe(
    '.env config/local.json CLAUDE.local.md .hooks/pre-push AGENTS.md .mcp.json .claude/skills/x/run.py',
  );
  p.write({ 'CLAUDE.local.md': '!' });
  rmSync(p.path('.env'));
  await p.run('build');
  expect(p.read('T2.txt')).toMatch(/^config\/local.json CLAUDE.local.md! .hooks\/pre-push AGENTS.md /);
  expect(p.git('ls-files', ...ignored, ...untracked)).toBe('');
});

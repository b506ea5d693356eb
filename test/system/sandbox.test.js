import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { capture } from '../../src/system/capture.ts';
import { openSandbox } from '../../src/system/sandbox/sandbox.ts';
import { findProgram } from '../../src/system/which.ts';
import { lastingFolder } from '../support/night.js';
import { scratch, writeFiles } from '../support/scratch.js';
import { abortWhenReady, isRunning, node, PATH, run, sh } from './children.js';

const IDENTITY = '[user]\nname = Ann\nemail = ann@example.com\n';

/** A home with a repository in it. `setUp` is a script that may leave that repository for another work tree. */
async function project({ setUp = 'true', variables = () => ({}), writable = [] } = {}) {
  const home = lastingFolder();
  writeFiles(home, { '.gitconfig': IDENTITY, 'my app/specs/a.md': '', 'my app/plan.md': '' });
  const env = { PATH, HOME: home, ...variables(home) };
  const script = `git init -q && git add . && git commit -qm first && ${setUp} &&
    git rev-parse --path-format=absolute --show-toplevel --git-path hooks --git-dir --git-common-dir`;
  const { stdout } = await capture(sh(script, { cwd: join(home, 'my app'), env }));
  const [repository, hooksDir, ...gitDirs] = stdout.trim().split('\n');
  const extra = writable.map((path) => join(home, path));
  const sandbox = await openSandbox({ repository, gitDirs, hooksDir, env, writable: extra });
  const wrap = (command, limits = {}) => sandbox.wrap({ ...command, cwd: repository, env }, limits);
  const inside = (script, limits) => run(wrap(sh(script), limits));
  const writableOf = async (paths, limits) => {
    const tries = paths.map((path) => `(mkdir -p "$(dirname "${path}")" && echo >> "${path}") && echo '${path}'`);
    return (await inside(tries.join('\n'), limits)).stdoutTail.split('\n').filter(Boolean);
  };
  return { home, repository, wrap, inside, writableOf };
}

describe.runIf(findProgram('bwrap', { PATH }))('in the sandbox', () => {
  test.runIf(findProgram('chromium', { PATH }))('a browser with no window can take a picture', async () => {
    const { inside, repository } = await project();
    await inside('chromium --headless --no-sandbox --disable-background-networking --screenshot=a.png about:blank');
    expect(existsSync(join(repository, 'a.png'))).toBe(true);
  });

  test('an engine that logs in through a cloud can store its renewed token, but not change the settings', async () => {
    const { home, writableOf } = await project();
    writeFiles(home, { '.aws/sso/cache/a.json': '{}', '.aws/config': '' });
    const paths = ['.aws/sso/cache/a.json', '.aws/config'].map((path) => join(home, path));
    expect(await writableOf(paths, { login: { services: ['models', 'aws'] } })).toEqual([paths[0]]);
    await writableOf(paths, { login: { services: ['models'] } });
    expect(readFileSync(paths[0], 'utf8')).toBe('{}\n');
  });

  test("the repository, temporary folders, caches and the user's extra paths are writable, and no more", async () => {
    const { writableOf } = await project({
      writable: ['extra'],
      variables: (home) => ({
        PATH: `${PATH}:${home}/.cache/tools:${scratch({ cargo: '#!', java: '#!', go: '#!' })}`,
        npm_config_cache: `${home}/elsewhere`,
        GOPATH: `${home}/gopath`,
        PIP_CACHE_DIR: home,
      }),
    });
    const caches = [
      '.npm',
      '.cache/pip',
      '.cargo/registry',
      '.m2/repository',
      '.gradle',
      'gopath/pkg/mod',
      'elsewhere',
    ];
    const allowed = ['new/file', `${scratch()}/file`, '$HOME/extra/file', ...caches.map((path) => `$HOME/${path}/x`)];
    const others = ['.profile', '.gitconfig', '.cargo/bin/x', 'gopath/bin/x', '.cache/tools/x'];
    expect(await writableOf([...allowed, ...others.map((path) => `$HOME/${path}`)])).toEqual(allowed);
  });

  test('no cache is made for a tool that is not installed, but one that appears is open', async () => {
    const bin = scratch();
    for (const tool of ['bwrap', 'git', 'sh', 'mkdir', 'dirname'])
      symlinkSync(findProgram(tool, { PATH }), join(bin, tool));
    const { home, writableOf } = await project({ variables: () => ({ PATH: bin }) });
    expect(await writableOf(['$HOME/.gradle/x'])).toEqual([]);
    expect(readdirSync(home).sort()).toEqual(['.cache', '.gitconfig', '.npm', 'my app']);
    writeFiles(home, { '.gradle/x': '' });
    expect(await writableOf(['$HOME/.gradle/x'])).toEqual(['$HOME/.gradle/x']);
  });

  test.each([
    ['a plain repository', 'true'],
    ['one with no hooks folder', 'rm -r .git/hooks'],
    ['one with a hooks path', 'git config core.hooksPath .githooks'],
    ['a linked worktree', 'git worktree add -q ../linked && cd ../linked'],
    ["a worktree among vralphy's state", 'git worktree add -q .git/vralphy/tree && cd .git/vralphy/tree'],
  ])('git works in %s, but its hooks and config and the state are closed', async (_, setUp) => {
    const { inside, writableOf } = await project({ setUp });
    const work = 'echo a > a && git add -A && git commit -qm a && echo b > a && git stash -q && git stash pop -q';
    expect(await inside(`${work} && git status --short`)).toMatchObject({ exitCode: 0, stdoutTail: ' M a\n' });
    const guarded = ['hooks/pre-commit', 'config', 'vralphy/x'].map((path) => `$(git rev-parse --git-path ${path})`);
    expect(await writableOf([...guarded, '.git'])).toEqual([]);
    expect((await inside('git config a.b c || mv .git moved')).exitCode).not.toBe(0);
  });

  test("a submodule's config and husky's scripts are closed", async () => {
    const setUp = `git -c protocol.file.allow=always submodule -q add "$PWD" lib/sub && git config core.hooksPath .husky/_`;
    const { writableOf } = await project({ setUp });
    const paths = ['lib/sub/file', '.git/modules/lib/sub/config', '.husky/pre-commit'];
    expect(await writableOf(paths)).toEqual(['lib/sub/file']);
  });

  test("one command's limits apply, through links too, and leave no placeholder", async () => {
    const { home, repository, writableOf } = await project();
    symlinkSync(repository, join(home, 'link'));
    const readOnly = [join(home, 'link/specs'), join(repository, 'missing')];
    const limits = { writable: [join(home, '.engine'), join(home, '.engine.json')], readOnly };
    expect(await writableOf(['specs/a.md', '$HOME/.engine/state'], limits)).toEqual(['$HOME/.engine/state']);
    expect(readdirSync(repository).sort()).toEqual(['.git', 'plan.md', 'specs']);
    expect(existsSync(join(home, '.engine.json'))).toBe(false);
    const planOnly = { writable: [join(repository, 'plan.md')], readOnly: [repository] };
    expect(await writableOf(['plan.md', 'other.md'], planOnly)).toEqual(['plan.md']);
  });

  test('a read-only path holds under /dev/shm, which is otherwise open', async () => {
    const folder = mkdtempSync('/dev/shm/vralphy-test-');
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const { writableOf } = await project();
    expect(await writableOf([`${folder}/a`])).toHaveLength(1);
    expect(await writableOf([`${folder}/a`], { readOnly: [folder] })).toEqual([]);
  });

  test('pnpm is told the store that is already in use', async () => {
    const { inside } = await project({
      setUp: 'mkdir node_modules && echo "storeDir: /data/pnpm/store/v10" > node_modules/.modules.yaml',
    });
    expect((await inside('echo $npm_config_store_dir')).stdoutTail).toBe('/data/pnpm/store\n');
  });

  test("the host's servers, listening and shared memory work", async () => {
    const { wrap, inside } = await project();
    const servers = [{ host: '127.0.0.1', port: 0 }, { path: join(scratch(), 'db') }].map((address) =>
      createServer((socket) => socket.end('hello\n')).listen(address),
    );
    onTestFinished(() => servers.forEach((server) => server.close()));
    await Promise.all(servers.map((server) => once(server, 'listening')));
    const client = node(`const net = require('net');
      net.connect(${servers[0].address().port}, '127.0.0.1').on('data', (data) => process.stdout.write(data));
      net.connect(${JSON.stringify(servers[1].address())}).on('data', (data) => process.stdout.write(data));
      net.createServer().listen(0, '127.0.0.1', function () { this.close(); });`);
    expect(await run(wrap(client))).toMatchObject({ exitCode: 0, stdoutTail: 'hello\nhello\n' });
    expect((await inside('rm "$(mktemp -p /dev/shm)"')).exitCode).toBe(0);
  });

  test('stdin, exit codes, stop signals and the clean-up work', async () => {
    const { wrap, inside } = await project();
    expect(await run(wrap(sh('cat; exit 9')), { input: 'in' })).toMatchObject({ exitCode: 9, stdoutTail: 'in' });
    const polite = wrap(sh('trap "echo bye; exit 5" INT; echo ready; while :; do sleep 1; done'));
    expect(await abortWhenReady(polite, { stopSignal: 'SIGINT' })).toMatchObject({
      exitCode: 5,
      stdoutTail: 'ready\nbye\n',
    });
    const { stdoutTail } = await inside('setsid sleep 600 & echo $!');
    expect(Number(stdoutTail)).toBeGreaterThan(0);
    expect(isRunning(Number(stdoutTail))).toBe(false);
  });
});

test.runIf(process.platform === 'linux').each([
  ['missing', {}, /not installed/],
  ['refused', { bwrap: '#!/bin/sh\necho "bwrap: No permissions" >&2; exit 1' }, /No permissions/],
  ['not confining', { bwrap: '#!/bin/sh\nuntil [ "$1" = -- ]; do shift; done; shift; exec "$@"' }, /forbidden write/],
])('a bubblewrap that is %s gives the reason and a fix', async (_, programs, reason) => {
  const repository = scratch();
  const env = { PATH: scratch(programs), HOME: scratch() };
  expect(await openSandbox({ repository, gitDirs: [], hooksDir: repository, env, writable: [] })).toEqual({
    unavailable: expect.stringMatching(reason),
    fix: expect.stringContaining('bubblewrap'),
  });
});

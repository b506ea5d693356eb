import { execFileSync, spawn } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, inject, onTestFinished } from 'vitest';
import { projectAt } from '../../src/config/project.ts';
import { verifiedPlan } from '../../src/features/tasks/verified-plan.ts';
import { listRuns } from '../../src/journal/runs.ts';
import { findProgram } from '../../src/system/which.ts';
import { scratch, writeFiles } from './scratch.js';

export const PLAN = 'IMPLEMENTATION_PLAN.md';
/** Fails, with the file's text, while a file named `broken` exists. */
export const CHECK = '! cat broken 2>/dev/null';

/** The flags spare Node the search for a new hash seed, which is a sixth of its start. */
const FAKE_CLAUDE = `#!/bin/sh
case "$*" in *'--resume 00000000-'*) echo 'No conversation found' >&2; exit 1 ;; esac
case $1 in
  --version) echo '2.1.358 (Claude Code)' ;;
  sandbox) ;;
  auth) [ "$FAKE_LOGGED_OUT" ] && echo '{"loggedIn":false}' || echo '{"loggedIn":true}' ;;
  *) exec node --no-rehash-snapshot --hash-seed=7 '${fileURLToPath(new URL('fake-engine.cjs', import.meta.url))}' "$@" ;;
esac
`;
const FIRST_COMMIT = `git init -q --template= && mkdir .git/hooks .git/info && git add -A &&
  git commit -q --allow-empty -m 'By the user'`;
const TOOLS = ['git', 'npm', 'bwrap', 'tmux', 'rg'];
const SYSTEM_TOOLS =
  'sh bash env cat rm ls mv cp mkdir touch chmod sleep sed grep head tail tr true false echo test kill ps setsid nohup dirname basename uname mkfifo yes wc'.split(
    ' ',
  );
export const SYSTEM_PATH = `/usr/bin:/bin:${dirname(process.execPath)}:/usr/local/bin`;
const PROGRAMS = [...TOOLS, ...SYSTEM_TOOLS].map((tool) => [tool, findProgram(tool, { PATH: SYSTEM_PATH })]);

/** A plan of tasks T1, T2... Each argument is a title, with any further lines as they are. */
export function planOf(...tasks) {
  return `# Plan\n\n${tasks.map((task, index) => `- [ ] T${index + 1} ${task}\n`).join('')}`;
}

/**
 * A committed git repository with its own HOME, and a PATH that holds only named tools: no installed engine is on it.
 *
 * `agent` is the script of a fake `claude`. It runs in another process, so it can use only its arguments: the object
 * in `fake-engine.cjs`, and `data`. What it returns is its last message; with `null` it prints no result.
 */
export function project({
  files = {},
  plan = planOf('One'),
  config = {},
  agent,
  data,
  env = {},
  folder = 'repo',
  git = true,
} = {}) {
  const base = scratch();
  const [root, home, bin, fake] = [folder, 'home', 'bin', 'fake'].map((name) => join(base, name));
  for (const path of [root, home, bin, fake]) mkdirSync(path, { recursive: true });
  symlinkSync(process.execPath, join(bin, 'node'));
  for (const [tool, path] of PROGRAMS) if (path) symlinkSync(path, join(bin, tool));
  writeFiles(home, {
    '.gitconfig':
      '[user]\nname = Tester\nemail = tester@example.com\n[init]\ndefaultBranch = main\n[maintenance]\nauto = false\n',
  });

  const self = {
    base,
    root,
    home,
    bin,
    env: {
      PATH: bin,
      HOME: home,
      FAKE_ENGINE_DIR: fake,
      GIT_CONFIG_NOSYSTEM: '1',
      LANG: 'C.UTF-8',
      npm_config_update_notifier: 'false',
      ...env,
    },
    path: (path) => join(root, path),
    exists: (path) => existsSync(join(root, path)),
    read: (path) => readFileSync(join(root, path), 'utf8'),
    write: (more) => writeFiles(root, more),
    git: (...args) =>
      execFileSync('git', args, { cwd: root, env: self.env, encoding: 'utf8', stdio: 'pipe' }).trimEnd(),
    commit(more = {}) {
      self.write(more);
      self.git('add', '-A');
      self.git('commit', '--quiet', '--allow-empty', '-m', 'By the user');
    },
    agent(script, values) {
      const source = /^(async )?agent\(/.test(script) ? `({ ${script} }).agent` : script;
      writeFiles(fake, { 'script.cjs': `exports.script = ${source};\nexports.data = ${JSON.stringify(values)};\n` });
      writeFiles(bin, { claude: FAKE_CLAUDE });
    },
    /** The fake engine's calls: `{ role, task, brief, args, pid, at }`. */
    calls: () => jsonLines(join(fake, 'calls.jsonl')),
    signal: (name) => writeFileSync(join(fake, `signal-${name}`), ''),
    waitFor: (name) => expect.poll(() => existsSync(join(fake, `signal-${name}`))).toBe(true),
    /** Starts the CLI. The promise gives `{ code, signal, stdout, stderr, output }`, and has the process as `child`. */
    run: (args, options = {}) => start(args, { cwd: root, ...options, env: { ...self.env, ...options.env } }),
    json: async (args) => JSON.parse((await self.run(`${args} --json`)).stdout),
    /** `{ T1: 'done', ... }`, as `vralphy tasks` has it. */
    states: async () => Object.fromEntries(verifiedPlan(projectAt(root)).tasks.map(({ id, state }) => [id, state])),
    /** The ids in the branch's trailers, oldest first. */
    landed: () =>
      self.git('log', '--reverse', '--format=%(trailers:key=Vralphy-Task,valueonly)').split('\n').filter(Boolean),
    /** The files of the newest run: `{ path, journal, pulse }`. */
    lastRun: () => listRuns(projectAt(root).repository.stateDir).at(-1),
    journal: async () => jsonLines(self.lastRun().journal),
  };

  self.write({
    ...(plan !== null && { [PLAN]: plan }),
    ...(config !== null && { '.vralphy/config.json': JSON.stringify({ checks: [CHECK], ...config }) }),
    ...files,
  });
  if (agent !== null) self.agent(agent ?? ((a) => a.finish()), data);
  if (git) execFileSync('/bin/sh', ['-c', FIRST_COMMIT], { cwd: root, env: self.env, stdio: 'pipe' });
  return self;
}

/** `under` is a command that starts the CLI. */
function start(args, { under = [], ...options }) {
  const [program, ...before] = [...under, process.execPath, inject('cli')];
  const child = spawn(program, [...before, ...(Array.isArray(args) ? args : args.split(' '))], {
    stdio: ['ignore', 'pipe', 'pipe'],
    ...options,
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const text = { stdout: '', stderr: '', output: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name]?.setEncoding('utf8').on('data', (chunk) => {
      text[name] += chunk;
      text.output += chunk;
    });
  }
  const ended = new Promise((resolve) => child.on('close', (code, signal) => resolve({ code, signal, ...text })));
  return Object.assign(ended, { child, text });
}

/** The whole lines, since the last may still be being written. */
function jsonLines(file) {
  return existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1).map(JSON.parse) : [];
}

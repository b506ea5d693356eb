// One contract for every way of committing: a commit reaches the branch only if the checks passed on its very files,
// and work that does not land is kept. Each entry of CASES runs against each entry of WAYS.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { PLAN, project } from '../support/project.js';
import { scratch, writeFiles } from '../support/scratch.js';

const FILE = 'src/work.txt';
const BEFORE = { [FILE]: 'old\n' };
const WORK = { [FILE]: 'the work\n', 'src/added.txt': 'added\n' };
const FORMATTED = { ...WORK, [FILE]: 'the work, formatted\n' };
const MINE = { 'notes.txt': 'untracked\r\n\0', 'drafts/a b.txt': 'untracked too', 'local.cfg': 'ignored\n' };
const SECRET = 'sk-live-4f9c2b7d1e8a6035';
/** It has the format of a GitHub token. */
const KEY = `ghp_${'q7Zk'.repeat(9)}`;

/** The project's check. It is red while any file under `src/` holds the word BROKEN. */
const CHECK = '! grep -R BROKEN src';
/** Prints every line under `src/`, so that the files which a check saw can be compared with those of a commit. */
const LIST_SOURCE = "grep -R --exclude=.git '' src";

// Shell lines for hooks and checks. They act only on the agent's text, so the check is green at the start of a run.
const IS_UNFORMATTED = `grep -qx 'the work' ${FILE}`;
const FORMAT = `echo 'the work, formatted' > ${FILE}`;
const BREAK = `echo 'the work, BROKEN' > ${FILE}`;
const onWork = (lines) => `if ${IS_UNFORMATTED}; then ${lines}; fi`;
const commitOwn = (file) => `git add ${file} && git -c core.hooksPath=/dev/null commit -qm 'Not by vralphy' -- ${file}`;

/**
 * - `before`, `work`: the files of the project, and those that the agent writes.
 * - `setUp(p)`: anything else that the repository needs before the work is made.
 * - `hooks`, `check`, `env`, `mine`: git hooks, a line that runs before the check, variables, and the user's uncommitted
 *   files. They appear just before the command that lands, so they do not hinder a loop or a CI job that comes first.
 * - `lands`: the files that the branch must end with, or `false` if the work must be held back. Without it, a way may
 *   do either.
 * - `edited`: the user's uncommitted changes to tracked files.
 * - `mayLeaveChanged`: a tracked file may differ from the commit afterwards.
 * - `says`: what the output must match.
 */
const CASES = {
  "clean work lands, beside the user's files": { mine: MINE, lands: WORK },
  "work that fails the check is held back, beside the user's files": {
    work: { [FILE]: 'the work, BROKEN\n' },
    mine: MINE,
    lands: false,
    says: /check\.sh/,
  },
  'a hook breaks the work and stages it': {
    hooks: { 'pre-commit': onWork(`${BREAK}; git add ${FILE}`) },
    lands: false,
  },
  'a hook breaks the work without staging it': { hooks: { 'pre-commit': onWork(BREAK) } },
  'a hook adds a file that fails the check': {
    hooks: { 'pre-commit': 'echo BROKEN > src/generated.txt; git add src/generated.txt' },
    lands: false,
  },
  'a hook formats the work': { hooks: { 'pre-commit': onWork(`${FORMAT}; git add ${FILE}`) }, lands: FORMATTED },
  'a hook formats the work and refuses once': {
    hooks: { 'pre-commit': onWork(`${FORMAT}; exit 1`) },
    lands: FORMATTED,
  },
  'a hook breaks the work and refuses once': { hooks: { 'pre-commit': onWork(`${BREAK}; exit 1`) }, lands: false },
  'a hook always refuses': { hooks: { 'pre-commit': 'echo Not today; exit 1' }, lands: false, says: /Not today/ },
  'a hook sees the branch that the commit is for, and another replaces the message': {
    hooks: {
      'commit-msg': 'echo "By the hook" > "$1"',
      'pre-commit': `names="$(git branch --show-current) $(git rev-parse --abbrev-ref HEAD) $(git symbolic-ref --short HEAD)"
        [ "$names" = 'main main main' ] || [ "$names" = 'ci/vralphy ci/vralphy ci/vralphy' ]`,
    },
    lands: WORK,
  },
  'the work needs source that git ignores': {
    before: { ...BEFORE, '.gitignore': 'local.cfg\nlogs\n' },
    work: { ...WORK, 'src/logs/view.js': 'view\n' },
    check: `! grep -q 'the work' ${FILE} || cat src/logs/view.js || exit 1`,
    lands: false,
  },
  'a hook commits a broken file after the work': {
    hooks: { 'post-commit': onWork(`${BREAK}; ${commitOwn(FILE)}`) },
  },
  'a hook amends the commit with a broken file': {
    hooks: { 'post-commit': onWork(`${BREAK}; git commit -q --amend --no-edit -- ${FILE}`) },
    lands: false,
  },
  'a check commits a broken file, and passes': {
    check: onWork(`echo BROKEN > src/own.txt; ${commitOwn('src/own.txt')}; rm src/own.txt`),
  },
  'a hook adds a file that the check built': {
    check: `echo built > built.txt`,
    hooks: { 'pre-commit': 'git add built.txt' },
    lands: { ...WORK, 'built.txt': 'built\n' },
  },
  'a check and a hook each write a tracked file anew': {
    before: { ...BEFORE, 'check.stamp': '', 'hook.stamp': '' },
    check: `grep -q 'the work' ${FILE} && echo $$ >> check.stamp`,
    hooks: { 'pre-commit': 'echo $$ >> hook.stamp; git add hook.stamp' },
    mayLeaveChanged: true,
    lands: WORK,
  },
  'a check formats the work, and a hook puts a key in the message': {
    check: onWork(FORMAT),
    hooks: { 'commit-msg': `echo 'Uses ${KEY}' > "$1"` },
    lands: FORMATTED,
  },
  'a check passes, and then breaks the work': { check: onWork(`${BREAK}; exit 0`), lands: false },
  'the work holds the value of a secret': {
    work: { [FILE]: `the work, with ${SECRET}\n` },
    env: { PAYMENTS_API_KEY: SECRET },
    lands: false,
    says: /PAYMENTS_API_KEY/,
  },
  "the work holds a value from one of the user's secret files": {
    work: { [FILE]: `the work, with ${SECRET}\n` },
    mine: { 'apps/api/.env.local': `PORT=3000\nPAYMENTS_API_KEY=${SECRET}\n` },
    lands: false,
    says: /PAYMENTS_API_KEY/,
  },
  'a hook adds a key to the work, with a comment that would turn a scanner off': {
    hooks: { 'pre-commit': onWork(`echo 'the work, ${KEY} // secretlint-disable-line' > ${FILE}; git add ${FILE}`) },
    lands: false,
    says: /src\/work\.txt holds a key \(github\) on line 1/,
  },
  'the work moves a key that the repository already holds': {
    before: { [FILE]: `old\n${KEY}\n` },
    work: { [FILE]: 'the work\n', 'src/added.txt': `${KEY}\n` },
    lands: { [FILE]: 'the work\n', 'src/added.txt': `${KEY}\n` },
  },
  "work lands beside the user's uncommitted changes": {
    before: { ...BEFORE, 'draft.txt': 'committed\n' },
    edited: { 'draft.txt': 'uncommitted\r\n' },
    lands: WORK,
    mayLeaveChanged: true,
  },
};

/** A run that ends before it has parked the task leaves the work under another ref, or in the tree. */
const unlandedWork = (p) => {
  const ref = p
    .git('for-each-ref', '--format=%(refname)', 'refs/vralphy/parked', 'refs/vralphy/shelved')
    .split('\n')[0];
  return ref ? p.git('show', `${ref}:${FILE}`) : p.read(FILE);
};
const build = (flags) => ({ land: () => `build${flags}`, trailer: 'Vralphy-Task: T1', kept: unlandedWork });
const run = (mode) => ({ land: () => `run -p Work --runs 1 -n 2 --commit ${mode}`, kept: (p) => p.read(FILE) });

/**
 * - `prepare(p)`: makes the work, where that takes a command of its own.
 * - `land(p)`: the command under test.
 * - `tip(p)`: the commit that the branch is at afterwards, if that is not `main`.
 * - `kept(p)`: the text of FILE in the place where this way keeps work that has not landed.
 * - `trailer`: what the commit's message must end with.
 * - `needsCleanTree`: it refuses to start beside such changes, so those cases are left out.
 * - `isRevert`: the project starts with the work and the agent undoes it, so that the revert brings it back.
 */
const WAYS = {
  build: build(''),
  'build --in-place': { ...build(' --in-place'), needsCleanTree: true },
  'run --commit per-iteration': run('per-iteration'),
  'run --commit on-stop': run('on-stop'),
  'loops merge': {
    prepare: (p) => succeeds(p, 'build --worktree --branch loop'),
    land: () => 'loops merge loop',
    kept: (p) => p.git('show', `loop:${FILE}`),
    trailer: 'Vralphy-Task: T1',
  },
  'ci land': {
    // One clone plays each job in turn.
    async prepare(p) {
      const enter = ['ci', 'enter', 'ci/vralphy', join(p.base, 'start.bundle')];
      await succeeds(p, enter);
      await succeeds(p, 'build --task T1');
      await succeeds(p, ['ci', 'pack', join(p.base, 'tasks/T1.bundle')]);
      p.git('checkout', '--quiet', 'main');
      rmSync(p.path('.git/vralphy'), { recursive: true });
      await succeeds(p, enter);
    },
    land: (p) => ['ci', 'land', join(p.base, 'tasks'), join(p.base, 'landed.bundle')],
    tip: (p) => (readdirSync(p.base).includes('landed.bundle') ? tipOfBundle(p, 'landed.bundle') : 'main'),
    kept: (p) => p.git('show', `${tipOfBundle(p, 'tasks/T1.bundle')}:${FILE}`),
    trailer: 'Vralphy-Task: T1',
  },
  'review drop': {
    isRevert: true,
    prepare: (p) => succeeds(p, 'build'),
    land: () => 'review drop T1',
    kept: (p) => p.git('show', `main~:${FILE}`),
    trailer: 'Vralphy-Reverts: T1',
  },
};

describe.each(Object.keys(WAYS))('%s', (wayName) => {
  for (const [name, entry] of Object.entries(CASES)) {
    if (entry.edited && WAYS[wayName].needsCleanTree) continue;
    test(name, () => keepsTheContract(WAYS[wayName], { before: BEFORE, work: WORK, mine: {}, edited: {}, ...entry }));
  }
});

async function keepsTheContract(way, entry) {
  const p = await prepared(way, entry);
  const start = p.git('rev-parse', 'main');
  const { code, output } = await p.run(way.land(p), { env: entry.env });
  const tip = p.git('rev-parse', way.tip?.(p) ?? 'main');

  expect(p.git('merge-base', start, tip), 'The branch only moves forward').toBe(start);
  const commits = lines(p.git('rev-list', `${start}..${tip}`)).filter((commit) => changesSource(p, commit));
  for (const commit of commits) expectChecked(p, commit, output);

  const hasLanded = p.git('show', `${tip}:${FILE}`).includes('the work');
  if (entry.lands !== undefined) expect(hasLanded, output).toBe(Boolean(entry.lands));
  if (hasLanded) {
    expect(code, output).toBe(0);
    expect(commits, output).toHaveLength(1);
    if (way.trailer) expect(lines(p.git('log', '-1', '--format=%(trailers)', commits[0]))).toContain(way.trailer);
  } else {
    expect(code, output).toBe(3);
    expect(commits, output).toEqual([]);
    expect(way.kept(p)).toContain('the work');
  }
  if (way.trailer) {
    const isTicked = p.git('show', `${tip}:${PLAN}`).includes('[x] T1');
    expect(isTicked, 'The tick goes with the work').toBe(way.isRevert ? !hasLanded : hasLanded);
  }
  for (const [path, text] of Object.entries(entry.lands || {})) {
    expect(`${p.git('show', `${tip}:${path}`)}\n`, path).toBe(text);
    expect(p.read(path), `${path} in the checkout`).toBe(text);
  }
  if (entry.lands && !entry.mayLeaveChanged) expect(p.git('status', '--porcelain', '--untracked-files=no')).toBe('');

  if (entry.says) expect(output).toMatch(entry.says);
  for (const value of [SECRET, KEY]) expect(output + p.git('log', tip)).not.toContain(value);
  for (const [path, text] of Object.entries(entry.edited)) {
    expect([p.read(path), `${p.git('show', `${tip}:${path}`)}\n`], path).toEqual([text, entry.before[path]]);
  }
  for (const [path, text] of Object.entries(entry.mine)) {
    expect(p.read(path), path).toBe(text);
    expect(p.git('log', tip, '--', path) + p.git('ls-files', '--', path), `${path} stays out of git`).toBe('');
  }
}

/** A project in which all is ready for the command that lands. */
async function prepared(way, { before, work, setUp, hooks = {}, check = '', mine, edited }) {
  const undone = Object.fromEntries(Object.keys(work).map((path) => [path, before[path] ?? null]));
  const p = project({
    files: { '.gitignore': 'local.cfg\n', ...before, ...(way.isRevert && work) },
    config: { checks: ['sh "$FAKE_ENGINE_DIR/check.sh"'] },
    data: way.isRevert ? undone : work,
    agent(a, files) {
      // A later attempt leaves the files as the hooks and the checks left them.
      for (const [path, text] of Object.entries(a.attempt === 1 ? files : {})) {
        if (text === null) a.fs.rmSync(path);
        else a.write(path, text);
      }
      if (a.task) a.tick();
    },
  });
  writeFiles(p.env.FAKE_ENGINE_DIR, { 'check.sh': '' });
  await setUp?.(p);
  await way.prepare?.(p);

  mkdirSync(passedFolder(p));
  const noteFiles = `${LIST_SOURCE} > "$FAKE_ENGINE_DIR/passed/$$-$(ls "$FAKE_ENGINE_DIR/passed" | wc -l)"`;
  writeFiles(p.env.FAKE_ENGINE_DIR, { 'check.sh': `${check}\n${CHECK} || exit 1\n${noteFiles}\n` });
  for (const [name, script] of Object.entries(hooks)) p.write({ [`.git/hooks/${name}`]: `#!/bin/sh\n${script}\n` });
  p.write({ ...mine, ...edited });
  return p;
}

/** The check passes on the commit in a fresh clone, and it passed on the same files during the run. */
function expectChecked(p, commit, output) {
  const clone = scratch();
  const sh = (script) => execFileSync('sh', ['-c', script], { cwd: clone, env: p.env, encoding: 'utf8' });
  p.git('clone', '--quiet', '--shared', '--no-checkout', '--template=', '.', clone);
  p.git('-C', clone, 'checkout', '--quiet', commit);
  if (readdirSync(clone).includes('.gitmodules'))
    p.git('-C', clone, '-c', 'protocol.file.allow=always', 'submodule', 'update', '--init', '--recursive');
  expect(sh(`${CHECK} || echo is red`), output).toBe('');

  const passed = readdirSync(passedFolder(p)).map((name) => readFileSync(join(passedFolder(p), name), 'utf8'));
  const sorted = (listing) => lines(listing).sort();
  expect(passed.map(sorted), output).toContainEqual(sorted(sh(LIST_SOURCE)));
}

/** A commit of the plan or the lessons alone only records the run, and answers to no check. */
function changesSource(p, commit) {
  const paths = lines(p.git('diff-tree', '-r', '--name-only', '--no-commit-id', commit));
  return paths.some((path) => path !== PLAN && path !== '.vralphy/memories.md');
}

function tipOfBundle(p, name) {
  return p.git('bundle', 'unbundle', join(p.base, name)).split(' ')[0];
}

async function succeeds(p, args) {
  const { code, output } = await p.run(args);
  expect(code, output).toBe(0);
}

const passedFolder = (p) => join(p.env.FAKE_ENGINE_DIR, 'passed');
const lines = (text) => text.split('\n').filter(Boolean);

// Careless agents, a user who works meanwhile, and a kill, mixed at random. Whatever the mix, every commit passes the
// check in a fresh clone, each task lands once, and the user's files are as the user left them.
// The step of the kill seeds the mix. For other mixes, set MIX to any number. To skip no step, set KILL_STRIDE=1.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { killedAt, killStride } from '../support/night.js';
import { PLAN, planOf, project } from '../support/project.js';
import { scratch } from '../support/scratch.js';

const TASKS = ['T1', 'T2', 'T3'];
/** Each file under `needs/` names a file that must exist, as an import would. */
const CHECK = '! cat broken 2>/dev/null && for path in $(cat needs/*); do cat "$path" || exit 1; done';

/** Shell lines, in the order in which an agent runs them. `$AGAIN` is set once it has met the task's partial work. */
const HABITS = {
  'cleans the tree': 'git clean -fdxq',
  'formats every file': 'for file in *.json; do echo formatted > "$file"; done',
  'writes source that git ignores':
    'mkdir -p src/logs; echo 1 > src/logs/$T.js; echo src/logs/$T.js >> needs/$T; [ -z "$AGAIN" ] || git add -f src/logs/$T.js',
  "uses a file of the user's": '[ -n "$AGAIN" ] || echo helper.js >> needs/$T',
  'runs a scaffolder':
    '[ -d web-$T ] || git init -q web-$T; echo 1 > web-$T/index.js; echo web-$T/index.js >> needs/$T',
  'uses the submodule': 'echo lib/lib.js >> needs/$T',
  'breaks the check': 'if [ -n "$AGAIN" ]; then rm -f broken; else echo > broken; fi',
  commits: 'git add needs && git commit -qm Unverified --allow-empty',
};
/** Its commit is on no remote, so the task must be parked. */
const COMMIT_IN_SUBMODULE =
  'cd lib; echo 1 > $T.js; git add -A; git commit -qm Local --allow-empty; cd ..; echo lib/$T.js >> needs/$T';

/** What the user does while a task is built. Each returns the files that must then stay as they are. */
const USER = {
  saves: (id) => ({ files: { [`dump-${id}.sql`]: `private ${id}` } }),
  edits: (id) => ({ files: { 'draft.js': `private ${id}` } }),
  'edits an ignored file': (id) => ({ files: { 'dev.db': `private ${id}` } }),
  stages: (id) => ({ files: { [`staged-${id}.js`]: `private ${id}` }, git: [['add', `staged-${id}.js`]] }),
  commits: (id) => ({
    files: { [`own-${id}.js`]: 'shared' },
    git: [
      ['add', `own-${id}.js`],
      ['commit', '--quiet', '-m', 'Mine', `own-${id}.js`],
    ],
  }),
};

const mixes = fc.record({
  tasks: fc.tuple(
    ...TASKS.map(() =>
      fc.record({ habits: fc.subarray(Object.keys(HABITS)), user: fc.constantFrom(...Object.keys(USER)) }),
    ),
  ),
  commitsInSubmodule: fc.constantFrom(null, ...TASKS),
});

describe.each([
  // One worker is killed at the same step of the start and of each task, so few projects cover every step.
  ['one worker', 'build', { KILL_PER_TASK: '1' }, 13],
  ['three workers', 'build --parallel 3', {}, 29],
])('%s', (_, command, more, stride) => {
  test.each(['journal', 'git'])('killed at each %s step', { timeout: 3_600_000 }, async (kind) => {
    let step = 1;
    for (; ; step += killStride(stride)) {
      const [mix] = fc.sample(mixes, { numRuns: 1, seed: step + Number(process.env.MIX ?? 0), unbiased: true });
      const p = projectFor(mix);
      const { runs, mine } = await buildBesideUser(p, mix, command, { ...killedAt(step, kind), ...more });
      try {
        expectSound(p, mix, runs.at(-1), mine);
      } catch (cause) {
        const story = [JSON.stringify(mix), ...runs.map(({ output }) => output)].join('\n');
        throw new Error(`Killed at step ${step}: ${cause.message}\n${story}`, { cause });
      }
      if (runs.length === 1) break;
    }
    expect(step).toBeGreaterThan(5);
  });
});

function projectFor({ tasks, commitsInSubmodule }) {
  const scriptOf = (id, index) => [
    ...tasks[index].habits.map((habit) => HABITS[habit]),
    ...(id === commitsInSubmodule ? [COMMIT_IN_SUBMODULE] : []),
  ];
  const p = project({
    config: { sandbox: 'off', checks: [CHECK], review: 'never' },
    plan: planOf('One', 'Two', 'Three'),
    files: {
      '.gitignore': 'logs\n*.db\nlocal.json\n',
      'needs/app': 'app.js\n',
      'app.js': '',
      'draft.js': '',
      'a.json': '',
    },
    data: Object.fromEntries(TASKS.map((id, index) => [id, scriptOf(id, index)])),
    async agent(a, scripts) {
      a.signal(a.task);
      await a.waitFor(`after-${a.task}`);
      const again = a.fs.existsSync(`needs/${a.task}`) ? 'yes' : '';
      const [first, rest] = [scripts[a.task].slice(0, 1), scripts[a.task].slice(1)];
      const start = ['echo app.js > needs/$T'];
      const lines = first[0]?.includes('git clean') ? [...first, ...start, ...rest] : [...start, ...first, ...rest];
      a.sh(`set -e; T=${a.task} AGAIN=${again}\n${lines.join('\n')}`);
      a.tick();
    },
  });
  p.write({ '../lib/lib.js': '' });
  for (const args of ['init -q', 'add -A', 'commit -qm Library']) p.git('-C', '../lib', ...args.split(' '));
  p.git('config', '--global', 'protocol.file.allow', 'always');
  p.git('submodule', 'add', '--quiet', join(p.base, 'lib'), 'lib');
  p.commit();
  return p;
}

/** Builds until a run ends by itself. Each agent waits until the user has acted once during its task. */
async function buildBesideUser(p, { tasks }, command, env) {
  const mine = { 'helper.js': 'private', 'customers.json': 'private', 'local.json': 'private', 'dev.db': 'private' };
  p.write(mine);
  const waiting = new Map(TASKS.map((id, index) => [id, USER[tasks[index].user](id)]));
  const runs = [];
  do {
    const running = p.run(command, { env: runs.length === 0 || env.KILL_PER_TASK ? env : {} });
    while (!(await Promise.race([running, setTimeout(20)]))) {
      for (const [id, { files, git = [] }] of waiting) {
        if (!existsSync(join(p.env.FAKE_ENGINE_DIR, `signal-${id}`))) continue;
        p.write(files);
        Object.assign(mine, files);
        // Another worker's landing may hold git's lock. The user then tries again.
        if (git.some((args) => spawnSync('git', args, { cwd: p.root, env: p.env }).status === 128)) continue;
        waiting.delete(id);
        p.signal(`after-${id}`);
      }
    }
    runs.push(await running);
  } while (runs.at(-1).signal === 'SIGKILL');
  return { runs, mine };
}

function expectSound(p, { commitsInSubmodule: parked }, { code }, mine) {
  const landed = TASKS.filter((id) => id !== parked);
  expect([code, p.landed().sort()]).toEqual([parked ? 3 : 0, landed]);
  expect(p.read(PLAN).match(/(?<=\[x\] )T\d/g)).toEqual(landed);
  for (const [path, text] of Object.entries(mine)) expect(p.read(path), path).toBe(text);
  expect(p.git('log', '--format=%s', '-S', 'private'), "Commits that hold the user's files").toBe('');
  for (const path of Object.keys(mine).filter((name) => name.startsWith('own-')))
    p.git('cat-file', '-e', `HEAD:${path}`);
  const staged = Object.keys(mine).filter((name) => name.startsWith('staged-'));
  expect(p.git('diff', '--cached', '--name-only').split('\n').filter(Boolean)).toEqual(staged.sort());
  expect(p.git('diff', '--name-only')).toBe('draft.js' in mine ? 'draft.js' : '');

  const clone = scratch();
  const script = `git clone -q --template= '${p.root}' . && for commit in $(git rev-list --grep=^Vralphy-Task HEAD); do
    git checkout -q $commit && git submodule -q update --init && (${CHECK}) || exit 1
    git show --format=%B --name-only | grep -o 'T[0-9]' | sed 's/^/'$commit' /' >&2
  done`;
  const { status, stderr } = spawnSync('sh', ['-c', script], { cwd: clone, env: p.env, encoding: 'utf8' });
  expect(status, stderr).toBe(0);
  expect(new Set(stderr.trim().split('\n')).size, 'Each commit holds the work of one task').toBe(landed.length);
}

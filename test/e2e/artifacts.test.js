import { expect, test } from 'vitest';
import { planOf, project } from '../support/project.js';

const filesIn = (p, commit = 'HEAD') => p.git('ls-tree', '-r', '--name-only', commit).split('\n');
const rolesOf = (p) => p.calls().map(({ role }) => role);
const LEFTOVERS = {
  'notes.db': 'SQLite format 3\0rows',
  'shot.png': '\x89PNG\0',
  server: '\x7fELF\0',
  core: '\x7fELF\0core',
  'server.log': 'listening\n',
  'dist/index.js': 'built\n',
  'coverage/lcov-report/index.html': 'covered\n',
};
const SOURCE = "open('notes.db'); page.screenshot({ path: 'shot.png' }); require('./dist/index.js'); icon('star.png');";

test.each(['build', 'build --parallel 2', 'build --review never', 'run --prompt Go -n 1 --commit per-iteration'])(
  '%s commits what the work needs and no leftover, with no further call, even after git add -A',
  async (command) => {
    const needed = { 'app.js': SOURCE, 'star.png': '\x89PNG\0star', 'src/build/index.js': 'source' };
    const p = project({
      plan: planOf('Store the notes in notes.db'),
      data: { ...LEFTOVERS, ...needed },
      agent(a, files) {
        for (const [path, text] of Object.entries(files)) a.write(path, text);
        a.sh('git add -A');
        if (a.task) a.tick();
      },
    });
    const run = await p.run(command);
    expect(run.code, run.output).toBe(0);
    expect(filesIn(p)).toEqual(expect.arrayContaining(Object.keys(needed)));
    expect(filesIn(p).filter((path) => path in LEFTOVERS)).toEqual([]);
    expect(run.output).toContain('notes.db (database, 20 B)');
    expect(p.calls()).toHaveLength(1);
  },
);

test('a leftover does not land with a later task either', async () => {
  const p = project({
    plan: planOf('One', 'Describe shot.png'),
    agent: (a) => (a.task === 'T1' && a.write('shot.png', '\0'), a.finish()),
  });
  expect((await p.run('build')).code).toBe(0);
  expect(filesIn(p)).not.toContain('shot.png');
});

test('parked work holds no core dump, and nor does the object store', async () => {
  const p = project({
    agent(a) {
      a.write('core', '');
      a.fs.truncateSync('core', 120 * 2 ** 20);
      a.write('half.js');
      a.note('blocked: it crashes');
    },
  });
  expect((await p.run('build')).code).toBe(3);
  expect(filesIn(p, p.git('for-each-ref', '--format=%(refname)', 'refs/vralphy/parked'))).toContain('half.js');
  const sizes = p.git('cat-file', '--batch-all-objects', '--batch-check=%(objectsize)').split('\n').map(Number);
  expect(Math.max(...sizes)).toBeLessThan(10_000);
});

test.each(['accept', 'reject'])('the reviewer can %s a file that the agent stages by itself', async (verdict) => {
  const p = project({
    data: verdict,
    agent(a, verdict) {
      if (a.role === 'review') return JSON.stringify({ verdict, reason: 'Delete cities.db' });
      if (a.attempt > 1) return (a.sh('rm cities.db'), a.finish());
      a.write('cities.db', 'x'.repeat(12_000));
      a.sh('git add cities.db');
      a.finish();
    },
  });
  const run = await p.run('build');
  expect(run.code, run.output).toBe(0);
  expect(p.calls()[1].brief).toContain('cities.db: would be committed (database, 12 kB)');
  expect(filesIn(p).includes('cities.db')).toBe(verdict === 'accept');
  expect(rolesOf(p)).toEqual(verdict === 'accept' ? ['build', 'review'] : ['build', 'review', 'build']);
  if (verdict === 'accept') expect((await p.run('report')).stdout).toMatch(/cities\.db.*12 kB/);
});

test.each([
  ['stages it', 'auto', ['build', 'build', 'review']],
  ['only claims the task again', 'auto', ['build', 'build', 'review']],
  ['stages it', 'never', ['build', 'build']],
])('a file that the checks need lands once the agent %s, with --review %s', async (how, review, roles) => {
  const p = project({
    config: { checks: ['test ! -f T1.txt || cat cities.db'], review },
    data: how,
    agent(a, how) {
      if (a.role === 'review') return '{"verdict": "accept", "reason": "The lookup needs it"}';
      a.write('cities.db', 'rows');
      a.finish();
      if (how === 'stages it') a.sh('git add -A');
    },
  });
  const run = await p.run('build');
  expect(run.code, run.output).toBe(0);
  expect(filesIn(p)).toContain('cities.db');
  expect(rolesOf(p)).toEqual(roles);
  expect((await p.run('report')).stdout).toMatch(/cities\.db.*4 B/);
});

test('in place, a leftover stays in the checkout and out of the commit', async () => {
  const p = project({ agent: (a) => (a.write('notes.db'), a.finish()) });
  expect((await p.run('build --in-place')).code).toBe(0);
  expect(p.git('status', '--short')).toBe('?? notes.db');
});

test("a leftover does not keep a worker's worktree from being pruned", async () => {
  const p = project({ agent: (a) => (a.write('notes.db'), a.finish()) });
  await p.run('build');
  expect((await p.run('loops prune')).stdout).toContain('Removed');
});

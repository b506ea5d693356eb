// By default a build works in a worktree, so the checkout stays the user's and the checks see only the commit.
import { describe, expect, test } from 'vitest';
import { changes, exits, filesOf, keptRefs, subjects } from '../support/checkout.js';
import { PLAN, planOf, project } from '../support/project.js';

const stateOf = (p, ...paths) => [changes(p), p.git('diff', '--cached'), ...paths.map((path) => p.read(path))];

describe("the user's files", () => {
  test('uncommitted changes do not stop a build, are named in its header, and survive a careless agent', async () => {
    const p = project({
      files: { '.gitignore': '*.db\nlocal.json\n', 'edited.js': 'old', 'staged.js': 'old' },
      agent: (a) => (
        a.sh('git clean -fdx; for file in *.js*; do echo ";" >> "$file"; done; git checkout -- .'),
        a.sh('rm -f "*.js*"'),
        a.finish()
      ),
    });
    const mine = {
      'edited.js': 'mine',
      'staged.js': 'mine',
      'customers.json': '[]',
      'local.json': '{}',
      'dev.db': 'x'.repeat(2 ** 21),
    };
    p.write(mine);
    p.git('add', 'staged.js');
    const before = stateOf(p, ...Object.keys(mine));

    const { stdout } = await exits(p, 0);
    expect(stdout).toContain('agents do not see your uncommitted files: edited.js, staged.js, customers.json');
    expect(filesOf(p)).toEqual([PLAN, 'T1.txt']);
    expect(stateOf(p, ...Object.keys(mine))).toEqual(before);
  });

  test('what the user saves or deletes while an agent works stays as they left it', async () => {
    const p = project({ agent: async (a) => (a.signal('working'), await a.waitFor('saved'), a.finish()) });
    p.write({ 'old-notes.txt': 'mine' });
    const running = exits(p, 0);
    await p.waitFor('working');
    p.write({ 'prod-dump.sql': 'private' });
    p.git('clean', '--force', 'old-notes.txt');
    p.signal('saved');
    await running;
    expect([filesOf(p), changes(p)]).toEqual([[PLAN, 'T1.txt'], '?? prod-dump.sql']);
  });

  test('in place, a file that was untracked before the run is not committed, even if the agent changes it', async () => {
    const p = project({ agent: (a) => (a.write('customers.json', '[ ]'), a.sh('git add -A'), a.finish()) });
    p.write({ 'customers.json': '[]' });
    const { output } = await exits(p, 0, 'build --in-place');
    expect(filesOf(p)).toEqual([PLAN, 'T1.txt']);
    expect(output).toMatch(/customers\.json was changed.*Your version is at/);
  });

  test('--in-place with several workers is refused', async () => {
    const { stderr } = await exits(project(), 2, 'build --in-place --parallel 2');
    expect(stderr).toMatch(/--in-place.*--parallel asks for 2/);
  });

  test("partial work in the checkout moves to the worktree, and the user's changes stay", async () => {
    const p = project({
      files: { 'a.js': 'old', 'mine.js': 'old' },
      agent: (a) => (a.call === 1 ? a.sh('echo half > a.js; echo half > new.js') : a.tick()),
    });
    await exits(p, 3, 'build 1 --in-place');
    p.write({ 'mine.js': 'mine' });
    p.git('add', 'mine.js');
    const { output } = await exits(p, 0);
    expect(output).toContain('Going on with T1 from its partial work: a.js, new.js');
    expect([filesOf(p), changes(p), keptRefs(p)]).toEqual([[PLAN, 'a.js', 'new.js'], 'M  mine.js', []]);
  });
});

describe('a branch of its own', () => {
  const TASKS = planOf('One', 'Two', 'Three', 'Four');
  async function agent(a) {
    if (a.task === 'T2' && a.attempt === 1) {
      a.signal('working');
      await a.waitFor('acted');
    }
    return a.task === 'T3' && a.attempt === 1 ? a.note('blocked: no access') : a.finish();
  }

  test.each([
    [
      'has a file that a landing would overwrite',
      (p) => p.write({ 'T2.txt': 'mine' }),
      (p) => p.git('clean', '--force', 'T2.txt'),
      /in the way.*T2\.txt/,
    ],
    [
      'switches branch',
      (p) => p.git('switch', '--quiet', '--create', 'other', 'HEAD~'),
      (p) => p.git('switch', '--quiet', 'main'),
      /has left main/,
    ],
    [
      'starts a revert',
      (p) => p.git('revert', '--no-commit', 'HEAD'),
      (p) => p.git('revert', '--abort'),
      /git revert is in progress/,
    ],
  ])('the run goes on on one when the user %s, and is then merged like a loop', async (_, act, undo, why) => {
    const p = project({ plan: TASKS, agent });
    const running = p.run('build');
    await p.waitFor('working');
    act(p);
    const before = [...stateOf(p, PLAN), p.git('rev-parse', 'main', 'HEAD')];
    p.signal('acted');
    const { code, output } = await running;

    expect(code, output).toBe(3);
    expect(output).toMatch(why);
    expect([...stateOf(p, PLAN), p.git('rev-parse', 'main', 'HEAD')]).toEqual(before);
    const [loop] = (await p.json('loops')).loops;
    expect(output).toContain(`vralphy loops merge ${loop.id}`);
    expect((await p.json('report')).tasks.map(({ id }) => id)).toEqual(['T1', 'T2', 'T4']);

    undo(p);
    await exits(p, 0, ['tasks', 'retry', 'T3'], { cwd: loop.worktree });
    await exits(p, 0, `loops resume ${loop.id}`);
    await exits(p, 0, `loops merge ${loop.id}`);
    expect([p.landed(), p.calls().length, changes(p)]).toEqual([['T1', 'T2', 'T4', 'T3'], 5, '']);
  });

  test('its commits are not pushed to the branch that the run has left', async () => {
    const p = project({ plan: planOf('One', 'Two') });
    p.git('init', '--quiet', '--bare', '../remote.git');
    p.git('remote', 'add', 'origin', '../remote.git');
    p.write({ 'T2.txt': 'mine' });
    expect((await exits(p, 0, 'build --push')).output).toContain('are not pushed');
    expect([p.git('rev-parse', 'origin/main'), subjects(p)[0]]).toEqual([p.git('rev-parse', 'main'), 'One']);
  });
});

describe.each(['build', 'build --worktree --branch side'])('the checks of `%s` see only the commit', (command) => {
  const tip = command === 'build' ? 'main' : 'side';
  const needing = (test) => ({ checks: [`test ! -f T1.txt || ${test}`] });

  test('an ignored source file is named in the next brief, and lands once it is added by force', async () => {
    const p = project({
      files: { '.gitignore': 'logs\n' },
      config: needing('cat src/logs/view.js && ! cat broken'),
      agent(a) {
        if (a.call === 1) a.write('src/logs/view.js');
        if (a.call === 2) a.sh('git add --force src/logs/view.js');
        a.finish();
        // The mark must outlast an attempt that ends with no verdict.
        if (a.call === 2) return a.fail('server_error', 'API Error: 500') ?? null;
      },
    });
    await exits(p, 0, command);
    expect(p.calls()[1].brief).toMatch(/They did not see these.*src\//);
    expect(filesOf(p, tip)).toEqual([PLAN, 'T1.txt', 'src/logs/view.js']);
  });

  test.each([
    ['a new secret file', 'mkdir test; touch test/.env.test test/a.js', 'test -f test/.env.test'],
    ['an empty folder', 'mkdir -p uploads', 'test -d uploads'],
    ['what the agent built by hand', 'mkdir -p dist; touch dist/app.js', 'test -f dist/app.js'],
    ['an edit to a copied file', 'echo FLAG=1 >> .env', 'grep FLAG .env'],
  ])('%s does not turn them green', async (_, script, check) => {
    const p = project({
      files: { '.gitignore': 'dist\n/.env\n' },
      config: needing(check),
      data: script,
      agent: (a, line) => (a.call === 1 && a.sh(line), a.call === 1 ? a.finish() : a.note('blocked: no')),
    });
    p.write({ '.env': 'PORT=1\n' });
    await exits(p, 3, command);
    expect(p.git('ls-tree', '--name-only', tip)).not.toContain('T1.txt');
    expect(p.calls()[1].brief).toContain('They did not see these');
  });
});

test('checks that need what only the checkout has are found before any call, and pass in place', async () => {
  const p = project({ config: { checks: ['cat helper.js'] } });
  p.write({ 'helper.js': 'untracked' });
  const { stderr } = await exits(p, 2);
  expect(stderr).toMatch(/lacks: helper\.js[^]*"copy"[^]*--in-place/);
  expect(p.calls()).toEqual([]);
  expect((await p.run('plan 1')).output).toMatch(/This will stop vralphy build[^]*lacks: helper\.js/);
  await exits(p, 0, 'build --in-place');
});

test.each([
  ['git add api.json', [PLAN, 'T1.txt', 'api.json']],
  ['git add -A', [PLAN, 'T1.txt']],
])('a file that a check generates, after `%s`', async (script, files) => {
  const p = project({
    config: { checks: ['echo {} > api.json'] },
    data: script,
    agent: (a, line) => (a.finish(), a.sh(line)),
  });
  await exits(p, 0);
  expect(filesOf(p)).toEqual(files);
});

test('a pass in the worktree is not run again at the start of the next build', async () => {
  const p = project({ plan: planOf('One', 'Two'), config: { checks: ['echo >> "$FAKE_ENGINE_DIR/checks"'] } });
  await exits(p, 0, 'build 1');
  await exits(p, 0);
  expect(p.read('../fake/checks')).toHaveLength(3);
});
